package corpus

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

var everything = Options{Times: true, Links: true}

const (
	noon      = "|time=2024-03-05T12:00:00Z"
	v1Noon    = `"Tue Mar 05 12:00:00 +0000 2024"`
	graphUser = `"core":{"user_results":{"result":{"rest_id":"7","core":{"screen_name":"ann"},"location":{"location":"Oslo"}}}}`
)

// platformCases are records of each platform, and the documents that they give in any container.
var platformCases = map[string]struct {
	records, docs []string
	notices       int64
}{
	"Twitter v1.1": {
		records: list(`{"id_str":"1","created_at":`+v1Noon+`,"text":"cut…","user":{"id_str":"7","screen_name":"ann","location":"Oslo"},`+
			`"in_reply_to_user_id_str":"8","in_reply_to_screen_name":"bo","extended_tweet":{"full_text":"it's whole","entities":{"user_mentions":`+
			`[{"id_str":"8","screen_name":"Bo"},{"id_str":"9","screen_name":"cy"},{"id_str":"7","screen_name":"ann"}]}}}`,
			`{"id_str":"2","text":"RT @bo: cu…","user":{"id_str":"7","location":"NA"},"retweeted_status":{"text":"theirs","user":{"id_str":"8","screen_name":"bo"}}}`),
		docs: list("1|it's whole|user=7|from=Oslo"+noon+"|@ann[{8 bo} {9 cy}]", "2|theirs|user=7|@[{8 bo}]|retweet"),
	},
	"X API v2": {
		records: list(`{"data":[{"id":"1","author_id":"7","text":"cut…","note_post":{"text":"whole"},"created_at":"2024-03-05T12:00:00.000Z"},` +
			`{"id":"2","author_id":"7","text":"RT @bo: cu…","referenced_posts":[{"type":"quoted","id":"4"},{"type":"retweeted","id":"5"}]}],` +
			`"includes":{"users":[{"id":"7","username":"ann","location":"Oslo"},{"id":"8","username":"bo"}],` +
			`"posts":[{"id":"5","text":"theirs","author_id":"8"},{"id":"4","text":"quoted","author_id":"9"}]}}`),
		docs: list("1|whole|user=7|from=Oslo"+noon+"|@ann[]", "2|theirs|user=7|from=Oslo|@ann[{9 } {8 bo}]|retweet"),
	},
	"Zeeschuimer": {
		records: list(`{"item_id":"1","data":{"rest_id":"1",`+graphUser+`,"legacy":{"full_text":"cut…","lang":"en","created_at":`+v1Noon+`},`+
			`"note_tweet":{"note_tweet_results":{"result":{"text":"whole"}}}}}`,
			`{"item_id":"2","data":{"rest_id":"2","core":{"user_results":{"result":{"rest_id":"9","legacy":{"screen_name":"cy","location":"Lyon"}}}},`+
				`"legacy":{"full_text":"RT @ann: cu…","retweeted_status_result":{"result":{"tweet":{`+graphUser+`,"legacy":{"full_text":"theirs"}}}}}}}`),
		docs: list("1|whole|user=7|from=Oslo|lang=en"+noon+"|@ann[]", "2|theirs|user=9|from=Lyon|@cy[{7 ann}]|retweet"),
	},
	"Apify": {
		records: list(`{"id":"1","text":"cut…","fullText":"whole","isRetweet":false,"createdAt":`+v1Noon+`,"author":{"id":"7","userName":"ann"},"inReplyToUsername":"bo"}`,
			`{"id":"2","text":"RT @bo: cu…","isRetweet":true,"retweet":{"text":"theirs","author":{"id":"8"}},"author":{"id":"7"}}`),
		docs: list("1|whole|user=7"+noon+"|@ann[{ bo}]", "2|theirs|user=7|@[{8 }]|retweet"),
	},
	"Jetstream": {
		records: list(`{"did":"did:x","time_us":1709640000000000,"kind":"commit","commit":{"operation":"create","collection":"app.bsky.feed.post","rkey":"k",`+
			`"record":{"text":"hei","langs":["nb","en"],"reply":{"parent":{"uri":"at://did:y/app.bsky.feed.post/j"}},"facets":[{"features":[{"did":"did:z"}]}]}}}`,
			`{"did":"did:x","kind":"commit","commit":{"operation":"create","collection":"app.bsky.feed.like","rkey":"l"}}`,
			`{"did":"did:x","kind":"commit","commit":{"operation":"delete","collection":"app.bsky.feed.post","rkey":"k"}}`, `{"did":"did:x","kind":"identity"}`),
		docs: list("at://did:x/app.bsky.feed.post/k|hei|user=did:x|lang=nb" + noon + "|@[{did:z } {did:y }]"), notices: 3,
	},
	"Jetstream v2": {
		records: list(`{"$type":"message","payload":{"$type":"a#commit","seq":1,"did":"did:x","time":"2024-03-05T12:00:00Z","operation":"create",`+
			`"collection":"app.bsky.feed.post","rkey":"k","record":{"text":"hei"}}}`, `{"$type":"message","payload":{"$type":"a#identity","seq":2,"did":"did:x"}}`),
		docs: list("at://did:x/app.bsky.feed.post/k|hei|user=did:x" + noon), notices: 1,
	},
	"Bluesky feed": {
		records: list(`{"post":{"uri":"at://1","author":{"did":"did:x","handle":"x.example"},"record":{"text":"a","createdAt":"2024-03-05T13:00:00+01:00"}}}`,
			`{"post":{"uri":"at://2","author":{"did":"did:y","handle":"y.example"},"record":{"text":"b"}},`+
				`"reason":{"$type":"app.bsky.feed.defs#reasonRepost","by":{"did":"did:x"}}}`),
		docs: list("at://1|a|user=did:x"+noon+"|@x.example[]", "at://2|b|user=did:x|@[{did:y y.example}]|retweet"),
	},
	"Mastodon": {
		records: list(`{"id":"1","content":"<p>a &amp; b</p>","account":{"id":"1","acct":"ann","url":"https://one.example/@ann"},`+
			`"mentions":[{"id":"2","acct":"bo","url":"https://one.example/@bo"}]}`,
			`{"id":"2","content":"<p>c</p>","account":{"id":"1","acct":"ann","url":"https://two.example/@ann"}}`),
		docs: list("1|a & b|user=ann@one.example|@ann@one.example[{bo@one.example bo@one.example}]", "2|c|user=ann@two.example|@ann@two.example[]"),
	},
	"Mastodon stream": {
		records: list(`{"event":"update","payload":"{\"id\":\"1\",\"content\":\"<p>a</p>\",\"account\":{\"acct\":\"ann@one.example\"}}"}`,
			`{"event":"status.update","payload":"{\"id\":\"1\",\"content\":\"b\"}"}`, `{"event":"delete","payload":"1"}`),
		docs: list("1|a|user=ann@one.example|@ann@one.example[]"), notices: 2,
	},
	"Reddit": {
		records: list(`{"id":"s1","subreddit":"x","author":"ann","title":"help","selftext":"me","created_utc":1709640000}`,
			`{"id":"s2","subreddit":"x","author":"[deleted]","title":"gone","selftext":"[removed]"}`, `{"id":"c1","subreddit":"x","body":"[deleted]"}`),
		docs: list("s1|help\nme|user=ann"+noon+"|@ann[]", "s2|gone", "c1|"),
	},
	"Telegram": {
		records: list(`{"id":1,"type":"message","date_unixtime":"1709640000","from_id":"user7","text":"a","text_entities":[{"type":"mention_name","user_id":8}]}`,
			`{"id":2,"type":"service","date_unixtime":"1709640000","text":""}`),
		docs: list("1|a|user=user7" + noon + "|@[{user8 }]"), notices: 1,
	},
}

