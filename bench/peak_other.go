//go:build linux && !amd64

package main

// peakRate is not known for this processor.
func peakRate(int) float64 { return 0 }
