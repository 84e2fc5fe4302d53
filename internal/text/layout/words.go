package layout

import (
	"strings"
	"unicode"

	"github.com/medspan/medspan/internal/text/fold"
)

// A wordSet holds folded words. These few serve all languages at once.
type wordSet map[string]bool

func newWordSet(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func (s wordSet) has(word string) bool {
	var buffer [longestWord]byte
	return s[string(fold.Append(buffer[:0], word, fold.Case|fold.Accents))]
}

var (
	// classifiers take a letter or a number, which is then no initial, connective or list marker.
	classifiers = newWordSet(`tipo type subtipo subtype sottotipo grupo group groupe gruppo grado grade grau
		estadio stage stade stadio estagio clase class classe fase phase nivel level niveau livello
		vitamina vitaminas vitamin vitamins vitamine vit hepatitis hepatite epatite virus gripe grippe influenza
		hemofilia hemophilia haemophilia hemophilie emofilia factor facteur fattore fator
		proteina protein proteine antigeno antigen antigene inmunoglobulina immunoglobulin immunoglobuline
		immunoglobulina imunoglobulina troponina troponin troponine cromogranina chromogranin melan
		ciclosporina cyclosporine ciclosporine anfotericina amphotericin amphotericine penicilina penicillin
		cromosoma chromosome cromossomo linfocitos lymphocytes linfociti celulas cells cellules cellule
		onda ondas wave waves onde rayos raios raggi rayons segmento segment doble double
		luminal child pugh nyha killip mobitz stanford dukes`)
	// linkers hardly ever start a sentence, and articles often do. Both are
	// connectives, and in capitals nothing else tells them apart.
	linkers  = newWordSet(`y e o u de del que cada and or of per every et ou du di della ed da do`)
	articles = newWordSet(`el la los las the le les il lo gli os`)
	// verbs, with their pronouns, are frequent in notes' sentences and rare in lists' items.
	verbs = newWordSet(`se le es era fue ha han esta tiene refiere referia niega presenta presentaba presento acude ingresa muestra
		is was were are has had have he she denies denied reports presents presented shows showed complains
		est etait avait presente presentait nie riferisce nega presentava mostra foi tem refere apresenta apresentava`)
)

// endsInConnective reports whether s ends in an article, preposition or
// conjunction, and not in a letter or an acronym that is spelt like one.
func (r *reader) endsInConnective(s string) bool {
	before, word := lastWord(s)
	if word == "" || !r.lang.IsConnective(word) {
		return false
	}
	glued := lastRune(before)
	if before != "" && !unicode.IsSpace(glued) && !strings.ContainsRune(openers, glued) {
		return false // "HLA-A", "mg/al"
	}
	if !hasLower(word) && hasLower(tail(before, nearby)) {
		return false // "amiloidosis AL"
	}
	return !isOneLetter(word) || !namesLetter(before)
}

// namesLetter reports whether a letter after s names a class, as after
// "vitamina" or "hepatitis B y".
func namesLetter(s string) bool {
	s, word := lastWord(strings.TrimRight(trimRight(s), ","))
	for range 3 {
		if !isOneLetter(word) && !linkers.has(word) || len(word) > 1 && classifiers.has(wordBefore(s)) {
			break
		}
		s, word = lastWord(strings.TrimRight(trimRight(s), ","))
	}
	return classifiers.has(word)
}

// isClassName reports whether a word can follow a classifier: "2", "C", "IIIb".
func isClassName(word string) bool {
	if len(word) > 4 {
		return false
	}
	return isOneLetter(word) || startsDigit(word) && len(word) <= 2 || numberOf(strings.TrimRight(word, "ABCabc")) > 0 && !startsDigit(word)
}
