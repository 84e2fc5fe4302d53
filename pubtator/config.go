package pubtator

// Parts is the key in an entity's Attrs of the seventh column, which names the
// parts of a composite mention.
const Parts = "parts"

const format = "pubtator" // in a record's Format

// A ReadConfig says how to read. Nil means the defaults.
type ReadConfig struct {
	// Skip makes reading lenient: it takes the [medspan.ParseError] of each bad
	// line, and reading goes on. By default the first bad line ends it.
	Skip func(error)
	// Warn takes a [medspan.ParseError] for each thing that was repaired, or that a
	// document cannot hold. Each cause is a fixed phrase, so warnings can be
	// counted by cause and printed after their number.
	Warn func(error)
}
