package cli

import (
	"sync"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/assertion"
	"github.com/medspan/medspan/internal/files/console"
)

const assertFlag = "assert"

// assertionFlags say whether entities are assessed.
type assertionFlags struct {
	on     bool
	stages medspan.Pipeline
	config assertion.Config
}

func (a *assertionFlags) register(c *Command) {
	c.Flags.BoolVar(&a.on, assertFlag, true, "say whether each entity is negated, uncertain, hypothetical, historical or a relative's; -assert=false does not")
}

// settings are the same for -assert=true as for no flag.
func (a *assertionFlags) settings() []string {
	if a.on {
		return nil
	}
	return []string{"-" + assertFlag + "=false"}
}

func (a *assertionFlags) open(language *languageFlags) error {
	warn := sync.OnceFunc(func() {
		if language.code != "" {
			console.Notef("there are no cues for -lang %s, so entities get no assertion (-lang-data adds them)", language.code)
			return
		}
		console.Notef("entities got no assertion in a document whose language is unknown or has no cues (-lang gives the language, and -lang-data adds one)")
	})
	a.config = assertion.Config{LanguageData: language.data(), Unassessed: func(*medspan.Document) { warn() }}
	if !a.on {
		return nil
	}
	rules, err := assertion.NewRules(&a.config)
	if err != nil {
		return err
	}
	a.stages = medspan.Pipeline{rules}
	return nil
}
