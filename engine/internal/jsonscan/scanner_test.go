package jsonscan

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

var seeds = []string{
	`{"a":{"b":[1,-2.5e+3,true,false,null,"x\"\\\u00e9"]},"c":[],"d":{}}`,
	"{ \"a\" : { \"b\" : [ 0 , { } ] } ,\r\n\t\"c\" : [ [ ] , 1E5 ] }",
	`{"a":01}`, `{"a":1,}`, `{"a" 1}`, `{"a":[1}}`, `{"a":nul}`, `{"a":"\x"}`, `{"a":"\u12"}`, `{"a":-}`, `{"a":1.}`,
	"{\"a\":\"line\nbreak\"}", `{"":1}`, `"\ud83d\ude00 \ud83d x"`,
}

func checkAgainstStandardLibrary(t *testing.T, data []byte) {
	t.Helper()
	var s Scanner
	var paths Paths
	paths.Add("a.b.1")
	paths.Add("c")
	s.Reset(data)
	start := skipSpace(data, 0)
	end := s.Skip(start)
	valid := end >= 0 && skipSpace(data, end) == len(data)
	if valid != json.Valid(data) && bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) <= MaxDepth {
		t.Fatalf("%q: valid is %v", data, valid)
	}
	if got := s.Extract(start, &paths, make([]Span, paths.Slots())); got != end {
		t.Fatalf("%q: Extract returns %d, Skip %d", data, got, end)
	}
	var want string
	if valid && data[start] == '"' && utf8.Valid(data) && json.Unmarshal(data, &want) == nil {
		if got := AppendUnescaped(nil, data[start+1:end-1]); string(got) != want {
			t.Fatalf("%q unescapes to %q, want %q", data, got, want)
		}
	}
}

func FuzzScanner(f *testing.F) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
		f.Add([]byte(strings.Repeat(" ", 55) + seed + strings.Repeat(" ", 64)))
	}
	f.Fuzz(checkAgainstStandardLibrary)
}

func TestEveryCutAndEveryChangedByte(t *testing.T) {
	for _, seed := range seeds {
		for i := range len(seed) {
			checkAgainstStandardLibrary(t, []byte(seed[:i]))
			for c := range 256 {
				data := []byte(seed + strings.Repeat(" ", 128))
				data[i] = byte(c)
				checkAgainstStandardLibrary(t, data)
			}
		}
	}
}

func TestPaths(t *testing.T) {
	const record = `{"User":{"id":7,"tags":["x","y"]},"flat.key":true,"caf\u00e9":1,"text":"a","Text":"b","n":{"id":8}}`
	for path, want := range map[string]string{
		"user.id": "7", "user.tags.1": `"y"`, "user.tags.2": "", "flat.key": "true", "café": "1", "text": `"a"`, "id": "", "n": `{"id":8}`,
	} {
		var s Scanner
		var paths Paths
		slot := paths.Add(path)
		spans := make([]Span, paths.Slots())
		s.Reset([]byte(record))
		if s.Extract(0, &paths, spans); string(s.Bytes(spans[slot])) != want {
			t.Errorf("%s is %s, want %s", path, s.Bytes(spans[slot]), want)
		}
	}
}
