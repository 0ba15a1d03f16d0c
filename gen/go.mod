module github.com/wavg/wavg/gen

go 1.26.0

require (
	github.com/mmcloughlin/avo v0.6.0
	github.com/wavg/wavg v0.0.0-00010101000000-000000000000
	golang.org/x/arch v0.6.0
)

require (
	github.com/klauspost/cpuid/v2 v2.4.2 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
)

replace github.com/wavg/wavg => ../
