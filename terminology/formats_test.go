package terminology

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

const (
	tabular = `<?xml version="1.0" encoding="utf-8"?>
<ICD10CM.tabular><version>2030</version>
<chapter><name>19</name><desc>Injuries (S00-T88)</desc>
<section id="S00-S09"><desc>Head (S00-S09)</desc>
 <diag><name>S06</name><desc>Brain</desc>
  <sevenChrDef><extension char="A">first</extension><extension char="S">late</extension></sevenChrDef>
  <diag placeholder="true"><name>S06.1X</name><desc>Edema</desc><diag><name>S06.1X7</name><desc>Fatal</desc></diag></diag>
 </diag>
</section>
<section id="T07"><desc>Many (T07)</desc>
 <diag><name>T07</name><desc>Many</desc>
  <inclusionTerm><note>Lack of
   B12</note><note>Conditions in S00-S09</note></inclusionTerm>
  <excludes1><note>One</note></excludes1>
  <sevenChrDef><extension char="D">again</extension></sevenChrDef>
 </diag>
</section></chapter></ICD10CM.tabular>
`
	codeSystem = `{"resourceType": "CodeSystem", "url": "http://example.org/cs", "version": "2", "concept": [
 {"code": "all", "display": "All", "property": [{"code": "notSelectable", "valueBoolean": true}], "concept": [
  {"code": "old", "display": "Ague", "property": [{"code": "status", "valueCode": "retired"}], "concept": [
   {"code": "dry cough", "display": "Cough", "designation": [{"language": "es", "value": "tos"}, {"use": {"code": "definition"}, "value": "A reflex"}]}]}]},
 {"code": "b", "display": "Bark", "property": [{"code": "parent", "valueCode": "dry cough"}]}]}
`
	omop = "concept_id\tconcept_name\tvocabulary_id\tstandard_concept\tconcept_code\tinvalid_reason\n" +
		"1\tCough\tICD10\t\tR05\t\n2\tCough\tSNOMED\tS\t49727002\t\n3\tAgue\tSNOMED\t\t9\tU\n4\t\"Dry | wet\tLOINC\tS\t1-1\t\n"
	omopSynonymRows = "concept_id\tconcept_synonym_name\tlanguage_concept_id\n2\ttos\t4182511\n3\tfiebre\t4182511\n"
	phenotypes      = "data-version: 2030\nontology: hp.obo\n[Term]\nid: HP:1\nname: All\n" +
		"[Term]\nid: HP:2\nname: Cough\nalt_id: HP:9\nis_a: HP:1 ! All\nxref: UMLS:C1 \"x\"\nxref: MP:7 {a=\"b\"}\nxref: http://example.org\n" +
		"[Term]\nid: HP:3\nname: Ague\nis_obsolete: true\n"
	labels = "subject_id\tpredicate_id\ttranslation_language\ttranslation_value\n" +
		"HP:2\trdfs:label\tes\tTos\nHP:2\tIAO:0000115\tes\tUn reflejo\nHP:3\trdfs:label\tes\tFiebre\nHP:1\trdfs:label\tes\t\n"
)

var cmsOrder = fmt.Sprintf("00001 A00     0 %-60s Cholera\n00002 A000    1 %-60s Cholera, classical\n", "Chol", "Chol, class")

