package corpus

import (
	"bytes"
	"slices"
	"testing"
	"unicode/utf8"
)

var fuzzSeeds = []string{
	"id,lat,lon,text\n1,2,3,\"a,\n\"\"b\"\"\"\n2,3,4,\"cut\n3,4,5,c\n",
	"Title\r\n\r\nuser\ttext\r\nu\t\"a\r\nu\tb\"\r\n",
	"{\"text\":\"a\"}\n{\"text\":\"b\n{\"delete\":{}}{\"text\":\"c\",\"geo\":{\"coordinates\":[1,2]}}\n\n",
	"[\n {\n  \"text\": \"a\"\n },\n {\n  \"text\": b\n },\n {\n  \"text\": \"c\"\n }\n]",
	`window.YTD.tweets.part0 = [{"tweet":{"full_text":"a"}},{"tweet":{"id":{"$oid":"1"},"text":"b"}}]`,
	`{"data":[{"id":"1","text":"a","author_id":"7","referenced_tweets":[{"type":"retweeted","id":"2"}]}],"includes":{"tweets":[{"id":"2","text":"b"}]}}`,
	`{"account":{"acct":"u"},"content":"<p>a&amp;b</p>"}`,
	"1,2,a b\n\nplain, text",
	"id,text,user,date,mentions\n1,b'a\\xc3\\xa9',\"{'id': 7, 'at': f(x=[1])}\",1/2/2024 3:04 PM,\"c('a', 'b')\"\n",
	`{"message":"ok","page":{"rows":[{"id":1,"from_id":"u","text":["a",{"text":"b"}],"text_entities":[{"user_id":1},"x"]}]}}`,
	`{"event":"update","payload":"{\"account\":{\"acct\":\"a\"},\"content\":NaN}"}`,
	"event: update\ndata: {\"text\":\"a\"}\n\n",
}

// FuzzFraming checks that it does not matter where a file is cut into chunks.
func FuzzFraming(f *testing.F) {
	for _, seed := range fuzzSeeds {
		f.Add([]byte(seed), uint8(7))
	}
	f.Fuzz(func(t *testing.T, data []byte, size uint8) {
		read := func(size int) result {
			return readInChunks(t, list(Stdin), Options{Stdin: bytes.NewReader(data), Workers: 2}, size)
		}
		whole, cut := read(0), read(1+int(size))
		if !slices.Equal(whole.docs, cut.docs) || whole.summary.Unreadable != cut.summary.Unreadable || whole.summary.Skipped != cut.summary.Skipped {
			t.Fatalf("whole: %q %+v\nin chunks: %q %+v", whole.docs, whole.summary, cut.docs, cut.summary)
		}
	})
}

// FuzzRecognition checks that any bytes give an error, or else documents that add up and are UTF-8.
func FuzzRecognition(f *testing.F) {
	packed := list(gzipped(f, fuzzSeeds[0]), tarred(f, "a.json", fuzzSeeds[2]), zipped(f, "a.csv", fuzzSeeds[0]), "\xff\xfea\x00\n\x00")
	for i, seed := range slices.Concat(fuzzSeeds, packed) {
		f.Add([]byte(seed), uint8(0))
		f.Add([]byte(seed), uint8(8+i))
	}
	formats := list(FormatAuto, FormatAuto, FormatJSON, FormatCSV, FormatTSV, FormatText, FormatGeoloc, FormatParquet)
	f.Fuzz(func(t *testing.T, data []byte, choice uint8) {
		opts := Options{Stdin: bytes.NewReader(data), Format: formats[choice%8], Geotags: choice&8 != 0, Raw: choice&16 != 0, NoText: choice&32 != 0}
		opts.Times, opts.Links = choice&64 == 0, choice&64 == 0
		r := readInChunks(t, list(Stdin), opts, 0)
		for _, doc := range r.docs {
			// geoloc's features, and the names of members in ids, are bytes.
			if !utf8.ValidString(doc) && opts.Format != FormatGeoloc && !bytes.HasPrefix([]byte(doc), []byte("stdin/")) {
				t.Fatalf("%q is not UTF-8", doc)
			}
		}
	})
}
