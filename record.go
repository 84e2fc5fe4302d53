package medspan

import "slices"

// A Record is an annotation other than an entity, such as a brat relation or
// event. It is carried along so that its format can write it again.
type Record struct {
	// Format is "brat" or "pubtator".
	Format string
	// ID is optional. Other records refer to this one by it.
	ID   string
	Type string
	// Args are the entities and records that this one is about.
	Args []Arg
	// Values are its other fields, such as an attribute's value or the codes
	// of two related concepts.
	Values []string
	// Text is free text, such as a note.
	Text string
}

// An Arg refers to an entity or a record of the same document.
type Arg struct {
	// Role is optional, such as "Arg1" or "Theme".
	Role string
	// ID is that of the entity or record.
	ID string
}

func (r Record) clone() Record {
	r.Args = slices.Clone(r.Args)
	r.Values = slices.Clone(r.Values)
	return r
}