func TestPublishedForms(t *testing.T) {
	for _, c := range []struct{ text, system, version, terms, concepts string }{
		{
			tabular, "ICD-10-CM", "2030",
			"S06=Brain S06.1X7=Fatal S06.1X7A=Fatal, first T07=Many T07=Lack of B12 T07.XXXD=Many, again T07.XXXD=Lack of B12, again",
			"[S00-T88] [S00-S09]<S00-T88 S06<S00-S09 [S06.1X]<S06 S06.1X7<S06.1X S06.1X7A<S06.1X7 T07<S00-T88 T07.XXXD<T07",
		},
		{cmsOrder, "ICD-10-CM", "", "A00=Cholera A000=Cholera, classical", "A00 A000<A00"},
		{"A000    Cholera, classical\nT07XXXA Injuries; many\n", "ICD-10-CM", "", "A000=Cholera, classical T07XXXA=Injuries; many", "A000 T07XXXA"},
		{"0016070 Bypass, open\n", "ICD-10-PCS", "", "0016070=Bypass, open", "0016070"},
		{codeSystem, "http://example.org/cs", "2", "dry cough=Cough dry cough=tos b=Bark", "[all] dry cough<all b<dry cough"},
		{`{"resourceType":"Bundle","entry":[{"resource":{"resourceType":"CodeSystem","name":"x","concept":[{"code":"a","display":"b"}]}}]}`, "x", "", "a=b", "a"},
		{omop, "OMOP", "", `2=Cough 4="Dry | wet 1=Cough`, "1=ICD10/R05 2=SNOMED/49727002 4=LOINC/1-1"},
		{phenotypes, "HP", "2030", "HP:1=All HP:2=Cough", "HP:1 HP:2<HP:1=UMLS/C1=MP/MP:7"},
		{labels, "HP", "", "HP:2=Tos HP:3=Fiebre", "HP:2 HP:3"},
		{"subject_id\ttranslation_value\nID\tAL oboInOwl:hasExactSynonym@fr\nHP:2\ttoux|toux sèche\n", "HP", "", "HP:2=toux HP:2=toux sèche", "HP:2"},
		{"[Term]\nid: A!x\nname: AB!hydrolysed ! c\nsynonym: \"a \"b\" [c] d\" EXACT []\nsynonym: \"e \"f\"\" []\n", "", "", `A=AB!hydrolysed A=a "b" [c] d A=e "f"`, "A"},
		{
			"C0000001|CZE|P|L1|PF|S1|Y|A1||||MSHCZE|MH|D1|kašel|0|N||\nC0000001|ENG|P|L2|PF|S2|Y|A2||||MSH|MH|NOCODE|Cough|0|N||\n",
			"UMLS", "", "C0000001=Cough C0000001=kašel", "C0000001=MSHCZE/D1",
		},
		{"E00-E89,Todo\nE10-E14,Diabetes\nE11,Tipo 2\nE119,Sin más\n", "", "", "E11=Tipo 2 E119=Sin más", "[E00-E89] [E10-E14]<E00-E89 E11<E10-E14 E119<E11"},
		{"A10,uno\nA100,dos\n", "", "", "A10=uno A100=dos", "A10 A100"},
		{"code,code_0,code_1,description,level\nE70,E00-E89,E70-E90,x,2\n", "", "", "E70=x", "E70<E70-E90"},
		{"code,type,short,long\nA00,3,CHOLERA,Choléra\n", "", "", "A00=Choléra", "A00"},
		{"SUBCAT;CLASSIF;DESCRICAO;DESCRABREV;\nA000;;Cólera;A00.0 Col;\n", "", "", "A000=Cólera", "A000"},
		{"id,name,parent,system\n1,all,,lung\n2,cough,1|3,lung\n", "", "", "1=all 2=cough", "1 2<1,3"},
		{"code,term,code_system\nC16,a,X\nC16,b,Y\n", "X", "", "C16=a C16=b", "C16 C16"},
		{"code,term,tree\nD2,b,C08.618|C23.1\nD1,a,C08\n", "", "", "D2=b D1=a", "D2<D1 D1"},
		{"OMIM:114480\tcáncer\n114480\tfractura\n", "", "", "OMIM:114480=cáncer 114480=fractura", "OMIM:114480 114480"},
	} {
		for _, text := range []string{c.text, "\ufeff" + strings.ReplaceAll(c.text, "\n", "\r\n")} {
			got := read(t, text, nil)
			corpustest.Equal(t, []string{got.Terms[0].System, got.Versions[c.system], summary(got.Terms), outline(got)}, []string{c.system, c.version, c.terms, c.concepts})
		}
	}
}

