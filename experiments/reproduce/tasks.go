package main

import (
	"github.com/medspan/medspan"
	"github.com/medspan/medspan/eval"
)

const (
	disease = "ENFERMEDAD"
	drug    = "FARMACO"
	symptom = "SINTOMA"

	spanishModel = "PlanTL-GOB-ES/bsc-bio-ehr-es"
)

// The NER tasks of Gonçalves, "Entity Recognition and Linking for Multilingual
// Biomedical Documents", with the figures of its tables 4.1, 4.2 and 4.5.
var (
	symptemist = task{
		corpus: "SympTEMIST", language: "es", label: symptom, model: spanishModel, rules: eval.SympTEMIST,
		plain: 0.6719, synonyms: 0.6809, threshold: 0.85, official: 0.7477,
		read: func(data *dataReader) (_, _ medspan.Corpus, _ []medspan.Mention) {
			return data.brat("symptemist/ner/train"), data.brat("symptemist/ner/test"), data.mentions("symptemist/ner/test.tsv")
		},
	}
	cantemist = task{
		corpus: "CANTEMIST", language: "es", label: "MORFOLOGIA_NEOPLASIA", model: spanishModel, rules: eval.CANTEMIST,
		plain: 0.7852, synonyms: 0.7941, threshold: 0.85, official: 0.8700,
		read: func(data *dataReader) (_, _ medspan.Corpus, _ []medspan.Mention) {
			test := data.brat("cantemist/norm/test")
			return data.brat("cantemist/norm/train", "cantemist/norm/dev1", "cantemist/norm/dev2"), test, test.Mentions()
		},
	}
	diseases = task{
		corpus: "SPACCC and CardioCCC", language: "es", label: disease, model: spanishModel, rules: eval.MultiCardioNER,
		plain: 0.7834, four: 0.7785, synonyms: 0.7760, threshold: 0.85, official: 0.8199,
		read: spanishCardiology("diseases_es"),
	}
	spanishDrugs = task{
		corpus: "SPACCC and CardioCCC", language: "es", label: drug, model: spanishModel, rules: eval.MultiCardioNER,
		plain: 0.9139, four: 0.9266, synonyms: 0.9216, threshold: 0.85, official: 0.9277,
		read: spanishCardiology("drugs_es"),
	}
	englishDrugs = task{
		corpus: "SPACCC and CardioCCC", language: "en", label: drug, model: "michiyasunaga/BioLinkBERT-base", rules: eval.MultiCardioNER,
		plain: 0.9170, synonyms: 0.9245, threshold: 0.85, official: 0.9223,
		read: translatedDrugs("en"), sentences: true,
	}
	italianDrugs = task{
		corpus: "SPACCC and CardioCCC", language: "it", label: drug, model: "IVN-RIN/bioBIT", rules: eval.MultiCardioNER,
		plain: 0.8274, synonyms: 0.8828, threshold: 0.8, official: 0.8842,
		read: translatedDrugs("it"), sentences: true,
	}
)

func spanishCardiology(gold string) loader {
	return func(data *dataReader) (_, _ medspan.Corpus, _ []medspan.Mention) {
		return data.spanishClinical(), data.brat("multicardioner/cardioccc-es/test"), data.mentions("multicardioner/test-gold/" + gold + ".tsv")
	}
}

func translatedDrugs(language string) loader {
	return func(data *dataReader) (_, _ medspan.Corpus, _ []medspan.Mention) {
		folder := "multicardioner/conll/drugs_" + language
		return data.conll(folder+"/train.conll", folder+"/dev.conll"),
			data.brat("multicardioner/test-texts/" + language), data.mentions("multicardioner/test-gold/drugs_" + language + ".tsv")
	}
}
