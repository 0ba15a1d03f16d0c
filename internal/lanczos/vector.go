package lanczos

// Mix sets y to a·y + b·x, and then returns y·z. Any two of the vectors may be the same.
func Mix(a float64, y []float64, b float64, x, z []float64) (dot float64) {
	x, z = x[:len(y)], z[:len(y)]
	for i := range y {
		y[i] = float64(a*y[i]) + float64(b*x[i])
		dot += float64(y[i] * z[i])
	}
	return dot
}

func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += float64(x * b[i])
	}
	return sum
}

func scale(x []float64, c float64) {
	for i := range x {
		x[i] *= c
	}
}