func TestPreferredNamesFollowTheLanguage(t *testing.T) {
	corpustest.Equal(t, read(t, umls, &Config{Language: "es"}).Concepts[0].Name, "Tos")
	corpustest.Equal(t, read(t, codeSystem, &Config{Languages: []string{"es"}}).Concepts[1].Name, "tos")
	corpustest.Equal(t, read(t, "code,language,term,mainterm\nA,,a,0\nA,en,b,1\n", nil).Concepts[0].Name, "b")
	// A row in another language gives no name, and still its code.
	corpustest.Equal(t, outline(read(t, umls, &Config{Languages: []string{"es"}})), "C0000001=MSH/D1=MSHSPA/D1=MSHFRE/D1")
}

func TestBadFilesOfPublishedForms(t *testing.T) {
	for text, want := range map[string]string{
		tabular[:200]:                               "line 5: XML syntax error",
		`<?xml version="1.0"?><ClaML/>`:             "starts with <ClaML>",
		codeSystem[:120]:                            "line 2: the file is not one JSON value",
		`{"resourceType":"Patient","name":[{}]}`:    "is a FHIR CodeSystem",
		strings.Replace(codeSystem, `"b"`, `1`, 1):  "line 5: concept.code cannot be a JSON number",
		strings.Replace(codeSystem, `"b"`, `""`, 1): "a concept has no code",
		cmsOrder + "00003 A001\n":                   "line 3: the line is not of CMS's",
		omop + "5\ta\tb\tS\tc\t\textra\n":           "line 6: the row has 7 cells",
	} {
		if _, err := Read(strings.NewReader(text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %s", text, err, want)
		}
	}
}

func TestLostLettersAreTold(t *testing.T) {
	var told error
	read(t, "A00,C\ufffdlera\nR05,tosse\n", &Config{Warn: func(err error) { told = err }})
	if told == nil || !strings.Contains(told.Error(), "1 names, such as that of A00") {
		t.Errorf("got %v", told)
	}
}

func files(texts map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range texts {
		fsys[name] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(text, "¦", "\t"))}
	}
	return fsys
}

// release returns the files of an RF2 release of a kind, in which 200 is retired and shares its name with 100.
func release(kind string) map[string]string {
	const start = "id¦effectiveTime¦active¦moduleId¦"
	return map[string]string{
		kind + "/Terminology/sct2_Concept_" + kind + "_INT_20240101.txt": start + "definitionStatusId\n" +
			"200¦20240101¦0¦0¦0\n200¦20200101¦1¦0¦0\n100¦20200101¦1¦0¦0\n300¦20200101¦1¦0¦0\n",
		kind + "/Terminology/sct2_Description_" + kind + "-en_INT_20240101.txt": start + "conceptId¦languageCode¦typeId¦term¦caseSignificanceId\n" +
			"1¦20200101¦1¦0¦200¦en¦" + synonym + "¦Edema¦0\n2¦20200101¦1¦0¦100¦en¦" + fullySpecifiedName + "¦Swelling (finding)¦0\n" +
			"3¦20200101¦1¦0¦100¦en¦" + synonym + "¦Oedema¦0\n4¦20200101¦1¦0¦100¦en¦" + synonym + "¦Edema¦0\n" +
			"5¦20200101¦1¦0¦300¦en¦" + fullySpecifiedName + "¦Finding (finding)¦0\n",
		kind + "/Terminology/sct2_Relationship_" + kind + "_INT_20240101.txt": start + "sourceId¦destinationId¦relationshipGroup¦typeId¦characteristicTypeId¦modifierId\n" +
			"1¦20200101¦1¦0¦100¦300¦0¦" + isA + "¦0¦0\n2¦20200101¦1¦0¦100¦200¦0¦" + isA + "¦0¦0\n2¦20240101¦0¦0¦100¦200¦0¦" + isA + "¦0¦0\n3¦20200101¦1¦0¦300¦100¦0¦363698007¦0¦0\n",
		kind + "/Refset/Language/der2_cRefset_Language" + kind + "-en_INT_20240101.txt": start + "refsetId¦referencedComponentId¦acceptabilityId\n" +
			"a¦20200101¦1¦0¦" + britishEnglish + "¦3¦" + preferredInDialect + "\nb¦20200101¦1¦0¦" + usEnglish + "¦4¦" + preferredInDialect + "\n",
	}
}

