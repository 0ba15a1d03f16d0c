package main

func Example() {
	main()
	// Output:
	// Similarity to "rain is falling on the city"
	//  mean  attention  powers
	//  1.00       1.00    1.00  rain is falling on the city
	//  0.77       0.59    0.84  the rain falls on the old city tonight
	//  0.32       0.13    0.59  a city in the sun
	// -0.01      -0.01    0.23  gradients vanish
}
