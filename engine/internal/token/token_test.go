package token

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"geokde/engine/post"
	"geokde/format"
)

func newTokenizer(t testing.TB, name string, r format.Recipe) *Tokenizer {
	t.Helper()
	r.Tokenizer = name
	tokenizer, err := New(&r)
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

func (t *Tokenizer) keys(texts ...string) (keys []string) {
	var b Batch
	docs := make([]post.Document, len(texts))
	for i, text := range texts {
		docs[i].Text = []byte(text)
	}
	t.Tokenize(&b, docs)
	for i := range b.Keys {
		keys = append(keys, string(b.Key(i)))
	}
	return keys
}

// checkKeys tries each text at every position in the vector kernel's block.
func checkKeys(t *testing.T, tokenizer *Tokenizer, table map[string]string) {
	t.Helper()
	for text, want := range table {
		for indent := range 65 {
			if got := strings.Join(tokenizer.keys(strings.Repeat(" ", indent)+text), " "); got != want {
				t.Errorf("%q after %d spaces gives %q, want %q", text, indent, got, want)
				break
			}
		}
	}
}

func TestPosts(t *testing.T) {
	const scotland = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
	checkKeys(t, newTokenizer(t, Posts, format.Recipe{}), map[string]string{
		"":                                 "",
		"Cold AGAIN?! -5, at 7:30...":      "cold again 5 at 7 30",
		"RT @Some_Shop: #Sale#Now # @ a@b": "rt @some_shop #sale #now a @b",
		"y'all don’t 'quote' dogs' it''s":  "y'all don't quote dogs it s",
		"＃ＴＯＫＹＯ ２０２０ 𝐛𝐨𝐥𝐝 ﬁne":               "#tokyo 2020 bold fine",
		"tab\tline\nnbsp\u00a0zero\u200bw":   "tab line nbsp zero w",
		"soft\u00adhyphen \u202aembed\u202c": "softhyphen embed",
		"bad\xff\xc3bytes\x00\x01here":       "bad bytes here",

		"fish &amp; chips &amp;amp; &lt;3 &gt;": "fish chips 3",
		"caf&eacute; it&#39;s &#x41;b &amp;lt;": "café it's ab",
		"AT&T q&a; &nosuch; &":                  "at t q a nosuch",

		"see https://t.co/AbC123 now":          "see now",
		"HTTP://EXAMPLE.ORG/a?b=1&amp;c=2 ok":  "ok",
		"look:pic.example.com/xyz":             "look",
		"晴れhttps://example.org/a雨":             "晴れ 雨",
		"and/or 24/7 w/ you...me/us 1.5km/h /": "and or 24 7 w you me us 1 5km h",

		"São SA\u0303O":                          "são são",
		"Straße STRASSE":                         "strasse strasse",
		"İSTANBUL ılık":                          "istanbul ılık",
		"Vie\u0302\u0323t Vie\u0323\u0302t Việt": "việt việt việt",
		"ΟΔΌΣ οδός":                              "οδόσ οδόσ",
		"Привет, МИР!":                           "привет мир",
		"¿Qué pasó?¡ya!":                         "qué pasó ya",
		"مَرْحَبًا، مرحـــبا":                    "مرحبا مرحبا",
		"ﻻ":                                      "لا",
		"می\u200cروم":                            "میروم",
		"שלום עולם":                              "שלום עולם",
		"नमस्ते दुनिया।":                         "नमस्ते दुनिया",
		"\u095b \u091c\u093c":                    "\u091c\u093c \u091c\u093c",
		"வணக்கம் உலகம்":                          "வணக்கம் உலகம்",
		"서울 날씨 \u1112\u1161\u11ab":               "서울 날씨 한",

		"東京は雨。傘":           "東京 京は は雨 傘",
		"ラーメン ﾗｰﾒﾝ":        "ラー ーメ メン ラー ーメ メン",
		"ｶﾞｽ カ\u3099ス":     "ガス ガス",
		"北京abc上海2020":      "北京 abc 上海 2020",
		"𠮷野家":              "𠮷野 野家",
		"ที่นี่ดี":         "ที่นี่ นี่ดี",
		"hot🔥🔥day☀️":       "hot 🔥 🔥 day ☀",
		"👍🏽 👩\u200d🍳":      "👍 👩 🍳",
		"🇧🇷🇦🇷 " + scotland: "🇧🇷 🇦🇷 " + scotland,
		"5€ £3 $2 1️⃣":     "5 € £ 3 2 1",
	})
}

func TestPaper(t *testing.T) {
	checkKeys(t, newTokenizer(t, Paper, format.Recipe{}), map[string]string{
		"Y'all, #Go @Team_1 a@b!":  "y'all #go @team 1 a@b",
		"don’t &amp; http://a.b/c": "don t amp http a b c",
		"東京は雨。ÉTÉ e\u0301 🔥 ½":     "東京は雨 été e\u0301 ½",
		"雨Σ 1Σ ΑΣ雨":                "雨σ 1σ ας雨",
		"ΟΔΟΣ Σ İz":                "οδος σ i\u0307z",
	})
	checkKeys(t, newTokenizer(t, Paper, format.Recipe{DropLinks: true}), map[string]string{"a http://b.c/d e": "a e"})
}

func TestGeolocTakesFeaturesAsTheyAre(t *testing.T) {
	checkKeys(t, newTokenizer(t, Geoloc, format.Recipe{}), map[string]string{"Big,,É! x.y, ": "Big É! x.y"})
}

// plainPaperKeys is the paper's tokenizer as its definition reads.
func plainPaperKeys(text string) []string {
	return strings.FieldsFunc(cases.Lower(language.Und).String(text), func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune("#@'", r)
	})
}

