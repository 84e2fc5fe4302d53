package offsets

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// spellings has the ways in which tools write a character in ASCII, besides
// taking off its accent. The keys are in lower case, and commas separate the spellings.
var spellings = map[rune]string{
	'α': "alpha,alfa,a", 'β': "beta,b,ss", 'γ': "gamma,g,y", 'δ': "delta,d", 'ε': "epsilon,e", 'ζ': "zeta,z",
	'η': "eta,e,h,n", 'θ': "theta,th,t,q", 'ι': "iota,i", 'κ': "kappa,k", 'λ': "lambda,lamda,l", 'μ': "mu,micro,m,u",
	'ν': "nu,n,v", 'ξ': "xi,x,ks", 'ο': "omicron,o", 'π': "pi,p", 'ρ': "rho,r,p", 'σ': "sigma,s", 'ς': "sigma,s", 'τ': "tau,t",
	'υ': "upsilon,u,y", 'φ': "phi,ph,f,p", 'χ': "chi,ch,kh,c,x", 'ψ': "psi,ps,p,y", 'ω': "omega,o,w",
	'ä': "ae", 'ö': "oe", 'ü': "ue", 'å': "aa", 'ß': "ss,beta,b,s", 'æ': "ae,a", 'œ': "oe,o", 'ø': "o,oe", 'ł': "l", 'đ': "d", 'ð': "d", 'þ': "th", 'ı': "i",
	'ɑ': "alpha,a", 'ɛ': "epsilon,e", 'ɣ': "gamma,g", 'ĸ': "kappa,k", '∆': "delta,d",
	'−': "-", '±': "+/-,+-", '×': "x,*", '·': ".,*", '•': ".,*", '⁄': "/", '∼': "~,approximately", '≈': "~,approximately",
	'≤': "<=,</=,<or=,<", '≥': ">=,>/=,>or=,>", '→': "->,-->,>", '°': "degrees,degree,deg,o", '®': "(r),r", '™': "(tm)", '©': "(c)",
	'′': "'", '´': "'", '″': `",''`,
}

// asciiForms returns what may stand for a character that is not ASCII.
func asciiForms(r rune) []string {
	r = unicode.ToLower(r)
	plain := strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(string(r)))
	base, _ := utf8.DecodeRuneInString(plain)
	forms := slices.Concat([]string{string(r), plain}, strings.Split(spellings[r], ","), strings.Split(spellings[base], ","))
	switch {
	case unicode.Is(unicode.Pd, r):
		forms = append(forms, "-", "--")
	case unicode.Is(unicode.Quotation_Mark, r):
		forms = append(forms, "'", `"`, "''")
	}
	return slices.DeleteFunc(forms, func(form string) bool { return form == "" })
}

// transliterates reports whether ascii is text with some of its other characters
// spelled out, blanked or turned into question marks. Anything else must agree.
func transliterates(text, ascii string) bool {
	const maxMention = 1000 // bytes; it bounds the time
	if len(text) > maxMention || isASCII(text) {
		return false
	}
	characters := []rune(withoutSpace(norm.NFC.String(text)))
	target := withoutSpace(norm.NFC.String(ascii))
	// Blanks need an ASCII character to anchor them, or they would fit any text in another script.
	mayBlank := slices.ContainsFunc(characters, func(r rune) bool { return r < utf8.RuneSelf })

	reached := []int{0} // the lengths of target that the characters so far can spell
	for i, r := range characters {
		forms := []string{string(r)}
		if r >= utf8.RuneSelf {
			forms = asciiForms(r)
		}
		// A blanked first or last character must have left a space, or the offset may just be wrong.
		lacksSpace := i == 0 && !strings.HasPrefix(ascii, " ") || i == len(characters)-1 && !strings.HasSuffix(ascii, " ")
		if r >= utf8.RuneSelf && mayBlank {
			forms = append(forms, "?")
			if !lacksSpace || unicode.IsMark(r) {
				forms = append(forms, "")
			}
		}
		var next []int
		for _, at := range reached {
			for _, form := range forms {
				found := target[at:min(at+len(form), len(target))]
				if found == form || r >= utf8.RuneSelf && strings.EqualFold(found, form) {
					next = append(next, at+len(found))
				}
			}
		}
		slices.Sort(next)
		reached = slices.Compact(next)
	}
	return slices.Contains(reached, len(target))
}

func withoutSpace(s string) string { return strings.Join(strings.Fields(s), "") }

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}