func TestAPostReadsTheSameInEveryContainer(t *testing.T) {
	cases := map[string]fileCase{}
	for name, c := range platformCases {
		var records, flat []map[string]any
		for _, text := range c.records {
			decoder := json.NewDecoder(strings.NewReader(text))
			decoder.UseNumber()
			var record map[string]any
			must(t, decoder.Decode(&record))
			records, flat = append(records, record), append(flat, flatten("", record))
		}
		for container, content := range map[string]string{
			"JSON": lines(c.records...), "CSV of objects": asCSV(t, records), "flat CSV": asCSV(t, flat), "Parquet": asParquet(t, records),
		} {
			cases[name+" in "+container] = fileCase{content: content, opts: everything, docs: c.docs, skipped: Skipped{Notices: c.notices}}
		}
	}
	checkCases(t, cases)
}

// flatten does what pandas.json_normalize does.
func flatten(prefix string, object map[string]any) map[string]any {
	flat := map[string]any{}
	for key, value := range object {
		if inner, ok := value.(map[string]any); ok {
			maps.Copy(flat, flatten(prefix+key+".", inner))
		} else {
			flat[prefix+key] = value
		}
	}
	return flat
}

func asCSV(t *testing.T, records []map[string]any) string {
	columns := map[string]any{}
	for _, record := range records {
		maps.Copy(columns, record)
	}
	rows := [][]string{slices.Sorted(maps.Keys(columns))}
	for _, record := range records {
		var row []string
		for _, column := range rows[0] {
			cell, isText := record[column].(string)
			if !isText {
				text, err := json.Marshal(record[column])
				must(t, err)
				cell = string(text)
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	var out strings.Builder
	must(t, csv.NewWriter(&out).WriteAll(rows))
	return out.String()
}

// nodeFor returns the schema that fits all of the values, with every scalar a string.
func nodeFor(values []any) parquet.Node {
	members, elements := map[string][]any{}, []any(nil)
	for _, value := range values {
		object, _ := value.(map[string]any)
		for key, member := range object {
			members[key] = append(members[key], member)
		}
		list, _ := value.([]any)
		elements = append(elements, list...)
	}
	group := parquet.Group{}
	for key, values := range members {
		group[key] = parquet.Optional(nodeFor(values))
	}
	switch {
	case len(elements) > 0:
		return parquet.List(nodeFor(elements))
	case len(group) > 0:
		return group
	}
	return parquet.String()
}

func stringify(value any) any {
	switch value := value.(type) {
	case map[string]any:
		object := map[string]any{}
		for key, member := range value {
			object[key] = stringify(member)
		}
		return object
	case []any:
		list := slices.Clone(value)
		for i := range list {
			list[i] = stringify(list[i])
		}
		return list
	}
	return fmt.Sprint(value)
}

func asParquet(t *testing.T, records []map[string]any) string {
	var values []any
	for _, record := range records {
		values = append(values, stringify(record))
	}
	var out bytes.Buffer
	w := parquet.NewWriter(&out, parquet.NewSchema("", nodeFor(values)))
	for _, value := range values {
		must(t, w.Write(value))
	}
	must(t, w.Close())
	return out.String()
}

func TestWhatOnlySomeContainersHold(t *testing.T) {
	const status = `{"id":"1","content":"<p>a</p>","account":{"acct":"ann"}}`
	checkCases(t, map[string]fileCase{
		"Telegram's runs of text": {
			content: `{"name":"g","type":"private_group","id":5,"messages":[{"id":1,"from_id":"user7","text":["a ",{"type":"bold","text":"b"}]},` +
				`{"id":2,"from_id":"user7","forwarded_from":"Bo","text":"c"}]}`,
			docs: list("1|a b|user=user7", "2|c|user=user7|retweet"),
		},
		"a chat that is cut short": {
			content: `{"name":"g","type":"private_group","id":5,"messages":[{"id":1,"text":"a"},`, docs: list("1|a"), problems: list("never closed"),
		},
		"GeoJSON": {
			content: `{"type":"FeatureCollection","crs":{"properties":{}},"features":[` + "\n" +
				`{"geometry":{"coordinates":[4,45,170]},"properties":{"id":"p","text":"a","user_location":"Oslo"}},` + "\n" +
				`{"geometry":{"coordinates":[[[4,45],[5,45],[5,46]]]},"properties":{"text":"b"}}` + "\n],\n" + `"name":"x"}`,
			opts: geotags, docs: list("p|a|from=Oslo|at=45,4", "2|b"),
		},
		"server-sent events": {
			content: lines(":)", "event: update", "data: "+status, "", ":thump", "event: status.update", "data: "+status, "", "event: delete", "data: 1", ""),
			docs:    list("1|a|user=ann"), skipped: Skipped{Notices: 2},
		},
		"Reddit's thread": {
			content: `{"kind":"Listing","data":{"children":[{"kind":"t1","data":{"id":"1","subreddit":"x","body":"a","replies":` +
				`{"data":{"children":[{"data":{"id":"2","subreddit":"x","body":"b","replies":""}}]}}}}]}}`,
			docs: list("1|a", "2|b"),
		},
		"pandas": {
			content: lines("id,content,renderedContent,user,coordinates,place",
				`1,a,a,"{'id': 7, 'location': ""Land's End"", 'created': datetime.datetime(2020, 1, 2, tzinfo=datetime.timezone.utc), 'url': None}",`+
					`"Coordinates(longitude=-179.2, latitude=13.1)","Place(name='United States', type='country')"`,
				`2,b,b,{'id': 7},"{'longitude': -5.7, 'latitude': 50.1}",`),
			opts: Options{Geotags: true, Keep: list("user")},
			docs: list(`1|a|user=7|from=Land's End|[]["{'id': 7, 'location': \"Land's End\", 'created': datetime.datetime(2020, 1, 2, `+
				`tzinfo=datetime.timezone.utc), 'url': None}"]`, `2|b|user=7|[]["{'id': 7}"]|at=50.1,-5.7`),
		},
		"twscrape's points": {
			content: `{"_type":"Tweet","id_str":"1","rawContent":"a","place":{"type":"country"},"coordinates":{"longitude":4,"latitude":45}}`,
			opts:    geotags, docs: list("1|a|at=45,4"),
		},
		"snscrape's corner of a city": {
			content: `{"_type":"Tweet","id":1,"rawContent":"a","place":{"type":"city"},"coordinates":{"longitude":4,"latitude":45}}`,
			opts:    geotags, docs: list("1|a|at=45,4"), warning: "corner",
		},
		"lists of mentions in cells": {
			content: lines("user_id,screen_name,text,mentions_user_id,mentions_screen_name,reply_to_user_id", "7,@ann,a,8 9,bo cy,8.0", "7,ann,b,NA,NA,NA"),
			opts:    everything, docs: list("1|a|user=7|@ann[{8 bo} {9 cy}]", "2|b|user=7|@ann[]"),
		},
		"a count of mentions": {content: lines("text,mentions", "a,2"), opts: everything, docs: list("1|a")},
	})
}

func TestAcademictwitteR(t *testing.T) {
	page := []string{
		"data_2.json", `[{"id":"2","author_id":"7","text":"RT @bo: cu…","referenced_tweets":[{"type":"retweeted","id":"5"}]}]`,
		"query", lines("#rain", "2021-01-01T00:00:00Z", "2021-01-05T00:00:00Z"),
		"users_2.json", `{"users":[{"id":"7","location":"Oslo"}],"tweets":[{"id":"5","text":"theirs"}]}`,
	}
	want := fileCase{docs: list("2|theirs|user=7|from=Oslo|retweet")}
	files := write(t, page...)
	want.check(t, readInChunks(t, files, Options{}, 0))
	want.check(t, readInChunks(t, files[:1], Options{}, 0))
	want.check(t, readInChunks(t, write(t, "a.zip", zipped(t, page...)), Options{}, 0))
	page[5] = page[5][:20]
	fileCase{err: "users_2.json, which cannot be read"}.check(t, readInChunks(t, write(t, page...), Options{}, 0))
}
