package main

func Example() {
	main()
	// Output:
	// Similarity to "rain is falling on the city"
	//  mean  attention  powers  packed  table  first 64
	//  1.00       1.00    1.00    1.00   1.00      1.00  rain is falling on the city
	//  0.77       0.59    0.84    0.77   0.77      0.82  the rain falls on the old city tonight
	//  0.32       0.13    0.59    0.32   0.32      0.42  a city in the sun
	// -0.01      -0.01    0.23   -0.01  -0.01      0.01  gradients vanish
	// Similarity of each chunk to "gradients vanish"
	// -0.04  rain is falling on the city the
	// -0.08  city the rain falls on the old
	// -0.15  the old city tonight a city in
	//  0.51  city in the sun gradients vanish
}
