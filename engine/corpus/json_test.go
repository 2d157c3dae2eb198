package corpus

import (
	"strings"
	"testing"
)

const (
	lyon   = `{"place_type":"city","bounding_box":{"coordinates":[[[4.7,45.7],[4.7,45.9],[4.9,45.9],[4.9,45.7]]]}}`
	france = `{"place_type":"country","bounding_box":{"coordinates":[[[-5,42],[-5,51],[9,51],[9,42]]]}}`
)

func TestJSONDialects(t *testing.T) {
	checkCases(t, map[string]fileCase{
		"v1.1 full texts": {
			content: lines(
				`{"id":9007199254740993,"text":"cut…","extended_tweet":{"full_text":"whole one"},"user":{"id_str":"7","location":"Lyon","lang":"en"},"lang":"fr"}`,
				`{"id":1,"id_str":"2","full_text":"caf\u00e9 \ud83d\ude00\n\/","user":{"screen_name":"u1","location":null}}`,
				`{"id":"3","text":"cut…","note_tweet":{"text":"a long note"}}`,
				`{"id":4,"text":"mine","quoted_status":{"id":5,"text":"theirs","user":{"id":6}}}`),
			docs: list("9007199254740993|whole one|user=7|from=Lyon|lang=fr", "2|café 😀\n/|user=u1", "3|a long note", "4|mine"),
		},
		"a retweet has the original's text and nothing else of it": {
			content: `{"id":1,"text":"RT @u2: cut…","user":{"id":7,"location":"Oslo"},"coordinates":null,"retweeted_status":{"id":2,"text":"cut…",` +
				`"extended_tweet":{"full_text":"whole"},"user":{"id":8,"location":"Lyon"},"coordinates":{"coordinates":[4,45]},"place":` + lyon + `}}`,
			opts: geotags, docs: list("1|whole|user=7|from=Oslo|retweet"),
		},
		"skipped retweets keep their numbers": {
			content: lines(`{"text":"RT @u2: a"}`, `{"text":"b","retweeted_status":null,"retweet":false}`),
			opts:    Options{SkipRetweets: true}, docs: list("2|b"), skipped: Skipped{Retweets: 1},
		},
		"geotags": {
			content: lines(
				`{"text":"a","coordinates":{"type":"Point","coordinates":[4.81,45.76]},"place":`+lyon+`}`,
				`{"text":"b","geo":{"type":"Point","coordinates":["45.76","4.81"]}}`,
				`{"text":"c","coordinates":{"coordinates":[0,0]},"place":`+lyon+`}`,
				`{"text":"d","place":`+france+`}`,
				`{"text":"e","lat":0,"lon":0}`,
				`{"text":"f","geo":{"place_id":"12ab34"}}`,
				`{"text":"g","lat":139.7,"lon":35.7}`,
				`{"text":"h","lat":"north","lon":1}`,
				`{"text":"i","lat":-90,"lon":180}`),
			opts:     geotags,
			docs:     list("1|a|at=45.76,4.81", "2|b|at=45.76,4.81", "3|c|at=45.8,4.8", "4|d", "5|e", "6|f", "9|i|at=-90,180"),
			problems: list("input:7: latitude 139.7 is out of range: latitude and longitude look swapped", `input:8: latitude "north" is not a number`),
		},
		"v2 page": {
			content: lines(`{"data":[{"id":"1","text":"RT @u2: cu…","author_id":"7","referenced_tweets":[{"type":"retweeted","id":"5"}]},`+
				`{"id":"2","text":"b","author_id":"8","geo":{"place_id":"p1"},"referenced_tweets":[{"type":"quoted","id":"5"}]},`+
				`{"id":"3","text":"c","author_id":"9","geo":{"coordinates":{"type":"Point","coordinates":[10.7,59.9]}}}],`+
				`"includes":{"users":[{"id":"8","location":"Lyon"},{"id":"7","location":"Oslo"}],`+
				`"tweets":[{"id":"5","text":"whole","author_id":"8","geo":{"place_id":"p1"}}],`+
				`"places":[{"id":"p1","place_type":"city","geo":{"bbox":[4.7,45.7,4.9,45.9]}}]},"meta":{}}`,
				`{"meta":{"result_count":0}}`, `{"data":[]}`,
				`{"data":{"id":"4","text":"streamed","author_id":"7"},"includes":{"users":[{"id":"7","location":"Bergen"}]}}`),
			opts: geotags, skipped: Skipped{Notices: 2},
			docs: list("1|whole|user=7|from=Oslo|retweet", "2|b|user=8|from=Lyon|at=45.8,4.8", "3|c|user=9|at=59.9,10.7", "4|streamed|user=7|from=Bergen"),
		},
		"v2 flattened": {
			content: `{"id":"1","text":"RT @u2: cu…","author_id":"7","author":{"id":"7","location":"Oslo"},"referenced_tweets":[{"type":"retweeted",` +
				`"id":"5","text":"whole","author":{"location":"Lyon"}}],"geo":{"place_id":"p","place_type":"poi","geo":{"bbox":[1,2,1,2]}}}`,
			opts: geotags, docs: list("1|whole|user=7|from=Oslo|at=2,1|retweet"),
		},
		"GNIP": {
			content: lines(
				`{"id":"tag:search.twitter.com,2005:1","verb":"post","body":"cut","long_object":{"body":"whole"},"twitter_lang":"fr","actor":{"id":"id:twitter.com:7",`+
					`"location":{"displayName":"Oslo"}},"location":{"displayName":"Lyon","twitter_place_type":"city","geo":{"coordinates":[[[4.7,45.7],[4.9,45.9]]]}}}`,
				`{"id":"tag:search.twitter.com,2005:2","verb":"share","body":"RT @u2: cu","object":{"body":"theirs","geo":{"coordinates":[1,2]}},"location":{"displayName":"Lyon"}}`,
				`{"id":"tag:search.twitter.com,2005:3","verb":"delete","object":{}}`),
			opts: geotags, docs: list("1|whole|user=7|from=Oslo|lang=fr|at=45.8,4.8", "2|theirs|retweet"), skipped: Skipped{Notices: 1},
		},
		"snscrape": {
			content: lines(
				`{"_type":"Tweet","id":1,"rawContent":"a","user":{"id":7,"location":"Oslo"},"coordinates":{"longitude":10.7,"latitude":59.9},"retweetedTweet":null}`,
				`{"_type":"Tweet","id":2,"content":"b","coordinates":{"longitude":-5,"latitude":42},"place":{"type":"country"}}`,
				`{"_type":"Tweet","id":3,"content":"RT @u2: cu","retweetedTweet":{"content":"whole"}}`),
			opts: geotags, docs: list("1|a|user=7|from=Oslo|at=59.9,10.7", "2|b", "3|whole|retweet"),
		},
		"mongoexport": {
			content: lines(`{"_id":{"$oid":"5f"},"id":{"$numberLong":"9007199254740993"},"text":"a","user":{"id":{"$numberInt":"7"}},`+
				`"coordinates":{"coordinates":[{"$numberDouble":"10.7"},{"$numberDouble":"59.9"}]}}`, `{"_id":{"$oid":"60"},"text":"b"}`),
			opts: geotags, docs: list("9007199254740993|a|user=7|at=59.9,10.7", "60|b"),
		},
		"account archive": {
			content: "window.YTD.tweets.part1 = [ {\n  \"tweet\" : {\n    \"id_str\" : \"1\",\n    \"full_text\" : \"a\"\n  }\n}, {\n" +
				"  \"tweet\" : {\n    \"id_str\" : \"2\",\n    \"full_text\" : \"RT @u2: b\"\n  }\n} ]",
			docs: list("1|a", "2|RT @u2: b|retweet"),
		},
		"Bluesky": {
			content: lines(
				`{"did":"did:plc:x","kind":"commit","commit":{"operation":"create","collection":"app.bsky.feed.post","rkey":"k","record":{"langs":["nb","en"],"text":"hei"}}}`,
				`{"did":"did:plc:x","kind":"commit","commit":{"operation":"create","collection":"other.app.note","rkey":"k","record":{"text":"no post"}}}`,
				`{"did":"did:plc:x","kind":"commit","commit":{"operation":"delete","collection":"app.bsky.feed.post","rkey":"k"}}`,
				`{"did":"did:plc:x","kind":"identity"}`),
			docs: list("at://did:plc:x/app.bsky.feed.post/k|hei|user=did:plc:x|lang=nb"), skipped: Skipped{Notices: 3},
		},
		"Mastodon": {
			content: `[{"id":"1","language":"en","account":{"id":"7","acct":"u1"},"reblog":null,` +
				`"content":"<p>fish &amp; chips<br>in <a href=\"https://example.org/a>b\">#<span>Leeds</span></a></p><p>today</p>"},` +
				`{"id":"2","account":{"id":"7","acct":"u1"},"content":"","reblog":{"content":"<p>theirs</p>","account":{"id":"8"}}}]`,
			docs: list("1|fish & chips\nin #Leeds\ntoday|user=u1|lang=en", "2|theirs|user=u1|retweet"),
		},
		"notices and keep-alives": {
			content: "{\"delete\":{\"status\":{\"id\":1}}}\r\n\r\n{\"limit\":{\"track\":5}}\r\n{\"text\":\"a\"}\r\n\r\n{\"text\":null}",
			docs:    list("1|a", "2|"), skipped: Skipped{Blank: 2, Notices: 2},
		},
		"only notices": {content: `{"limit":{"track":5}}`, skipped: Skipped{Notices: 1}, warning: "--text-field"},
	})
}

