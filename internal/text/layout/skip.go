package layout

import "math/bits"

// These two loops see every byte of a text, so they test eight at a time. In
// each mask the lowest set bit is exact, and only that one is used.

const ones, highBits = 0x0101010101010101, 0x8080808080808080

func load(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// below sets the high bit of each byte of x that is less than limit.
func below(x, limit uint64) uint64 { return (x - ones*limit) &^ x & highBits }

func equal(x, c uint64) uint64 { return below(x^ones*c, 1) }

// printableRun returns how many bytes at the start of s are printable ASCII.
func printableRun(s string) int {
	i := 0
	for ; i+8 <= len(s); i += 8 {
		x := load(s[i:])
		mask := below(x, ' ') | equal(x, 0x7f) | x&highBits
		if mask != 0 {
			return i + bits.TrailingZeros64(mask)/8
		}
	}
	for i < len(s) && ' ' <= s[i] && s[i] < 0x7f {
		i++
	}
	return i
}

// firstTerminatorLead is the least byte that starts a terminator beyond ASCII.
// The first such character is Armenian.
const firstTerminatorLead = 0xd6

// runWithoutTerminator returns how many bytes at the start of s start no terminator.
func runWithoutTerminator(s string) int {
	i := 0
	for ; i+8 <= len(s); i += 8 {
		x := load(s[i:])
		mask := equal(x, '.') | equal(x, '!') | equal(x, '?') | below(^x, 0x100-firstTerminatorLead)
		if mask != 0 {
			return i + bits.TrailingZeros64(mask)/8
		}
	}
	for i < len(s) && s[i] != '.' && s[i] != '!' && s[i] != '?' && s[i] < firstTerminatorLead {
		i++
	}
	return i
}
