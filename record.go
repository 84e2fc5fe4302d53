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

// dropDanglingRecords removes the records that refer to something that is gone.
func (d *Document) dropDanglingRecords() {
	for before := 0; before != len(d.Extra); { // an event may be about an event
		before = len(d.Extra)
		ids := d.ids()
		d.Extra = slices.DeleteFunc(d.Extra, func(r Record) bool {
			return slices.ContainsFunc(r.Args, func(arg Arg) bool { return !ids[arg.ID] })
		})
	}
}

// ids returns the IDs of the document's entities and records.
func (d *Document) ids() map[string]bool {
	ids := make(map[string]bool, len(d.Entities)+len(d.Extra))
	for _, e := range d.Entities {
		ids[e.ID] = true
	}
	for _, r := range d.Extra {
		ids[r.ID] = true
	}
	return ids
}
