// Package approximation holds generated loops that each apply one elementary function, so that tests can measure its error.
package approximation
