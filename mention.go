package medspan

// A Mention is an entity without its document's text, as the gold files of
// shared tasks give it.
type Mention struct {
	// Document is the ID of the document.
	Document string
	Label    string
	// Start and End count code points, as in every file. Without the
	// document's text there are no bytes to count.
	Start, End int
	Text       string
	// Links are ranked alternatives, best first.
	Links []Link
}
