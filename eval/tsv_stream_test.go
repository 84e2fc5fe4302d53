package eval

import (
	"fmt"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/corpustest"
)

func TestScanMentionsStreamsALargeTable(t *testing.T) {
	const rows = 50_000
	var file strings.Builder
	file.WriteString("filename,label,start_span,end_span,text\r\n")
	for i := range rows { // every row has a line break at which a block can end
		fmt.Fprintf(&file, "note-%d,SINTOMA,0,61,\"%[2]s\n%[2]s\"\r\n", i, strings.Repeat("á", 30))
	}
	source := strings.NewReader(file.String() + "note,SINTOMA,0,1,\xe1\r\n")

	count := 0
	var failure error
	for m, err := range ScanMentions(source, nil) {
		if err != nil {
			failure = err
			break
		}
		if count == 0 && source.Len() < file.Len()/2 {
			t.Error("most of the file was read before the first mention")
		}
		if m.Document != fmt.Sprint("note-", count) || len(m.Text) != 121 {
			t.Fatalf("row %d is %+v", count, m)
		}
		count++
	}
	corpustest.ErrorAt(t, failure, 2*rows+2, "not valid UTF-8")
	if count < rows/2 || source.Len() > 0 {
		t.Errorf("%d mentions came before the error, and %d bytes are left", count, source.Len())
	}
	if mentions, err := ReadMentions(strings.NewReader(file.String()), nil); len(mentions) != rows {
		t.Errorf("%d mentions and %v, want %d", len(mentions), err, rows)
	}
}
