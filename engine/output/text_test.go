package output

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"geokde/engine/geo"
	"geokde/engine/post"
)

func single(doc post.Document) table {
	return table{[]post.Document{doc}, make([]geo.Estimate, 1)}
}

// throughTable writes text as an id and as a kept field, and reads it back.
func throughTable(t *testing.T, format Format, text string) string {
	t.Helper()
	rows := single(post.Document{ID: []byte(text), Kept: [][]byte{[]byte(text)}})
	r := csv.NewReader(bytes.NewReader(rows.bytes(t, "", Options{Format: format, Keep: []string{"=name"}}, 1)))
	r.Comma = map[Format]rune{CSV: ',', TSV: '\t'}[format]
	records, err := r.ReadAll()
	if err != nil || len(records) != 2 || records[0][len(standardColumns)] != "'=name" || records[1][0] != records[1][len(standardColumns)] {
		t.Fatalf("%q as %s: got %q, %v", text, format, records, err)
	}
	return records[1][0]
}

func TestFormulasBecomeText(t *testing.T) {
	for _, format := range []Format{CSV, TSV} {
		for _, text := range []string{
			"=1+1", "+SUM(A1)", "-2+3", "@name hello", "-E1", "-1e", "-1e5+A1", "--1", "=5", " =1+1", "\u00a0=1", "\n=1",
			"\x00=1", "\tx", "\rx", "＝1+1", `=HYPERLINK("x","y")`, "-1,=2",
		} {
			if got := throughTable(t, format, text); got != "'"+text {
				t.Errorf("%q is not guarded: %q", text, got)
			}
		}
		for _, text := range []string{
			"-1001234567890123456789", "-33.87", "-33,87", "+4", "-.5", "-5.7E+017", "5.7E+017", "-", "007", "a=b", " x", " ",
			"at://did:plc:x/3k", "'=1", `"=1+1"`, "日本語", "a\tb;c,d\ne",
		} {
			if got := throughTable(t, format, text); got != text {
				t.Errorf("%q was changed to %q", text, got)
			}
		}
	}
}

func TestOriginalObjects(t *testing.T) {
	const estimate = `"geokde":{"id":"1","lat":null,"lon":null,"confidence":null,"radius_km":null,"words":0,"place":null,"country":null,"retweet":false,"region":null,"country_confidence":null,"region_confidence":null,"place_confidence":null}`
	for raw, want := range map[string]string{
		`{"id": 1212345678901234567890, "place": "\u00e9"}`: `{"id": 1212345678901234567890, "place": "\u00e9",%}`,
		"{\r\n  \"a\": [1, \"b \\\" c\"]\r\n}\n":            `{"a": [1, "b \" c"],%}`,
		`{ }`:                                               `{%}`,
		"{\"a\":\"\xff\"}":                                  `{"a":"` + replacement + `",%}`,
		`{"a":1,"geokde":{"lat":3},"b":2}`:                  `{"a":1,%,"b":2}`,
		`{"a":{"geokde":1},"b":"geokde"}`:                   `{"a":{"geokde":1},"b":"geokde",%}`,
		``:                                                  `{"id":"1","text":"hi",%}`,
		`{"a":NaN}`:                                         `{"id":"1","text":"hi","original":"{\"a\":NaN}",%}`,
	} {
		rows := single(post.Document{ID: []byte("1"), Text: []byte("hi"), Raw: []byte(raw)})
		if got := string(rows.bytes(t, "", Options{Original: true}, 1)); got != strings.Replace(want, "%", estimate, 1)+"\n" {
			t.Errorf("%q: got %s", raw, got)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{"a\"b\\c\x00\x1f\u2028", "\xff=1", "\xed\xa0\x80", "😀,\r\n", "{\"geokde\":1,\n\"a\":\"\\\\\"}", "{\"a\":\"\t\"}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want := strings.ToValidUTF8(text, replacement)
		for _, format := range []Format{CSV, TSV} {
			folded := strings.ReplaceAll(want, "\r\n", "\n") // as encoding/csv does
			if got := throughTable(t, format, text); got != folded && got != "'"+folded || len(got) > 1 && got[0] == '=' {
				t.Errorf("%s: got %q", format, got)
			}
		}
		line := single(post.Document{ID: []byte(text), Raw: []byte(text)}).bytes(t, "", Options{Original: true}, 1)
		var members map[string]json.RawMessage
		must(t, json.Unmarshal(line, &members))
		var got struct{ ID string }
		must(t, json.Unmarshal(members[estimateKey], &got))
		if got.ID != want || !utf8.Valid(line) || bytes.IndexAny(line, "\r\n") != len(line)-1 {
			t.Errorf("got %q", line)
		}
	})
}
