package corpus

import (
	"fmt"
	"testing"
)

func TestMissingValues(t *testing.T) {
	cases := map[string]fileCase{
		"Python's bare NaN": {
			content: lines(`{"text":NaN,"user_id":NaN,"location":NaN,"score":-Infinity}`, `{"text":"a","user_id":NaN,"screen_name":"ann"}`),
			docs:    list("1|", "2|a|user=ann"),
		},
		"kept cells stay": {
			content: lines("text,country", "a,NA"), opts: Options{Features: list("country"), Keep: list("country")}, docs: list(`1|a|[""]["NA"]`),
		},
	}
	for _, none := range []string{"NA", "None", "nan", "NULL", `\N`, "[deleted]", "N/A"} {
		cases[none+" in CSV"] = fileCase{
			content: fmt.Sprintf("id,text,user,location,lang,lat,lon\n%s,%[1]s,%[1]s,%[1]s,%[1]s,%[1]s,%[1]s\n", none), opts: geotags, docs: list("1|"),
		}
		cases[none+" in JSON"] = fileCase{
			content: fmt.Sprintf(`{"id":%q,"text":%[1]q,"user":%[1]q,"location":%[1]q,"lang":%[1]q,"lat":%[1]q,"lon":%[1]q}`, none), opts: geotags, docs: list("1|"),
		}
	}
	checkCases(t, cases)
}

func TestAuthorsStayApart(t *testing.T) {
	byUser := Options{NeedUser: true}
	checkCases(t, map[string]fileCase{
		"rounded ids": {
			content: lines("user_id;screen_name;text", "1.23457E+18;ann;a", "1,23457E+18;bo;b", "1.234567890123457E+18;cy;c", "1E+18;;d", "7;di;e", "1e234567;;f"),
			opts:    byUser, docs: list("1|a|user=ann", "2|b|user=bo", "3|c|user=cy", "4|d", "5|e|user=7", "6|f|user=1e234567"), warning: "no longer tell authors apart",
		},
		"in JSON": {content: `{"user_id":1.23457e+18,"username":"ann","text":"a"}`, opts: byUser, docs: list("1|a|user=ann"), warning: "rounded"},
		"written out": {
			content: lines("user_id,screen_name,text", "1234567890123450000,ann,a", "1234567890123450000,bo,b"),
			opts:    byUser, docs: list("1|a|user=ann", "2|b|user=bo"), warning: "rounded",
		},
		"zeros by chance": {
			content: lines("user_id,text", "1234567890123450000,a", "1234567890123450001,b"),
			opts:    byUser, docs: list("1|a|user=1234567890123450000", "2|b|user=1234567890123450001"),
		},
	})
}

func TestTexts(t *testing.T) {
	both := Options{Fields: Fields{Text: "head, body"}}
	checkCases(t, map[string]fileCase{
		"several columns":    {content: lines("head,body", "a,b", "NA,c", "d,"), opts: both, docs: list("1|a\nb", "2|c", "3|d")},
		"several fields":     {content: lines(`{"head":"a","body":"b"}`, `{"body":"c"}`), opts: both, docs: list("1|a\nb", "2|c")},
		"one of them absent": {content: lines("id,body", "1,b"), opts: both, err: `"head"; check --text-field`},
		"a name with commas": {content: lines(`id,"head, body"`, "1,a"), opts: both, docs: list("1|a")},
		"Python's bytes": {
			content: lines("id,text", `1,b'caf\xc3\xa9\nit\'s'`, `2,b'ot' or 'not'`), docs: list("1|café\nit's", "2|b'ot' or 'not'"), warning: "Python bytes",
		},
		"a count of retweets":        {content: lines("text,retweet", "a,12", "b,True"), docs: list("1|a", "2|b|retweet")},
		"profiles in a table":        {content: lines("user_id,location", "7,Oslo"), docs: list("1||user=7|from=Oslo"), warning: "profiles are read alone"},
		"profiles in JSON":           {content: `{"users":[{"id":7,"location":"Oslo","status":{"id":1,"text":"a"}}]}`, docs: list("7||from=Oslo"), warning: "profiles"},
		"a row that looks a header":  {name: "a.csv", content: lines("a", "b", "Message", "c"), err: "--format text"},
		"likewise, with two columns": {name: "a.csv", content: lines("1,a", "2,Text", "3,c", "4,d"), err: "--text-field"},
	})
}

func TestTimes(t *testing.T) {
	times, mdy := Options{Times: true}, Options{Times: true, DateOrder: "mdy"}
	checkCases(t, map[string]fileCase{
		"named": {content: lines("text,date,when", "a,x,1709640000"), opts: Options{Times: true, Fields: Fields{Time: "when"}}, docs: list("1|a" + noon)},
		"order shown by another row": {
			content: lines("text,date", "a,05/03/2024 12:00", "b,13/03/2024"), opts: times, docs: list("1|a"+noon, "2|b|time=2024-03-13T00:00:00Z"),
		},
		"order given":   {content: lines("text,date", "a,03/05/2024 12:00"), opts: mdy, docs: list("1|a" + noon)},
		"order unknown": {content: lines("text,date", "a,03/05/2024"), opts: times, problems: list("--date-order")},
		"no time":       {content: lines("text,date", "a,yesterday", "b,NaT"), opts: times, docs: list("1|a", "2|b"), warning: `"yesterday"`},
		"not asked for": {content: lines("text,date", "a,03/05/2024"), docs: list("1|a")},
	})
}

func TestPairsOfUnknownOrder(t *testing.T) {
	paris := lines("text,coordinates", `a,"48.9, 2.4"`)
	halves := func(lat, lon string) Options { return Options{Geotags: true, Fields: Fields{Lat: lat, Lon: lon}} }
	checkCases(t, map[string]fileCase{
		"in a table":          {content: paris, opts: geotags, err: "--lat-field coordinates.0"},
		"in JSON":             {content: `{"text":"a","coordinates":[48.9,2.4]}`, opts: geotags, err: "--lat-field coordinates.0"},
		"latitude shown":      {content: paris + `b,"35.7, 139.7"`, opts: geotags, err: "--lat-field coordinates.0"},
		"longitude shown":     {content: paris + `b,"139.7, 35.7"`, opts: geotags, docs: list("1|a|at=2.4,48.9", "2|b|at=35.7,139.7")},
		"latitude said first": {content: paris, opts: halves("coordinates.0", "coordinates.1"), docs: list("1|a|at=48.9,2.4")},
		"longitude said so":   {content: paris, opts: halves("coordinates.1", "coordinates.0"), docs: list("1|a|at=2.4,48.9")},
	})
}
