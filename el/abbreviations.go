package el

import (
	"cmp"
	"fmt"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/fold"
	"github.com/medspan/medspan/internal/text/language"
	"github.com/medspan/medspan/internal/text/meaning"
	"github.com/medspan/medspan/internal/text/shortform"
)

// languages has a linker's language data, and the language of texts that name none.
type languages struct {
	set        *language.Set
	vocabulary *meaning.Vocabulary
	code       string
	// bare stands for the document of a mention that has none.
	bare *shortform.Note
}

// with returns the languages with the options that cfg sets.
func (l languages) with(cfg *Config) (_ languages, err error) {
	if l.set == nil || cfg.LanguageData != nil {
		if l.set, err = language.Load(cfg.LanguageData); err != nil {
			return l, err
		}
		l.vocabulary = meaning.New(l.set)
	}
	if cfg.Language != "" && language.BaseCode(cfg.Language) == "" {
		return l, fmt.Errorf("the language is %q, and must be a code such as es", cfg.Language)
	}
	l.code = cmp.Or(cfg.Language, l.code)
	l.bare = shortform.Read("", l.code, l.set)
	return l, nil
}

// noteOf reads what a document says of its abbreviations, and its language.
func (l *Linker) noteOf(doc *medspan.Document) *shortform.Note {
	code := doc.Language
	if code == "" || code == language.Unknown {
		code = l.languages.code
	}
	return shortform.Read(doc.Text, code, l.languages.set)
}

// spellOut returns a cleaned text of a request with the abbreviations that its
// document defines spelled out. Under KeepAbbreviations the text stays as it is,
// and has no expansions. The caller holds the linker.
func (l *Linker) spellOut(r request, text string) shortform.Mention {
	if l.settings.KeepAbbreviations {
		return shortform.Mention{Text: text}
	}
	return cmp.Or(r.note, l.languages.bare).Mention(text, r.at)
}

// isName reports whether a text is one of the terminology's names. The caller holds the linker.
func (l *Linker) isName(text string) bool { return l.index.Find(fold.Text(text, fold.Case)) >= 0 }
