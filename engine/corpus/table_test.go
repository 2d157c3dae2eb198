package corpus

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func TestTablesAsPeopleSaveThem(t *testing.T) {
	const clean = "id,lat,lon,text\n1,45.76,4.81,\"café, \"\"au lait\"\"\"\n2,-33.9,151.2,\"two\nlines\"\n"
	encode := func(enc encoding.Encoding) string {
		text, err := enc.NewEncoder().String(clean)
		must(t, err)
		return text
	}
	cases := map[string]fileCase{
		"clean":             {content: clean},
		"no last newline":   {content: strings.TrimSuffix(clean, "\n")},
		"byte-order mark":   {content: "\ufeff" + clean},
		"UTF-16":            {content: encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM))},
		"UTF-16 big-endian": {content: encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM))},
		"named encoding":    {content: encode(charmap.Windows1252), opts: Options{Encoding: "windows-1252"}},
		"CRLF":              {content: strings.ReplaceAll(clean, "\n", "\r\n")},
		"CR":                {content: strings.ReplaceAll(clean, "\n", "\r")},
		"other header":      {content: strings.Replace(clean, "id,lat,lon,text", `Tweet ID, Latitude ,LONGITUDE,"Full Text"`, 1)},
		"title":             {content: "My tweets, May\n\n" + clean, skipped: Skipped{Headers: 1}},
		"empty rows":        {content: strings.Replace(clean, "\n2", "\n\n,,,\n2", 1) + " \n", skipped: Skipped{Blank: 3}},
		"joined files":      {content: strings.Replace(clean, "\n2", "\n\ufeffid,lat,lon,text\n2", 1), skipped: Skipped{Headers: 1}},
		"semicolons":        {content: "id;lat;lon;text\n1;45,76;4,81;\"café, \"\"au lait\"\"\"\n2;-33,9;151,2;\"two\nlines\"\n"},
		"quoted TSV":        {content: "id\tlat\tlon\ttext\n1\t45.76\t4.81\t\"café, \"\"au lait\"\"\"\n2\t-33.9\t151.2\t\"two\nlines\"\n"},
		"spaces":            {content: "id, lat, lon, text\n1, 45.76°N, 4.81°E, \"café, \"\"au lait\"\"\"\n2, 33.9 S, 151.2, \"two\nlines\"\n"},
	}
	for title, c := range cases {
		c.opts.Geotags, c.docs = true, list(`1|café, "au lait"|at=45.76,4.81`, "2|two\nlines|at=-33.9,151.2")
		cases[title] = c
	}
	cases["unnamed encoding"] = fileCase{content: encode(charmap.Windows1252), docs: list("2|two\nlines"), problems: list("input:2: the text is not UTF-8")}
	cases["UTF-16 without a mark"] = fileCase{content: encode(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)), err: "--encoding"}
	checkCases(t, cases)
}

func TestTableDialects(t *testing.T) {
	checkCases(t, map[string]fileCase{
		"TSV without quoting": {
			content: lines("user\tlat\tlon\ttext", "\t1\t2\t\"opens", "\t1\t2\tcloses\"", "\t1\t2\t\"wrapped\"", "\t1\t2\t\"starts\" so"),
			docs:    list(`1|"opens`, `2|closes"`, `3|"wrapped"`, `4|"starts" so`),
		},
		"TSV whose first stray quotes come late": {
			content: lines("text\tuser", `"a"`+"\tu", `"b"`+"\tu", `"c"`+"\tu", "\"opens\tu", "closes\"\tu"),
			docs:    list("1|a|user=u", "2|b|user=u", "3|c|user=u", `4|"opens|user=u`, `5|closes"|user=u`),
		},
		"Hydrator": {
			content: lines("coordinates,id,lang,place,retweet_id,text,user_id,user_location", `"151.2,-33.9",1,en,Sydney,,a,7,Oslo`, ",2,en,,5,b,7,"),
			opts:    geotags, docs: list("1|a|user=7|from=Oslo|lang=en|at=-33.9,151.2", "2|b|user=7|lang=en|retweet"),
		},
		"twarc-csv": {
			content: lines("id,conversation_id,author_id,text,author.username,author.location,geo.place_type,geo.geo.bbox",
				`1,1,7,"""can\u2019t\nsay \""no\""""",u1,Oslo,city,"[4.7, 45.7, 4.9, 45.9]"`, `2,2,7,"""two"" and\n""lines""",u1,,,`),
			opts: geotags, docs: list("1|can’t\nsay \"no\"|user=7|from=Oslo|at=45.8,4.8", "2|\"two\" and\n\"lines\"|user=7"),
		},
		"twint": {
			content: lines("id,user_id,username,place,tweet,language,retweet,near,geo,user_rt_id",
				`1,7,u1,"{'type': 'Point', 'coordinates': [45.76, 4.81]}",a,fr,False,,"1,2,5km",`, `2,7,u1,,b,fr,True,,"1,2",`),
			opts: geotags, docs: list("1|a|user=7|lang=fr|at=45.76,4.81", "2|b|user=7|lang=fr|retweet"),
		},
		"rtweet": {
			content: lines("user_id,status_id,text,is_retweet,retweet_text,place_type,geo_coords,bbox_coords,location",
				"x7,x1,a,FALSE,NA,city,NA NA,4.7 4.9 4.9 4.7 45.7 45.7 45.9 45.9,Oslo", "x7,x2,cut,TRUE,whole,NA,59.9 10.7,NA,"),
			opts: geotags, docs: list("x1|a|user=x7|from=Oslo|at=45.8,4.8", "x2|whole|user=x7|at=59.9,10.7|retweet"),
		},
		"rounded ids": {content: lines("tweet_id,text", "5.7E+017,a", "5.8E+017,b"), docs: list("5.7E+017|a", "5.8E+017|b"), warning: "spreadsheet"},
		"one column":  {name: "a.csv", content: lines("Tweet", "a, b", `"c, d"`), docs: list("1|a, b", "2|c, d")},
		"no header":   {content: lines("5,a,x", "6,b,y"), opts: Options{Fields: Fields{ID: "1", Text: "2"}}, docs: list("5|a", "6|b")},
		"located points": {
			content: lines("id,lat,lon,confidence", "1,2,3,0.5", "2,,,"), opts: Options{NoText: true, Geotags: true}, docs: list("1||at=2,3", "2|"),
		},
		"named columns": {
			content: lines("text,Says,y,x,zone", "no,yes,1,2,CET"),
			opts:    Options{Fields: Fields{Text: "says", Lat: "y", Lon: "x"}, Geotags: true, Features: list("zone"), Keep: list("text")},
			docs:    list(`1|yes|["CET"]["no"]|at=1,2`),
		},
	})
}

