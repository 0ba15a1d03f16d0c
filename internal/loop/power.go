package loop

// FaintestMean is the least mean of powers beside which those that float32 flushes to 0 cannot count.
const FaintestMean = 0x1p-100

// The power tables cover 64 binary exponents. A smaller value is read as TablesFrom.
const (
	TablesFrom  = 0x1p-39
	TablesBelow = 0x1p25
	TablePivot  = 0x1p-7 // the middle
)

// PowerTables give (x/TablePivot)ᵖ as Coarse[e/8 mod 8]·Fine[e mod 8]·Mantissa(m), for the biased exponent e and the mantissa m.
type PowerTables struct {
	Coarse, Fine [16]float32 // each twice over
	Mantissa     [7]float32  // the coefficients of a polynomial on [1, 2), lowest first

	P    float64
	Lost float64 // the most by which the power of a value too small for the tables is off
}
