package medspan

// A Corpus is a list of documents.
type Corpus []*Document