func TestBrokenTables(t *testing.T) {
	const table = "id,text\n1,a\n"
	checkCases(t, map[string]fileCase{
		"unclosed quote": {
			content: table + "2,\"cut\n3,c\n4,\"d\"\n", docs: list("1|a", "3|c", "4|d"), problems: list("input:3: a quote"), rejects: "2,\"cut\n",
		},
		"unclosed to the end":  {content: table + "2,\"cut\n3,c\n", docs: list("1|a", "3|c"), problems: list("input:3")},
		"quotes inside a cell": {content: table + "2,\"so\" it goes\n3,6\" tall\n", docs: list("1|a", `2|"so" it goes`, `3|6" tall`)},
		"too few and too many cells": {
			content: table + "2\n3,c,d\n4,\"e\nf\"\n5\n6,g,\n7,h\n8,i\n", docs: list("1|a", "4|e\nf", "6|g", "7|h", "8|i"),
			problems: list("input:3: the row has only 1 of 2", "input:4: the row has 3 cells", "input:7"),
		},
		"one bad coordinate": {
			content: lines("lat,lon,text", "1,200,a", "north,2,b", "1,2,c"), opts: geotags, docs: list("3|c|at=1,2"),
			problems: list("input:2: latitude 1, longitude 200 is out of range", `input:3: latitude "north"`),
		},
		"swapped columns": {content: lines("lat,lon,text", "139,35,a", "-122,37,b", "2,48,c", "151,-33,d"), opts: geotags, err: "swapped"},
		"no text":         {content: lines("id,says", "1,a"), err: `--text-field, or use --format text for one document a line (the columns are "id", "says")`},
		"no coordinates":  {content: table, opts: geotags, err: "--lat-field and --lon-field"},
		"no author":       {content: table, opts: Options{NeedUser: true}, err: "--user-field"},
		"empty authors":   {content: lines("user,text", ",a"), opts: Options{NeedUser: true}, err: "--user-field"},
		"no named column": {content: table, opts: Options{Fields: Fields{Location: "home"}}, err: `"home"; check --location-field`},
		"no feature":      {content: table, opts: Options{Features: list("zone")}, err: "--feature"},
		"unknown format":  {content: table, opts: Options{Format: "xml"}, err: "--format"},
		"unknown charset": {content: table, opts: Options{Encoding: "runes"}, err: "--encoding"},
	})
}

func TestLines(t *testing.T) {
	cases := map[string]fileCase{
		"blank lines take no number": {content: "a\r\n\r\n \r\nb", docs: list("1|a", "2|b"), skipped: Skipped{Blank: 2}},
		"prose with commas":          {content: lines("well, text, or call", "no, not now, later"), docs: list("1|well, text, or call", "2|no, not now, later")},
		"by name":                    {content: lines("id,text", `{"a":1}`), opts: Options{Format: "text"}, docs: list("1|id,text", `2|{"a":1}`)},
		"kept text":                  {content: "a\n", opts: Options{Keep: list("text")}, docs: list(`1|a|[]["a"]`)},
		"no geotags":                 {content: "a\n", opts: geotags, err: "--lat-field"},
		"empty":                      {},
		"geoloc":                     {content: "a,B c\n\nRT @x", opts: Options{Format: "geoloc"}, docs: list("1|a,B c", "2|", "3|RT @x")},
		"geoloc with geotags": {
			content: lines("1.5,-2.5,a,b", "0,0,c", "3 4", "91,200,d", "e"), opts: Options{Format: "geoloc", Geotags: true},
			docs: list("1|a,b|at=1.5,-2.5", "2|c|at=0,0", "3||at=3,4"), problems: list("input:4: latitude 91", "input:5: the line does not start"),
		},
	}
	for _, text := range []string{"some text", "text", "hello, text, message", "hi,text", "1,000 miles; or so", "[laughs] no", "{shrug}", `"quoted`, "BZh9 is short"} {
		cases["only "+text] = fileCase{content: text + "\n", docs: list("1|" + text)}
	}
	checkCases(t, cases)
}