func TestPaperOnEveryCharacter(t *testing.T) {
	tokenizer, last := newTokenizer(t, Paper, format.Recipe{}), rune(0x1ffff)
	if testing.Short() {
		last = 0x3100
	}
	for r := range last {
		text := string([]rune{r, ' ', 'A', r, 'b'})
		if got, want := tokenizer.keys(text), plainPaperKeys(text); !slices.Equal(got, want) {
			t.Fatalf("%U: got %q, want %q", r, got, want)
		}
	}
}

func TestPaperOnRealPosts(t *testing.T) {
	if os.Getenv("GEOKDE_DATA") == "" || testing.Short() {
		t.Skip("needs the real corpora: set GEOKDE_DATA, and leave out -short")
	}
	tokenizer := newTokenizer(t, Paper, format.Recipe{})
	for _, name := range []string{"stream-train", "world-dev", "bcms-train"} {
		packed, err := os.ReadFile(filepath.Join(os.Getenv("GEOKDE_DATA"), "corpora", name+".tsv.gz"))
		if err != nil {
			t.Fatal(err)
		}
		reader, err := gzip.NewReader(bytes.NewReader(packed))
		if err != nil {
			t.Fatal(err)
		}
		table, err := io.ReadAll(reader)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(table)) {
			if got, want := tokenizer.keys(line), plainPaperKeys(line); !slices.Equal(got, want) {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestFieldsHaveKeysOfTheirOwn(t *testing.T) {
	doc := post.Document{
		Text: []byte("rio #rio @rio 🌊 海辺"), Location: []byte("Rio de Janeiro!"), Lang: []byte("PT-br"), Features: [][]byte{[]byte(" web "), nil, []byte("web")},
	}
	type key struct {
		field   Field
		class   Class
		display string
	}
	want := []key{
		{Text, Word, "rio"}, {Text, Hashtag, "#rio"}, {Text, Mention, "@rio"}, {Text, Symbol, "🌊"}, {Text, Unspaced, "海辺"},
		{LocationWords, Word, "rio"}, {LocationWords, Word, "de"}, {LocationWords, Word, "janeiro"},
		{Location, LocationWord, "rio"}, {Location, LocationWord, "de"}, {Location, LocationPair, "rio de"},
		{Location, LocationWord, "janeiro"}, {Location, LocationPair, "de janeiro"}, {Location, LocationWhole, `"rio de janeiro"`},
		{Language, LanguageCode, "pt"}, {Extra, ExtraValue, "web"}, {Extra, ExtraValue, "web"},
	}
	var b Batch
	newTokenizer(t, Posts, format.Recipe{Profile: true}).Tokenize(&b, []post.Document{doc})
	var got []key
	for i := range b.Keys {
		field := slices.IndexFunc(b.Ends[0][:], func(end int32) bool { return int(end) > i })
		got = append(got, key{Field(field), ClassOf(b.Key(i)), Display(b.Key(i))})
	}
	if !slices.Equal(got, want) || bytes.Equal(b.Key(len(got)-1), b.Key(len(got)-2)) {
		t.Errorf("got %v, want %v, with the last two keys distinct", got, want)
	}
	if newTokenizer(t, Posts, format.Recipe{}).Tokenize(&b, []post.Document{doc}); b.Ends[0][Language] != b.Ends[0][Text] {
		t.Errorf("without Profile, the fields end at %v", b.Ends[0])
	}
}

func TestStems(t *testing.T) {
	for word, want := range map[string]string{
		"raining": "raini…", "#raining": "raini…", "привет": "при…", "東京": "東…", "rain": "", "#rain": "", "@raining": "", "2020vision": "", "🇧🇷": "",
	} {
		if stem := AppendStem(nil, []byte(word)); Display(stem) != want || want != "" && ClassOf(stem) != Stem {
			t.Errorf("%q has the stem %q, want %q", word, stem, want)
		}
	}
}

// docs/format.md gives these numbers, and stored models hold them.
func TestFirstBytesAndClassesStayAsStored(t *testing.T) {
	for i, class := range []Class{Stem, LocationWord, LocationPair, LocationWhole, LanguageCode, ExtraValue, Letter, TownName} {
		if got := ClassOf([]byte{byte(1 + i), 'a'}); got != class || int(class) != 5+i {
			t.Errorf("first byte %d gives class %d, want %d", 1+i, got, 5+i)
		}
	}
}

func TestLanguageCodes(t *testing.T) {
	var codes languageCodes
	for want, given := range map[string][]string{
		"en": {"en", "EN", "en-US", "en_gb", " en ", "eng"}, "id": {"id", "in"}, "he": {"he", "iw"}, "zh": {"zh-CN", "zh-Hant-TW"},
		"no": {"no", "nb"}, "fil": {"tl", "fil"}, "ckb": {"ckb"}, "": {"und", "zxx", "qme", "qht", "NA", strings.Repeat("x", 100)},
	} {
		for _, code := range append(given, given...) { // the second time, it is remembered
			if got := string(codes.normal([]byte(code))); got != want {
				t.Errorf("%q gives %q, want %q", code, got, want)
			}
		}
	}
}

func FuzzTokenizers(f *testing.F) {
	for _, seed := range []string{"It's #a @b_c", "&amp;amp;&#x1F600;&lt", "https://a.bc/d x.com/", "東京ｶﾞที่", "e\u0302\u0323🇧🇷👍🏽", "ΑΣ İ ﷺ \xe0\x80\xed\xa0\x80"} {
		f.Add(seed, uint8(60))
	}
	used := map[string]*Tokenizer{}
	for _, name := range []string{Paper, Posts, Geoloc} {
		used[name] = newTokenizer(f, name, format.Recipe{Profile: true})
	}
	f.Fuzz(func(t *testing.T, text string, indent uint8) {
		for name, tokenizer := range used {
			keys := newTokenizer(t, name, format.Recipe{}).keys(text)
			if again := tokenizer.keys(strings.Repeat(" ", int(indent))+text, text); !slices.Equal(again, slices.Concat(keys, keys)) {
				t.Fatalf("%s: %q alone, and %q twice in a batch", name, keys, again)
			}
			for _, key := range keys {
				if key == "" || name != Geoloc && (!utf8.ValidString(key) || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' })) {
					t.Fatalf("%s gives the key %q", name, key)
				}
			}
			var b Batch
			doc := post.Document{Location: []byte(text), Lang: []byte(text), Features: [][]byte{[]byte(text)}}
			if tokenizer.Tokenize(&b, []post.Document{doc}); string(doc.Location) != text {
				t.Fatalf("%s changed its input", name)
			}
			for _, key := range b.Keys {
				if key.Start >= key.End || int(key.End)+format.KeyPadding > len(b.Bytes) {
					t.Fatalf("%s: the key %v is empty or lacks padding", name, key)
				}
			}
		}
		// Whether a capital sigma is final is decided by its neighbours alone, and not across punctuation.
		if got, want := used[Paper].keys(text), plainPaperKeys(strings.ToValidUTF8(text, " ")); !slices.Equal(got, want) && !strings.Contains(text, "Σ") {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