func TestJSONFields(t *testing.T) {
	const record = `{"key":5,"text":"no","m":{"says":"yes","tags":["x", "y"],"ok":false},"where":[1.5,2.5],"place":null}`
	checkCases(t, map[string]fileCase{
		"named": {
			content: record,
			opts: Options{
				Fields: Fields{ID: "key", Text: "m.says", Lat: "where.0", Lon: "where.1"}, Geotags: true,
				Features: list("m.tags.1"), Keep: list("m.tags", "m.ok", "place.name"),
			},
			docs: list(`5|yes|["y"]["[\"x\", \"y\"]" "false" ""]|at=1.5,2.5`),
		},
		"paths from the record or from the post": {
			content: `{"data":{"id":"1","text":"a","n":2},"rule":"r"}`,
			opts:    Options{Fields: Fields{Text: "data.text"}, Keep: list("n", "rule")}, docs: list(`1|a|[]["2" "r"]`),
		},
		"raw objects go on one line": {
			content: "{\n  \"text\": \"a  b\",\n  \"n\": [\n    1\n  ]\n}\n", opts: Options{Raw: true}, docs: list(`1|a  b|raw={"text": "a  b","n": [1]}`),
		},
		"points without text":   {content: `{"id":"1","lat":1,"lon":2}`, opts: Options{NoText: true, Geotags: true}, docs: list("1||at=1,2")},
		"no text":               {content: `{"id":1,"says":"a","meta":{}}`, err: "--text-field"},
		"no text among notices": {content: lines(`{"limit":{}}`, record), opts: Options{Fields: Fields{Text: "txet"}}, err: `"txet"; check --text-field`},
		"no kept field":         {content: record, opts: Options{Keep: list("m.nope")}, err: `"m.nope"; check --keep`},
		"no author":             {content: record, opts: Options{NeedUser: true}, err: "--user-field"},
		"no geotags":            {content: `{"text":"a"}`, opts: geotags, err: "--lat-field"},
	})
}

