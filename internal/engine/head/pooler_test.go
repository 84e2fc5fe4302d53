package head

import (
	"errors"
	"testing"
)

func TestPoolingDeclarations(t *testing.T) {
	for text, want := range map[string]string{
		`{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}`: "first",
		`{"pooling_mode_mean_tokens": true, "include_prompt": true}`:          "mean",
		`{"pooling_mode": "mean"}`:                                            "mean",
		`{"pooling_mode_max_tokens": true}`:                                   "unsupported",
		`{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": true}`:  "unsupported",
	} {
		var p Pooler
		got := "first"
		if err := p.parse([]byte(text)); errors.Is(err, errors.ErrUnsupported) {
			got = "unsupported"
		} else if p.Mean {
			got = "mean"
		}
		if got != want {
			t.Errorf("%s is read as %s, want %s", text, got, want)
		}
	}
}
