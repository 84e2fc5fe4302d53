package main

import (
	"sync"
	"time"

	"golang.org/x/sys/cpu"
)

// These run rounds of twelve independent FMAs, of eight or sixteen lanes each.
func multiplyAddsAVX2(rounds int)
func multiplyAddsAVX512(rounds int)

// peakRate returns the float32 operations a second that the threads reach when
// nothing is read from memory, or 0 if the processor has no FMA.
func peakRate(threads int) float64 {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return 0
	}
	multiplyAdds, lanes := multiplyAddsAVX2, 8
	if cpu.X86.HasAVX512F {
		multiplyAdds, lanes = multiplyAddsAVX512, 16
	}
	const rounds = 10_000_000
	operations := 12 * lanes * 2
	var best float64
	for range 10 {
		var all sync.WaitGroup
		start := time.Now()
		for range threads {
			all.Go(func() { multiplyAdds(rounds) })
		}
		all.Wait()
		best = max(best, float64(threads*rounds*operations)/time.Since(start).Seconds())
	}
	return best
}