func TestJSONLayoutsAndDamage(t *testing.T) {
	const a, b, c = `{"text":"a"}`, `{"text":"b"}`, `{"text":"c"}`
	pretty := func(indent, text string) string {
		return strings.ReplaceAll("_{\n_  \"text\": \""+text+"\",\n_  \"n\": [\n_    {\n_      \"text\": \"inner\"\n_    }\n_  ]\n_}", "_", indent)
	}
	all, around := list("1|a", "2|b", "3|c"), list("1|a", "3|c")
	checkCases(t, map[string]fileCase{
		"joined":         {content: a + b + c, docs: all},
		"array":          {content: "[" + a + "," + b + ", " + c + "]", docs: all},
		"empty array":    {content: "[]\n"},
		"pretty-printed": {content: pretty("", "a") + "\n" + pretty("", "b") + pretty("", "c"), docs: all},
		"joined files":   {content: "\ufeff" + a + "\n\ufeff" + b + "\n" + c, docs: all},
		"cut in a string": {
			content: lines(a, `{"text":"b`, c), docs: around, problems: list("input:2: the JSON record is cut off"), rejects: "{\"text\":\"b\n",
		},
		"cut after a colon":     {content: lines(a, `{"text":"b","user":`, c), docs: around, problems: list("input:2: the JSON record is cut off")},
		"cut after its text":    {content: lines(a, `{"text":"b","user":{"id":1}`, c), docs: around, problems: list("input:2")},
		"cut, then appended to": {content: lines(a, `{"text":"b is cu`+c), docs: around, problems: list("input:2"), rejects: "{\"text\":\"b is cu\n"},
		"zeros from a crash":    {content: lines(a, "\x00\x00\x00"+c), docs: around, problems: list("input:2")},
		"broken where nothing is wanted": {
			content: lines(a, `{"text":"b","entities":{"urls":[1,,2]}}`, c), docs: around, problems: list("input:2: the JSON record is broken"),
		},
		"a line of a log":        {content: lines(a, "[12:00] connection lost", c), docs: around, problems: list("input:2: this is not a JSON object")},
		"starts in mid-record":   {content: lines(`xt":"a"}`, b, c), docs: list("2|b", "3|c"), problems: list("input:1")},
		"one object has no text": {content: lines(a, `{"id":2}`, c), docs: around, problems: list("input:2: there is no text field")},
		"not UTF-8":              {content: lines(a, "{\"text\":\"caf\xe9\"}", c), docs: around, problems: list("--encoding")},
		"nested too deeply": {
			content: lines(a, `{"text":"b","n":`+strings.Repeat("[", 600)+strings.Repeat("]", 600)+"}", c), docs: around, problems: list("512 levels"),
		},
		"broken in a one-line array": {content: "[" + a + `,{"text":"b" 1},` + c + "]", docs: around, problems: list("input:1")},
		"broken in a pretty array": {
			content: "[\n" + pretty("  ", "a") + ",\n" + pretty("  ", `b"`) + ",\n" + pretty("  ", "c") + "\n]\n", docs: around, problems: list("input:10"),
		},
		"array cut between records": {content: "[" + a + "," + b + ",", docs: all[:2], problems: list("never closed")},
		"array cut in a record":     {content: "[" + a + "," + b + `,{"te`, docs: all[:2], problems: list("cut off")},
	})
}
