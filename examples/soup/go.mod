module github.com/wavg/wavg/examples/soup

go 1.24.0

require (
	github.com/edsrzf/mmap-go v1.2.0
	github.com/nlpodyssey/safetensors v0.0.0-20250209183917-bfb01cc25f7c
	github.com/wavg/wavg v0.0.0-00010101000000-000000000000
)

require (
	github.com/klauspost/cpuid/v2 v2.4.2 // indirect
	golang.org/x/sys v0.41.0 // indirect
)

replace github.com/wavg/wavg => ../..
