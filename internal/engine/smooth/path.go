package smooth

import "github.com/wavg/wavg/internal/isa"

// Work that cannot fill a register of AVX-512 runs on AVX2, which every such CPU has. The bits are the same.

// pathFor is the path for a loop that scans up to scanDim channels, and gives each a lane if there are more.
// For a few, the registers of AVX-512 would only lower the clock.
func (p *panel) pathFor(scanDim int) isa.Path {
	const lanes = 4 // of float64, in AVX2
	if scanDim < p.dim && p.channels <= lanes {
		return narrowed(p.path)
	}
	return p.path
}

// movePath is the path that moves steps. AVX-512 does not use the tables, which suit registers of eight values.
func movePath(path isa.Path, dim int) isa.Path {
	if hasTable(dim) {
		return narrowed(path)
	}
	return path
}

func narrowed(path isa.Path) isa.Path {
	if path.ID == isa.AVX512 {
		path.ID = isa.AVX2
	}
	return path
}
