// Package limit holds the generated loops that only move memory or only compute. No kernel can be faster than they are.
package limit
