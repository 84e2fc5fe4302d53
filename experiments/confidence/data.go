package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/terminology"
)

// data reads the corpora. It keeps the first error, and gives empty results after one.
type data struct {
	dir, quickstart string
	files           corpusio.Files
	err             error
}

func (d *data) note(err error) { d.err = cmp.Or(d.err, err) }

func skip(error) {}

func (d *data) terminology(path string) *terminology.Terminology {
	if path != d.quickstart {
		path = filepath.Join(d.dir, path)
	}
	file, err := d.files.Open(path, "")
	if err != nil {
		d.note(err)
		return &terminology.Terminology{}
	}
	defer file.Close()
	t, err := terminology.Read(file, nil)
	d.note(err)
	return cmp.Or(t, &terminology.Terminology{})
}

func (d *data) corpus(paths ...string) medspan.Corpus {
	for i, path := range paths {
		paths[i] = filepath.Join(d.dir, path)
	}
	cfg := &corpusio.ReadConfig{CodesInNotes: true, Skip: skip}
	if filepath.Ext(paths[0]) == ".txt" {
		cfg.Format = corpusio.PubTator
	}
	corpus, err := d.files.Read(cfg, paths...)
	d.note(err)
	return corpus
}

// table reads the mentions of a TSV that have a label, or all for "".
func (d *data) table(path, label string) []medspan.Mention {
	mentions, err := d.files.Mentions(&corpusio.ReadConfig{Skip: skip}, filepath.Join(d.dir, path))
	d.note(err)
	return slices.DeleteFunc(mentions, func(m medspan.Mention) bool { return label != "" && m.Label != label })
}

// rows returns the lines of a file that have so many fields between tabs.
func (d *data) rows(path string, fields int) (rows [][]string) {
	text, err := os.ReadFile(filepath.Join(d.dir, path))
	d.note(err)
	for line := range strings.Lines(string(text)) {
		row := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if len(row) == fields {
			rows = append(rows, row)
		}
	}
	return rows
}

func mention(text, code string) medspan.Mention {
	return medspan.Mention{Text: text, Links: []medspan.Link{{Code: code}}}
}

// codiesp returns the continuous diagnoses that have no quotes.
func (d *data) codiesp(splits ...string) (mentions []medspan.Mention) {
	for _, split := range splits {
		for _, row := range d.rows("codiesp/"+split+"/"+split+"X.tsv", 5) {
			if row[1] == "DIAGNOSTICO" && !strings.Contains(row[4], ";") && !strings.Contains(row[3], `"`) {
				mentions = append(mentions, mention(row[3], strings.ToUpper(row[2])))
			}
		}
	}
	return mentions
}

func (d *data) gsc(split string) (mentions []medspan.Mention) {
	for _, row := range d.rows("gsc-plus/GSCplus_"+split+"_gold.tsv", 4) {
		mentions = append(mentions, mention(row[2], row[3]))
	}
	return mentions
}

// with adds linked mentions to a terminology, as -train does.
func (d *data) with(t *terminology.Terminology, mentions []medspan.Mention) *terminology.Terminology {
	terms, err := el.TermsOf(mentions, &el.TermsConfig{Priority: 1, Skip: skip})
	d.note(err)
	return t.With(terms)
}

// holdOutRows makes mentions of every fourth term.
func holdOutRows(terms []medspan.Term) problem {
	p := problem{terms: &terminology.Terminology{}}
	for i, t := range terms {
		if i%4 == 0 {
			p.mentions = append(p.mentions, mention(t.Name, t.Code))
		} else {
			p.terms.Terms = append(p.terms.Terms, t)
		}
	}
	return p
}

// holdOutSynonyms leaves each code its first name, and makes mentions of the others.
func holdOutSynonyms(t *terminology.Terminology) problem {
	p, seen := problem{terms: &terminology.Terminology{Concepts: t.Concepts}}, map[string]bool{}
	for _, term := range t.Terms {
		if seen[term.Code] {
			p.mentions = append(p.mentions, mention(term.Name, term.Code))
		} else {
			seen[term.Code], p.terms.Terms = true, append(p.terms.Terms, term)
		}
	}
	return p
}
