// Package share holds the threshold at which calls use threads, where tests can reach it.
package share

// Least is the least work, in picoseconds, that pays for waking another thread.
// Only tests change it, to send small calls through the threaded code.
var Least int64 = 150e6
