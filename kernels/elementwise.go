package kernels

// lineFloats fill a cache line.
const lineFloats = 16
