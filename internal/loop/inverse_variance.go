package loop

// UnitPrecision is the weight of a variance of 1. That of the greatest variance is then not subnormal.
const UnitPrecision = 0x1p14
