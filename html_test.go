package medspan_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

func TestHTMLShowsLabelsAndCodes(t *testing.T) {
	doc := marked.Parse("nota", "Náusea y [dolor de [pie](ANATOMIA)](SINTOMA=M79).")
	doc.Entities[0].Links[0].Name = "Podalgia"
	doc.Entities[0].Section = medspan.SectionHistory
	var page strings.Builder
	fixture.Check(t, medspan.WriteHTML(&page, doc))
	for _, want := range []string{
		"2 mentions in 1 document",
		`>pie<span class="tag">ANATOMIA</span></mark><span class="tag">SINTOMA <code>M79</code> <span class="name">Podalgia</span></span></mark>.`,
		"<td>Podalgia</td>",
		`section: history">dolor de `,
	} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}

func TestHTMLKeepsUsersTextAsText(t *testing.T) {
	const markup = `"><img src=x>`
	doc := &medspan.Document{ID: markup, Language: markup, Text: markup + markup, Entities: []medspan.Entity{{
		Span:    medspan.Span{End: len(markup)},
		Label:   markup,
		Links:   []medspan.Link{{System: markup, Code: markup, Name: markup}},
		Attrs:   map[string]string{markup: markup},
		Section: markup,
	}}}
	var page strings.Builder
	fixture.Check(t, medspan.WriteHTML(&page, doc))
	if strings.Contains(page.String(), "<img") || !strings.Contains(page.String(), "&lt;img") {
		t.Errorf("markup got through:\n%s", &page)
	}
}

func TestHTMLRejectsABadSpanBeforeWriting(t *testing.T) {
	bad := &medspan.Document{ID: "bad", Text: "tos", Entities: []medspan.Entity{{Span: medspan.Span{End: 9}}}}
	var page strings.Builder
	if err := medspan.WriteHTML(&page, marked.Parse("good", "tos"), bad); !errors.Is(err, medspan.ErrInvalidSpan) || page.Len() > 0 {
		t.Errorf("got %v after %d bytes", err, page.Len())
	}
}

// A long text is drawn in pieces, which must not show.
func TestHTMLOfALongText(t *testing.T) {
	const times = 1000
	draw := func(times int) string {
		var page strings.Builder
		fixture.Check(t, medspan.WriteHTML(&page, marked.Parse("nota", strings.Repeat("Náusea < [dolor de [pie](A)](S). ", times))))
		_, text, _ := strings.Cut(page.String(), `dir="auto">`)
		text, _, _ = strings.Cut(text, "</div>")
		return text
	}
	if one := draw(1); !strings.Contains(one, "<mark") || draw(times) != strings.Repeat(one, times) {
		t.Errorf("the long text is not %d times %s", times, one)
	}
}

func TestHTMLShowsAssertionsAndDoubtWithoutAHover(t *testing.T) {
	doc := marked.Parse("nota", "Sin [fiebre](S), [tos y asma](S) ni [HTA](S).")
	doc.Entities[0].Assertion = &medspan.Assertion{Negated: true, Family: true, Cues: []medspan.Span{{End: 3}}}
	doc.Entities[0].Links = []medspan.Link{{Code: "R50", Name: "Fiebre", Confidence: 0.99}}
	doc.Entities[1].Links = []medspan.Link{{Code: "J45", Name: "Asma", Confidence: 0.57, Part: 2}}
	doc.Entities[1].Candidates = []medspan.Link{{Code: "R05", Part: 1}, {Code: "J46", Part: 2}}
	doc.Entities[2].Candidates = []medspan.Link{{Code: "A82", Name: "Rabia", Confidence: 0.1}}
	var page strings.Builder
	fixture.Check(t, medspan.WriteHTML(&page, doc))
	for _, want := range []string{
		`cue: Sin"><s>fiebre</s><span class="tag">S <span class="flag">negated</span> <span class="flag">family</span> <code>R50</code></span>`,
		`S <span class="doubt">no code</span> + <code>J45</code> <span class="name">Asma</span> <span class="doubt">doubtful 57%</span></span>`,
		`>HTA<span class="tag">S <span class="doubt">no code</span></span>`,
		"best guess: A82 Rabia",
	} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}
