package labelstudio

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/jsonkeys"
	"github.com/medspan/medspan/internal/text/offsets"
)

// A region is a span, with the results of all the controls that were used on it.
type region struct {
	id, target string
	numericID  bool
	span       offsets.Span
	quote      string
	fault      error
	labels     []string
	// leaves are the chosen items of taxonomies, which label a region that has no label.
	leaves []string
	score  float64
	attrs  map[string][]string
	own    object
}

// results are an annotation's results, by kind.
type results struct {
	regions   []*region
	relations []object
	// choices are about the whole text.
	choices map[string][]string
	unread  []object
}

// labelKeys hold the labels of a region. All but the first are not for plain text.
var labelKeys = []string{"labels", "hypertextlabels", "htmllabels", "paragraphlabels"}

// controlKeys hold the value of a control other than Labels.
var controlKeys = []string{"choices", "taxonomy", "text", "rating", "number", "datetime"}

func hasLabels(value object) bool {
	return slices.ContainsFunc(labelKeys, func(key string) bool { return value[key] != nil })
}

func groupResults(a *annotation) results {
	all := results{choices: map[string][]string{}}
	if a == nil {
		return all
	}
	// An ID alone would not do: JSON-MIN has none, and scripts repeat them.
	type identity struct{ id, target, start, end string }
	known, byID := map[identity]*region{}, map[string]*region{}
	var spanless []object
	for _, result := range a.results {
		value := result.object("value")
		switch {
		case result.text("type") == "relation":
			all.relations = append(all.relations, result)
		case value["start"] != nil || value["end"] != nil || hasLabels(value) && value["x"] == nil:
			key := identity{result.text("id"), result.text("to_name"), value.text("start"), value.text("end")}
			if known[key] == nil {
				known[key] = newRegion(result, value)
				byID[key.id] = known[key]
				all.regions = append(all.regions, known[key])
			}
			known[key].add(result, value)
		default:
			spanless = append(spanless, result)
		}
	}
	for _, result := range spanless {
		value := result.object("value")
		if r := byID[result.text("id")]; r != nil && r.id != "" {
			r.add(result, value)
			continue
		}
		takeControls(result, value, all.choices)
		if len(value) > 0 || value == nil {
			all.unread = append(all.unread, result)
		}
	}
	return all
}

func newRegion(result, value object) *region {
	r := &region{id: result.text("id"), numericID: isNumber(result["id"]), target: result.text("to_name"), attrs: map[string][]string{}, own: object{}}
	start, startErr := strconv.Atoi(strings.TrimSuffix(value.text("start"), ".0"))
	end, endErr := strconv.Atoi(strings.TrimSuffix(value.text("end"), ".0"))
	r.span = offsets.Span{Start: start, End: end}
	switch {
	case value["startOffset"] != nil:
		r.fault = fmt.Errorf("%w: a region is in HTML or in paragraphs, and only those of a Text tag can be read", medspan.ErrInvalidSpan)
	case value.text("start") == "" || value.text("end") == "":
		r.fault = fmt.Errorf(`%w: a region has no offsets ("start" and "end"): export the project again as JSON, with nothing removed`, medspan.ErrInvalidSpan)
	case startErr != nil || endErr != nil:
		r.fault = fmt.Errorf("%w: a region's offsets are not whole numbers", medspan.ErrInvalidSpan)
	}
	return r
}

// add takes one control's result for the region.
func (r *region) add(result, value object) {
	result = maps.Clone(result)
	var quote string
	if value.take("text", &quote) == nil { // a text area has a list here
		r.quote = cmp.Or(r.quote, quote)
	}
	var labels []string
	if label := value.text("labels"); label != "" {
		labels = []string{label}
		delete(value, "labels")
	}
	r.fault = cmp.Or(r.fault, value.take("labels", &labels))
	r.labels = append(r.labels, labels...)
	var paths [][]string
	_ = json.Unmarshal(value["taxonomy"], &paths)
	for _, path := range paths {
		r.leaves = append(r.leaves, path[max(len(path)-1, 0):]...)
	}
	takeControls(result, value, r.attrs)

	for _, key := range []string{"id", "from_name", "to_name", "type", "source", "value"} {
		delete(result, key)
	}
	delete(value, "start")
	delete(value, "end")
	for _, keys := range []object{result, value} {
		var score float64
		if keys.take("score", &score) == nil {
			r.score = cmp.Or(r.score, score)
		}
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			// The results of one region repeat its keys.
			if data := encode(keys[key]); string(r.own[key]) != string(data) {
				r.own.keep(key, data, "result_", jsonkeys.Entity)
			}
		}
	}
}

// takeControls moves the values of choices, text areas and the like into attrs, by the control's name.
func takeControls(result, value object, attrs map[string][]string) {
	for _, key := range controlKeys {
		var list []string
		var paths [][]string
		data := value[key]
		switch {
		case data == nil:
			continue
		case json.Unmarshal(data, &paths) == nil:
			for _, path := range paths {
				list = append(list, strings.Join(path, " > "))
			}
		case json.Unmarshal(data, &list) == nil:
		case value.text(key) != "":
			list = []string{value.text(key)}
		default:
			continue
		}
		name := cmp.Or(result.text("from_name"), key)
		attrs[name] = append(attrs[name], list...)
		delete(value, key)
	}
}

func joinValues(attrs map[string][]string) map[string]string {
	if len(attrs) == 0 {
		return nil
	}
	joined := make(map[string]string, len(attrs))
	for name, values := range attrs {
		joined[name] = strings.Join(values, "|")
	}
	return joined
}

// claim returns the region as a claim on a text.
func (r *region) claim(text string) offsets.Claim {
	quote := r.quote
	// Label Studio quotes a line break as a backslash and an n.
	if strings.Contains(quote, `\n`) && !strings.Contains(text, quote) {
		quote = strings.ReplaceAll(quote, `\n`, "\n")
	}
	return offsets.Claim{Spans: []offsets.Span{r.span}, Quote: quote}
}

func newLocator(text string, regions []*region) *offsets.Locator {
	var claims []offsets.Claim
	for _, r := range regions {
		if r.fault == nil {
			claims = append(claims, r.claim(text))
		}
	}
	return offsets.NewLocator(text, claims)
}

// records returns a relation as one record for each of its labels. Their
// arguments run the way that the arrow points.
func records(relation object) []medspan.Record {
	args := []medspan.Arg{{Role: "from", ID: relation.text("from_id")}, {Role: "to", ID: relation.text("to_id")}}
	var values, labels []string
	switch relation.text("direction") {
	case "left":
		args[0].ID, args[1].ID = args[1].ID, args[0].ID
	case "bi":
		values = []string{"bi"}
	}
	if json.Unmarshal(relation["labels"], &labels) != nil || len(labels) == 0 {
		labels = []string{cmp.Or(relation.text("labels"), "relation")}
	}
	var all []medspan.Record
	for _, label := range labels {
		all = append(all, medspan.Record{Format: format, Type: label, Args: slices.Clone(args), Values: slices.Clone(values)})
	}
	return all
}
