package corpustest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// Some of these keys are also used by medspan or by an annotation tool.
var (
	documentKeys = []string{"meta", "origin", "extra", "label", "spans", "data", "ID", "Text", "patient_id", "año", "", `a"b`, "<\u2028>"}
	entityKeys   = []string{"id", "attrs", "type", "word", "kb_id", "Start", "source", "", "😷"}
	scalars      = []string{"null", "true", "0", "-1", "1.50", "1e400", "900000000000207008", `""`, `"tos"`, `"\ud83d\ude37\n<"`, `"\u00f1"`}
)

// RandomKeys returns JSONL whose documents and entities have keys of the user's
// own, with values of any type. It is the same for one seed.
func RandomKeys(seed uint64, documents int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var lines strings.Builder
	for i := range documents {
		id := []string{fmt.Sprint(i), fmt.Sprintf(`"%d"`, i), fmt.Sprintf(`{"$oid":"%d"}`, i)}[random.IntN(3)]
		entity := append(randomMembers(random, entityKeys, 2), `"start":8`, `"end":11`, `"label":"S"`)
		members := append(randomMembers(random, documentKeys, 2), `"id":`+id, `"text":"Refiere tos."`, `"entities":[{`+strings.Join(entity, ",")+`}]`)
		random.Shuffle(len(members), func(a, b int) { members[a], members[b] = members[b], members[a] })
		fmt.Fprintf(&lines, "{%s}\n", strings.Join(members, ", "))
	}
	return lines.String()
}

func randomMembers(random *rand.Rand, keys []string, depth int) (members []string) {
	for _, key := range keys {
		if random.IntN(3) == 0 {
			quoted, _ := json.Marshal(key)
			members = append(members, string(quoted)+": "+randomValue(random, depth))
		}
	}
	return members
}

func randomValue(random *rand.Rand, depth int) string {
	switch kind := random.IntN(4); {
	case depth > 0 && kind == 0:
		return "{" + strings.Join(randomMembers(random, entityKeys, depth-1), ",") + "}"
	case depth > 0 && kind == 1:
		items := make([]string, random.IntN(3))
		for i := range items {
			items[i] = randomValue(random, depth-1)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return scalars[random.IntN(len(scalars))]
}

// SameKeys checks that JSONL has the keys and values of what [RandomKeys] gave,
// those of the entities too if withEntities is set.
func SameKeys(t testing.TB, got, want string, withEntities bool) {
	t.Helper()
	decode := func(jsonl string) (docs []map[string]any) {
		decoder := json.NewDecoder(strings.NewReader(jsonl))
		decoder.UseNumber() // a number keeps its digits
		for decoder.More() {
			var doc map[string]any
			if err := decoder.Decode(&doc); err != nil {
				t.Fatal(err)
			}
			entities, _ := doc["entities"].([]any)
			for _, entity := range entities {
				delete(entity.(map[string]any), "text")
				delete(entity.(map[string]any), "links")
			}
			if !withEntities {
				delete(doc, "entities")
			}
			docs = append(docs, doc)
		}
		return docs
	}
	Equal(t, decode(got), decode(want))
}
