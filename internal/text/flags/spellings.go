package flags

import (
	"maps"
	"strings"
)

// meanings gives the claim of each value of an attribute. Names and values are spelled as by [key].
type meanings = map[string]Claim

// The values that say the same under any name that takes them.
const (
	yes = "true yes y 1 si oui sim verdadero vrai vero verdadeiro"
	no  = "false no n 0 non nao falso faux"

	affirmedWords     = "affirmed present positive pos afirmado presente affirme affermato"
	negatedWords      = "negated absent negative neg negado ausente nie negato assente"
	uncertainWords    = "uncertain possible probable speculated speculative suspected hedged incierto posible especulado incertain incerto possibile possivel"
	hypotheticalWords = "hypothetical hypotheticalif hypotheticalother hipotetico hypothetique ipotetico"
	historicalWords   = "historical history historyof past historico historique storico"
	familyWords       = "family familymember relative familiar familial familiare associatedwithsomeoneelse someoneelse nonassocie"
)

var attributes = func() map[string]meanings {
	isNegated, isUncertain := means(negatedWords, Claim{Set: negated}), means(uncertainWords, Claim{Set: uncertain})
	isHypothetical, isHistorical := means(hypotheticalWords, Claim{Set: hypothetical}), means(historicalWords, Claim{Set: historical})
	isFamily, isFamilyHistory := means(familyWords, Claim{Set: family}), means("familyhistory familyhistoryof", Claim{Set: family | historical})
	notNegated := means(affirmedWords, Claim{Clear: negated})

	all := map[string]meanings{}
	add := func(names string, values ...meanings) {
		joined := meanings{}
		for _, more := range values {
			maps.Copy(joined, more)
		}
		for name := range strings.FieldsSeq(names) {
			all[name] = joined
		}
	}
	add("negated isnegated negation negacion negado negazione negato negacao", binary(negated), means("negated", Claim{Set: negated}), means("affirmed", Claim{Clear: negated}))
	add("uncertain isuncertain uncertainty speculation speculated hypothesis incertidumbre especulacion incertitude incertezza incerteza", binary(uncertain))
	add("hypothetical ishypothetical hipotetico hypothetique ipotetico", binary(hypothetical))
	add("historical ishistorical history historyof historico historique storico", binary(historical))
	add("family isfamily familyhistory", binary(family))
	add(key(Assessed), meanings{"": {}, "true": {}})

	// i2b2 calls "conditional" what the patient does have, under certain conditions.
	add("assertion assertionstatus asercion", isNegated, isUncertain, isHypothetical, isHistorical, isFamily, isFamilyHistory,
		means(affirmedWords, Claim{Clear: negated | uncertain | hypothetical | family}), means("conditional", Claim{Clear: negated}))
	add("polarity polaridad polarite polarita polaridade", isNegated, notNegated, meanings{"-1": {Set: negated}, "1": {Clear: negated}})
	add("certainty", isNegated, isUncertain, notNegated, means("certain", Claim{Clear: uncertain}))
	add("contextualmodality modality", isUncertain, isHypothetical, means("actual", Claim{Clear: uncertain | hypothetical}))
	add("temporality", isHistorical, isHypothetical, means("recent current", Claim{Clear: historical | hypothetical}))
	add("experiencer subject", isFamily, means("patient", Claim{Clear: family}))
	add("status", means("historyof", Claim{Set: historical}), isFamilyHistory)
	return all
}()

func means(words string, claim Claim) meanings {
	m := meanings{}
	for word := range strings.FieldsSeq(words) {
		m[word] = claim
	}
	return m
}

// binary gives the values of an attribute that is one flag. In brat it has none.
func binary(flag Set) meanings {
	m := means(yes, Claim{Set: flag})
	m[""] = Claim{Set: flag}
	maps.Copy(m, means(no, Claim{Clear: flag}))
	return m
}
