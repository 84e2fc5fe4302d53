package medspan

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// This file knows how annotation tools spell a document, and turns that into
// medspan's keys.

var (
	// toolLists are where Prodigy, spaCy and doccano keep mentions.
	toolLists = []string{"ents", "spans", "label", "labels", "annotations"}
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

// textKey knows that doccano once called the text "data".
func textKey(keys jsonObject) string {
	if keys["text"] == nil && keys["data"] != nil && keys["data"][0] == '"' && keys["label"] != nil {
		return "data"
	}
	return "text"
}

// takeMentions removes a document's mentions from its keys. Where it has
// "entities", any other list is the user's own.
func takeMentions(keys jsonObject) (mentions []jsonObject, err error) {
	if keys["entities"] == nil || string(keys["entities"]) == "null" {
		delete(keys, "entities")
		return takeToolMentions(keys), nil
	}
	var list []json.RawMessage
	if err := takeStrictly(keys, "entities", &list); err != nil {
		return nil, err
	}
	for i, item := range list {
		mention := mentionKeys(item)
		if mention == nil {
			return nil, fmt.Errorf("entity %d: it is neither an object nor [start, end, label]", i+1)
		}
		mentions = append(mentions, mention)
	}
	return mentions, nil
}

// takeToolMentions leaves in their list the mentions that an annotator turned down.
func takeToolMentions(keys jsonObject) (mentions []jsonObject) {
	if isTurnedDown(keys) {
		return nil
	}
	listed := map[string]string{} // spaCy may have one mention in both "ents" and "spans"
	for _, key := range toolLists {
		list := mentionList(keys[key])
		if list == nil {
			continue
		}
		var rest []json.RawMessage
		for _, item := range list {
			mention := mentionKeys(item)
			identity := fmt.Sprintf("%s %s %s", mention["start"], mention["end"], mention["label"])
			switch {
			case mention == nil || isTurnedDown(mention):
				rest = append(rest, item)
			case listed[identity] == "" || listed[identity] == key:
				listed[identity] = key
				addKnowledgeBaseLink(mention)
				mentions = append(mentions, mention)
			}
		}
		delete(keys, key)
		if rest != nil {
			keys[key], _ = json.Marshal(rest) // these were decoded
		}
	}
	return mentions
}

// isTurnedDown reports whether a user of Prodigy rejected or ignored a task or a span.
func isTurnedDown(keys jsonObject) bool {
	answer := string(keys["answer"])
	return answer == `"reject"` || answer == `"ignore"`
}

// mentionList returns the items of a list of labelled spans, or of spaCy's
// groups of them. For any other value it returns nil.
func mentionList(value json.RawMessage) (list []json.RawMessage) {
	var groups map[string][]json.RawMessage
	switch {
	case len(value) == 0:
	case value[0] == '[':
		_ = json.Unmarshal(value, &list) // what cannot be decoded is no such list
	case value[0] == '{' && json.Unmarshal(value, &groups) == nil:
		for _, name := range slices.Sorted(maps.Keys(groups)) {
			list = append(list, groups[name]...)
		}
	}
	if len(list) == 0 {
		return nil
	}
	first := mentionKeys(list[0])
	if label, _ := readScalar(first["label"]); label == "" || first["start"] == nil || first["end"] == nil {
		return nil
	}
	return list
}

func hasToolMentions(keys jsonObject) bool {
	return slices.ContainsFunc(toolLists, func(key string) bool { return mentionList(keys[key]) != nil })
}

// unreadMentions returns the user's keys that hold what looks like mentions.
func unreadMentions(custom jsonObject) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(custom)), func(key string) bool {
		return key == "tokens" || mentionList(custom[key]) == nil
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
		lowerKeys(keys, entityKeys)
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
	if labels, _ := readAs[[]json.RawMessage](keys["labels"]); keys["label"] == nil && len(labels) == 1 {
		keys["label"] = labels[0]
	}
	return keys
}

// addKnowledgeBaseLink makes a link of what spaCy's entity linker found.
func addKnowledgeBaseLink(mention jsonObject) {
	if code, _ := readScalar(mention["kb_id"]); mention["links"] == nil && code != "" && code != "NIL" {
		mention["links"], _ = json.Marshal([]Link{{Code: code}}) // strings always marshal
	}
}
