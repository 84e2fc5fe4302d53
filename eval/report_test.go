package eval_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestJSONHasAccuracyInLinkingOnly(t *testing.T) {
	headline := func(r *eval.Report) []any {
		data, err := json.Marshal(r)
		fixture.Check(t, err)
		var keys map[string]any
		fixture.Check(t, json.Unmarshal(data, &keys))
		return []any{keys["rules"], keys["precision"], keys["recall"], keys["f1"], keys["accuracy"]}
	}
	gold, predicted := mentions("[a](S=1) [b](S=2) [c](S=3)"), mentions("[a](S=9) b c")
	corpustest.Equal(t, headline(ner(t, gold, predicted, &eval.Config{Rules: eval.CANTEMIST})), []any{"cantemist", 1.0, 0.333, 0.5, nil})
	corpustest.Equal(t, headline(linking(t, gold, predicted, nil)), []any{"default", 0.0, 0.0, 0.0, 0.0})
}

func TestTextHasEveryPart(t *testing.T) {
	gold, predicted := mentions("[a](S=1) [b\x1b](E=2)"), mentions("[a](S=1) [b\x1b](E=3)", "[c](S=4)")
	cfg := &eval.Config{Rules: eval.SympTEMIST, Training: gold[:1], Resamples: 10}
	cfg.Baseline = linking(t, gold, gold, cfg)
	wantText(t, linking(t, gold, predicted, cfg).String(),
		"Linking: symptemist rules, 1 document",
		"end to end     0.5000  0.5000  0.5000        1     2          2",
		"F1 0.5000 to 0.5000",
		"@1             0.5000",
		"accuracy    1.0000     -0.5000",
		"unseen     0.0000",
		"wrong code  “b\ufffd” E 2  “b\ufffd” E 3",
		"ignored because the gold has no mention in their document: 1",
	)
}

func page(t *testing.T, r *eval.Report, texts medspan.Corpus) string {
	t.Helper()
	var html strings.Builder
	fixture.Check(t, r.WriteHTML(&html, texts))
	return html.String()
}

func TestPageShowsBothSidesInTheText(t *testing.T) {
	gold := corpus("[Tos](S).", "Náusea y [tos seca](S), [fiebre](S).")
	r := ner(t, gold.Mentions(), mentions("[Tos](S).", "[Náusea](S) y [tos](S) seca, fiebre."), nil)
	html := page(t, r, gold)
	wantText(t, html,
		`>Náusea<span class="tag">false positive</span></mark> y `,
		`>tos<span class="tag">predicted</span></mark> seca<span class="tag">gold</span>`,
		`>fiebre<span class="tag">false negative</span>`,
		`>Tos<span class="tag">✓</span></mark>.`,
		"<b>1</b>", "<b>2</b>",
	)
	if strings.Index(html, "<b>2</b>") > strings.Index(html, "<b>1</b>") {
		t.Error("the document with most errors is not first")
	}
}

func TestPageListsWhatItCannotPlace(t *testing.T) {
	gold := corpus("[tos](S)")
	r := ner(t, gold.Mentions(), []medspan.Mention{{Document: "1", Label: "S", Start: 40, End: 44, Text: "asma"}}, nil)
	wantText(t, page(t, r, gold), "do not fit the text", "<td>40-44 “asma” S</td>")
	wantText(t, page(t, r, nil), "<td>0-3 “tos” S</td>")
}

func TestPageKeepsUsersTextAsText(t *testing.T) {
	const markup = `"><img src=x>`
	gold := medspan.Corpus{{ID: markup, Text: markup + markup, Entities: []medspan.Entity{
		{Span: medspan.Span{End: len(markup)}, Label: markup, Links: []medspan.Link{{Code: markup}}},
	}}}
	predicted := append(gold.Mentions(), gold.Mentions()...)
	predicted[1].Label += "2"
	for _, texts := range []medspan.Corpus{gold, nil} {
		html := page(t, linking(t, gold.Mentions(), predicted, nil), texts)
		if strings.Contains(html, "<img") || !strings.Contains(html, "&lt;img") {
			t.Errorf("markup got through:\n%s", html)
		}
	}
}
