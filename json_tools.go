package medspan

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/medspan/medspan/internal/files/jsonkeys"
)

// This file knows how annotation tools spell a document, and turns that into
// medspan's keys.

var (
	// toolOffsets are the names of a mention's start and end.
	toolOffsets = [][2]string{{"start", "end"}, {"start_offset", "end_offset"}, {"start_char", "end_char"}}
	// toolLabels are the names of its label. The second is that of transformers' pipeline.
	toolLabels = []string{"label", "entity_group", "label_", "entity", "type", "tag"}
)

// spacyExample returns the keys of ["text", {"entities": …}], or nil for anything else.
func spacyExample(data []byte) (keys jsonObject) {
	var pair []json.RawMessage
	if json.Unmarshal(data, &pair) != nil || len(pair) != 2 || pair[0][0] != '"' || json.Unmarshal(pair[1], &keys) != nil || keys == nil {
		return nil
	}
	keys["text"] = pair[0]
	return keys
}

// textKey returns the key of the text. Older exports of doccano call it "data".
func textKey(keys jsonObject) string {
	if keys["text"] == nil && keys["data"] != nil && keys["data"][0] == '"' && keys["label"] != nil {
		return "data"
	}
	return "text"
}

// takeMentions removes a document's mentions from its keys. Where it has
// "entities", any other list is the user's own. It returns their number and a function
// that decodes one, since all of them at once would take ten times their JSON.
func takeMentions(keys jsonObject) (count int, mention func(i int) jsonObject, err error) {
	if keys["entities"] == nil || string(keys["entities"]) == "null" {
		delete(keys, "entities")
		mentions := takeToolMentions(keys)
		return len(mentions), func(i int) jsonObject { return mentions[i] }, nil
	}
	var list []json.RawMessage
	err = takeStrictly(keys, "entities", &list)
	return len(list), func(i int) jsonObject { return mentionKeys(list[i]) }, err
}

// takeToolMentions leaves in their list the spans that have no label, or that an annotator rejected.
func takeToolMentions(keys jsonObject) (mentions []jsonObject) {
	if jsonkeys.IsRejected(keys) {
		return nil
	}
	earlier := map[string]jsonObject{} // spaCy may have one mention in both "ents" and "spans"
	for _, key := range jsonkeys.ToolLists {
		list, putBack := openList(keys, key)
		if !slices.ContainsFunc(list, isLabelledSpan) {
			continue
		}
		var rest []json.RawMessage
		fromList := map[string]jsonObject{}
		for _, item := range list {
			mention := mentionKeys(item)
			identity := fmt.Sprintf("%s %s %s", mention["start"], mention["end"], mention["label"])
			duplicate := earlier[identity]
			switch {
			case mention["label"] == nil || jsonkeys.IsRejected(mention):
				rest = append(rest, item)
			case duplicate != nil:
				addKnowledgeBaseLink(mention)
				unionOfCustom(duplicate, mention)
			default:
				addKnowledgeBaseLink(mention)
				fromList[identity], mentions = mention, append(mentions, mention)
			}
		}
		maps.Copy(earlier, fromList)
		putBack(rest)
	}
	return mentions
}

// openList returns the list under a key, and a function that puts back what is left
// of it. Of spaCy's groups of spans it takes "sc", or the only one: others may be
// another annotator's or a model's.
func openList(keys jsonObject, key string) (list []json.RawMessage, putBack func(rest []json.RawMessage)) {
	groups, _ := readAs[map[string][]json.RawMessage](keys[key])
	if groups == nil {
		list, _ = readAs[[]json.RawMessage](keys[key])
		return list, func(rest []json.RawMessage) { setUnlessEmpty(keys, key, rest, len(rest)) }
	}
	name := "sc"
	filled := slices.DeleteFunc(slices.Collect(maps.Keys(groups)), func(name string) bool { return len(groups[name]) == 0 })
	if len(filled) == 1 {
		name = filled[0]
	}
	return groups[name], func(rest []json.RawMessage) {
		groups[name] = rest
		if rest == nil {
			delete(groups, name)
		}
		setUnlessEmpty(keys, key, groups, len(groups))
	}
}

func setUnlessEmpty(keys jsonObject, key string, value any, length int) {
	delete(keys, key)
	if length > 0 {
		keys[key], _ = json.Marshal(value) // its parts were decoded
	}
}

func isLabelledSpan(item json.RawMessage) bool {
	keys := mentionKeys(item)
	label, _ := readScalar(keys["label"])
	return label != "" && keys["start"] != nil && keys["end"] != nil
}

// holdsMentions is true of a list with a labelled span, and of groups of such lists.
func holdsMentions(value json.RawMessage) bool {
	if !bytes.HasPrefix(value, []byte("{")) {
		list, _ := readAs[[]json.RawMessage](value)
		return slices.ContainsFunc(list, isLabelledSpan)
	}
	groups, _ := readAs[map[string][]json.RawMessage](value)
	return slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(groups))...), isLabelledSpan)
}

func hasToolMentions(keys jsonObject) bool {
	return slices.ContainsFunc(jsonkeys.ToolLists, func(key string) bool { return holdsMentions(keys[key]) })
}

// unreadMentions returns the user's keys that hold what looks like mentions.
func unreadMentions(custom jsonObject) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(custom)), func(key string) bool {
		return key == "tokens" || !holdsMentions(custom[key])
	})
}

// mentionKeys gives a mention medspan's keys. It returns nil if the item is no mention.
func mentionKeys(item json.RawMessage) (keys jsonObject) {
	var cells []json.RawMessage
	if item[0] == '[' && json.Unmarshal(item, &cells) == nil {
		if len(cells) < 3 || cells[2][0] != '"' || cells[0][0] == '"' {
			return nil
		}
		keys = jsonObject{"start": cells[0], "end": cells[1], "label": cells[2]}
		if len(cells) > 3 {
			keys["values"], _ = json.Marshal(cells[3:]) // these were decoded
		}
		return keys
	}
	if json.Unmarshal(item, &keys) != nil || keys == nil {
		return nil
	}
	if keys["start"] == nil {
		lowerKeys(keys, jsonkeys.Entity)
	}
	for _, names := range toolOffsets {
		if keys["start"] == nil && keys["end"] == nil && keys[names[0]] != nil {
			keys["start"], keys["end"] = keys[names[0]], keys[names[1]]
			delete(keys, names[0])
			delete(keys, names[1])
		}
	}
	// These keys stay, since they may be the user's own as well.
	for _, name := range toolLabels {
		if keys["label"] == nil && keys[name] != nil && keys[name][0] == '"' {
			keys["label"] = keys[name]
		}
	}
	if keys["label"] == nil {
		if labels, _ := readAs[[]json.RawMessage](keys["labels"]); len(labels) == 1 {
			keys["label"] = labels[0]
		}
	}
	return keys
}

// addKnowledgeBaseLink makes a link of what spaCy's entity linker found.
func addKnowledgeBaseLink(mention jsonObject) {
	if code, _ := readScalar(mention["kb_id"]); mention["links"] == nil && code != "" && code != "NIL" {
		mention["links"], _ = json.Marshal([]Link{{Code: code}}) // strings always marshal
	}
}
