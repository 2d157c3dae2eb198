package corpus

import "testing"

func TestEveryPostAndNothingElse(t *testing.T) {
	const posts = `[{"id":1,"text":"a"},{"id":2,"text":"b"}]`
	both := list("1|a", "2|b")
	checkCases(t, map[string]fileCase{
		"an envelope":         {content: `{"status":"success","message":"success","data":` + posts + `}`, docs: both},
		"one with an id":      {content: `{"id":"request","message":"ok","results":` + posts + `}`, docs: both},
		"several wrappers":    {content: `{"data":{"cursor":1},"tweets":` + posts + `,"users":[{"id":7,"location":"Oslo"}]}`, docs: both},
		"wrappers in a chain": {content: `{"hits":{"hits":[{"_id":"x","_source":{"id":1,"text":"a"}}]}}`, docs: both[:1]},
		"an unfamiliar one":   {content: `{"meta":{},"limit":2,"message":"ok","page":{"rows":` + posts + `}}`, docs: both, warning: "page.rows.text"},
		"posts by their ids":  {content: `{"1":{"id":1,"text":"a"},"2":{"id":2,"text":"b"}}`, docs: both, warning: "unfamiliar"},
		"pandas' columns":     {content: `{"id":{"0":1},"text":{"0":"a"}}`, err: `orient="records"`},
		"texts without ids":   {content: `{"meta":{},"rows":[{"text":"a"}]}`, err: "except at rows.text"},
		"those, when named": {
			content: `{"meta":{},"rows":[{"text":"a"}]}`, opts: Options{Fields: Fields{Text: "text"}}, docs: both[:1], warning: "rows.text",
		},
		"a post that is a message": {
			content: lines(`{"id":1,"message":"a","comments":{"data":[{"id":3,"message":"c"}]}}`, `{"message":"b","status":"sent","error":null}`), docs: both,
		},
		"a post with a list": {content: `{"id":1,"text":"a","items":[{"id":3,"text":"c"}]}`, docs: both[:1]},
		"saved errors": {
			content: lines(`{"id":1,"text":"a"}`, `{"error":"RateLimitExceeded","message":"Slow down"}`, `{"title":"Too Many Requests","status":429}`,
				`{"errors":[{"code":88,"message":"Rate limit exceeded"}]}`, `{"id":5,"error":"Not found"}`, `{"success":false,"message":"No token"}`,
				`{"message":"No results","data":[]}`, `{"$type":"message","payload":{"$type":"a#info","name":"OutdatedCursor","message":"Too old"}}`),
			docs: both[:1], skipped: Skipped{Notices: 7},
		},
		"compliance events": {
			content: lines(`{"id":1,"text":"a"}`, `{"user_protect":{"id":7}}`, `{"data":{"drop":{"tweet":{"id":"1"}}}}`, `{"direct_message":{"id":3,"text":"c"}}`),
			docs:    both[:1], skipped: Skipped{Notices: 3},
		},
		"a broken payload": {content: lines(`{"id":1,"text":"a"}`, `{"event":"update","payload":"{\"id\":"}`), docs: both[:1], problems: list("input:2")},
	})
}

func TestSoundFilesOfOtherKinds(t *testing.T) {
	const model = "\x89GEOKDE\n\x01\x00\x00\x00"
	checkCases(t, map[string]fileCase{
		"a model":          {content: model, err: "give a model with -m"},
		"geoloc's model":   {content: "#LONGRANULARITY# 360\n", err: "give a model with -m"},
		"7-Zip":            {content: "7z\xbc\xaf\x27\x1c\x00\x04", err: "not supported"},
		"an old workbook":  {content: "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", err: "save the sheet as .xlsx"},
		"an OpenDocument":  {content: zipped(t, "content.xml", "<a/>", "META-INF/manifest.xml", "<a/>"), err: "not supported"},
		"a SQLite archive": {content: "SQLite format 3\x00", err: "not supported"},
	})
	files := write(t, "posts.txt", "a\n", "model", model)
	if err := RefuseModels(files); err == nil || RefuseModels(files[:1]) != nil {
		t.Errorf("a model among the inputs: %v", err)
	}
}