func readFS(t *testing.T, texts map[string]string, name string, cfg *Config) *Terminology {
	t.Helper()
	got, err := ReadFS(files(texts), name, cfg)
	fixture.Check(t, err)
	return got
}

func TestRF2Releases(t *testing.T) {
	for _, kind := range []string{"Snapshot", "Full"} {
		got := readFS(t, release(kind), ".", nil)
		corpustest.Equal(t, []string{summary(got.Terms), outline(got), got.Versions["SNOMED CT"]}, []string{"100=Edema 100=Oedema 100=Swelling 300=Finding", "100<300 300", "20240101"})
		corpustest.Equal(t, got.Report.LeftOut, map[string]int{"descriptions of retired concepts": 1})
	}
	texts := release("Snapshot")
	corpustest.Equal(t, readFS(t, texts, ".", &Config{Language: "en-GB"}).Concepts[0].Name, "Oedema")
	corpustest.Equal(t, outline(readFS(t, texts, "Snapshot/Terminology/sct2_Description_Snapshot-en_INT_20240101.txt", nil)), "100<300 300")

	extension := read(t, strings.SplitAfter(rf2, "\n")[0]+"8\t20240101\t1\t0\t200\tes\t"+synonym+"\tvieja\t0\n9\t20240101\t1\t0\t300\tes\t"+synonym+"\thallazgo\t0\n", nil)
	corpustest.Equal(t, summary(Join(extension, readFS(t, texts, ".", nil)).Terms), "300=hallazgo 100=Edema 100=Oedema 100=Swelling 300=Finding")

	texts["Full/sct2_Concept_Full_INT_20240101.txt"] = "not read, since its snapshot is there"
	texts["Delta/sct2_Concept_Delta_INT_20250101.txt"] = "id¦effectiveTime¦active\n100¦20250101¦0\n"
	got := readFS(t, texts, ".", nil)
	corpustest.Equal(t, []string{summary(got.Terms), got.Versions["SNOMED CT"]}, []string{"300=Finding", "20250101"})

	for want, texts := range map[string]map[string]string{"only a release's changes": release("Delta"), "no release": {"a.txt": ""}} {
		if _, err := ReadFS(files(texts), ".", nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAthena(t *testing.T) {
	texts := map[string]string{
		"CONCEPT.csv": omop, "CONCEPT_SYNONYM.csv": omopSynonymRows, "VOCABULARY.csv": "vocabulary_id¦vocabulary_version\nSNOMED¦1\nNone¦v5.0 30\n",
		"CONCEPT_RELATIONSHIP.csv": "concept_id_1¦concept_id_2¦relationship_id¦invalid_reason\n2¦4¦Is a¦\n4¦2¦Subsumes¦\n2¦1¦Is a¦D\n",
	}
	got := readFS(t, texts, ".", &Config{Sources: []string{"snomed"}})
	corpustest.Equal(t, []string{summary(got.Terms), outline(got), got.Versions["OMOP"]}, []string{"2=Cough 2=tos", "2<4=SNOMED/49727002", "v5.0 30"})
	corpustest.Equal(t, readFS(t, texts, ".", &Config{Languages: []string{"es"}}).Concepts[1].Name, "tos")
	corpustest.Equal(t, summary(Join(read(t, omop, nil), read(t, omopSynonymRows, nil)).Terms), `2=Cough 4="Dry | wet 1=Cough 2=tos`)
}

func TestANameUnderAManifestationCodeSaysSo(t *testing.T) {
	const list = `<ICD10CM.tabular><chapter><desc>Kidney</desc><section id="N16"><desc>Kidney</desc><diag><name>N16</name>
		<desc>Disorders in diseases classified elsewhere</desc><inclusionTerm><note>Pyelonephritis</note><note>Nephritis in gout</note></inclusionTerm>
		</diag></section></chapter></ICD10CM.tabular>`
	got, err := Read(strings.NewReader(list), nil)
	fixture.Check(t, err)
	corpustest.Equal(t, []string{got.Terms[1].Name, got.Terms[2].Name}, []string{"Pyelonephritis in diseases classified elsewhere", "Nephritis in gout"})
}
