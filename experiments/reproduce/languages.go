package main

const sapBERT = "cambridgeltl/SapBERT-UMLS-2020AB-all-lang-from-XLMR"

// A language is one of the dissertation's five linking tasks.
type language struct {
	code string
	// encoders has SapBERT first.
	encoders []encoderRun
	// word2vec and fastText are SapBERT's accuracy with new names, at each of the thresholds.
	word2vec, fastText [len(thresholds)]float64
	official           float64
}

// An encoderRun is the settings that the dissertation's search chose for a model, and its accuracy.
type encoderRun struct {
	model    string
	batch    int
	rate     float64
	epochs   int
	accuracy float64
}

var thresholds = [...]float64{0.75, 0.8, 0.85, 0.9}

// The dissertation's tables 3.16, 4.11, 4.12, 4.15 and 4.17.
var (
	spanish = language{
		code: "es", official: 0.6070,
		encoders: []encoderRun{
			{sapBERT, 64, 1e-5, 3, 0.5909},
			{spanishModel, 128, 1e-4, 20, 0.5643},
		},
		word2vec: [...]float64{0.5302, 0.5527, 0.5850, 0.5916},
		fastText: [...]float64{0.5811, 0.5885, 0.5923, 0.5952},
	}
	english = language{
		code: "en", official: 0.7250,
		encoders: []encoderRun{
			{sapBERT, 64, 2e-5, 2, 0.5938},
			{"emilyalsentzer/Bio_ClinicalBERT", 64, 2e-5, 10, 0.5763},
			{"michiyasunaga/BioLinkBERT-base", 128, 2e-5, 17, 0.5863},
			{"microsoft/BiomedNLP-BiomedBERT-base-uncased-abstract-fulltext", 256, 5e-5, 15, 0.5881},
		},
		word2vec: [...]float64{0.5650, 0.5781, 0.5919, 0.5925},
		fastText: [...]float64{0.5894, 0.5913, 0.5887, 0.5969},
	}
	french = language{
		code: "fr", official: 0.5733,
		encoders: []encoderRun{
			{sapBERT, 64, 5e-5, 3, 0.5467},
			{"almanach/camembert-bio-base", 64, 1e-5, 20, 0.5495},
			{"quinten-datalab/AliBERT-7GB", 64, 1e-4, 2, 0.5382},
			{"Dr-BERT/DrBERT-7GB", 64, 1e-5, 2, 0.5382},
		},
		word2vec: [...]float64{0.5221, 0.5439, 0.5481, 0.5495},
		fastText: [...]float64{0.5516, 0.5544, 0.5523, 0.5540},
	}
	italian = language{
		code: "it", official: 0.6703,
		encoders: []encoderRun{
			{sapBERT, 64, 5e-5, 5, 0.5440},
			{"IVN-RIN/bioBIT", 64, 5e-5, 5, 0.5382},
			{"IVN-RIN/medBIT", 256, 1e-4, 17, 0.5408},
			{"IVN-RIN/MedPsyNIT", 64, 1e-4, 14, 0.5395},
		},
		word2vec: [...]float64{0.5188, 0.5304, 0.5402, 0.5460},
		fastText: [...]float64{0.5505, 0.5466, 0.5427, 0.5473},
	}
	portuguese = language{
		code: "pt", official: 0.5575,
		encoders: []encoderRun{
			{sapBERT, 128, 1e-4, 1, 0.5240},
			{"pucpr/biobertpt-all", 64, 5e-5, 8, 0.5062},
			{"pucpr/biobertpt-clin", 256, 2e-5, 13, 0.5082},
			{"neuralmind/bert-base-portuguese-cased", 64, 5e-5, 3, 0.5089},
			{"PORTULAN/albertina-100m-portuguese-ptpt-encoder", 64, 2e-5, 14, 0.5030},
		},
		word2vec: [...]float64{0.5003, 0.4990, 0.5082, 0.5181},
		fastText: [...]float64{0.5148, 0.5128, 0.5181, 0.5161},
	}
)

// runOf returns the dissertation's run of a model, or SapBERT's for one that it did not try.
func (lang language) runOf(model string) encoderRun {
	for _, run := range lang.encoders {
		if run.model == model {
			return run
		}
	}
	return lang.encoders[0]
}
