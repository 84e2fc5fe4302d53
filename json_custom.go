package medspan

import (
	"encoding/json"
	"maps"
	"slices"
)

func cloneCustom(custom map[string]json.RawMessage) map[string]json.RawMessage {
	clone := maps.Clone(custom)
	for key, value := range clone {
		clone[key] = slices.Clone(value)
	}
	return clone
}
