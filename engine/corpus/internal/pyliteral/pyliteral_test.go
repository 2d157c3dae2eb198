package pyliteral

import "testing"

func TestAppendJSON(t *testing.T) {
	for text, want := range map[string]string{
		`{'a': "it's", 'b': [1, -2.5e+3, True, None, nan,], 3: (4,)}`: `{"a":"it's","b":[1,-2.5e+3,true,null,null],"3":[4]}`,
		`{u'a': u'caf\xe9 \U0001f600 \'"\n', 'id': 7L}`:               `{"a":"café 😀 '\u0022\u000a","id":7}`,
		`Place(name='Leeds', at=date(2020, 1), api=<API object>)`:     `{"name":"Leeds","at":[2020,1],"api":null}`,
		`{"a": "\ud83d\ude00 \/ \\ \"", "b": {}}`:                     `{"a":"\ud83d\ude00 \/ \\ \"","b":{}}`,
		`{'a': 1} and more`: "", `{'a' 1}`: "", `['a`: "", `POINT(1 2)`: "", `{`: "", `[,]`: "",
	} {
		if got, ok := AppendJSON(nil, []byte(text)); string(got) != want || ok != (want != "") {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
