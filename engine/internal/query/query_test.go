package query

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"geokde/engine/internal/synthetic"
	"geokde/engine/internal/token"
	"geokde/engine/internal/toponym"
	"geokde/engine/places/profile"
	"geokde/engine/post"
	"geokde/format"
)

func fullRecipe() format.Recipe {
	return format.Recipe{
		DropRetweetMark: true, Stems: true, Letters: true, Profile: true, LanguageAlone: true, Features: []string{"zone"},
		Gazetteer: profile.Version, Stopwords: []uint32{StopwordHash([]byte("raining"))},
	}
}

func newBuilder(t *testing.T, recipe format.Recipe, textOnly bool) (*Builder, *format.Model) {
	t.Helper()
	var words []synthetic.Word
	marks := map[string]uint32{"new": format.StartsName, "york": format.IsName | format.ContinuesName | format.StartsName, "city": format.ContinuesName}
	for _, key := range []string{
		"tea", "rt", "new", "city", "averylongwordindeed", "\x01raini", "\x07ž", "\x08york", "\x08new york", "\x08new york city", "\x08york city",
		"\x02leeds", "\x02town", "\x04leeds", "\x05en", "\x06\x00north",
	} {
		words = append(words, synthetic.Word{Key: key, Counts: map[uint32]uint32{synthetic.Leeds: 1}})
	}
	if recipe.Gazetteer != "" {
		words = append(words, synthetic.Word{Key: "york"})
		for i := range words {
			words[i].Marks = marks[words[i].Key]
		}
	}
	model := synthetic.Handmade(t, recipe, words...)
	gazetteer, err := toponym.Open(model)
	if err != nil {
		t.Fatal(err)
	}
	b, err := NewBuilder(model, gazetteer, textOnly)
	if err != nil {
		t.Fatal(err)
	}
	return b, model
}

// spell writes the terms as field:word×count, sorted, and then the number of known words, or a dash if the query is not informed.
func spell(t *testing.T, model *format.Model, q Query) string {
	t.Helper()
	var parts []string
	for _, term := range q.Terms {
		key, err := model.Key(term.ID)
		if err != nil || term.Row != model.RowOf(term.ID) || int(term.Row) >= model.RowCount() {
			t.Fatalf("the term %+v is not the model's: %v", term, err)
		}
		field := [token.QueryFields]string{"", "as text:", "location:", "lang:", "extra:", "name:"}[term.Field]
		parts = append(parts, strings.TrimSuffix(fmt.Sprint(field, token.Display(key), "×", term.Count), "×1"))
	}
	if slices.Sort(parts); q.Home != nil {
		parts = append(parts, "home:"+q.Home.Likeliest().Country)
	}
	if !q.Informed {
		return strings.Join(append(parts, "-"), ", ")
	}
	return strings.Join(append(parts, fmt.Sprint(q.Words)), ", ")
}

func document(text, location, lang string) post.Document {
	return post.Document{Text: []byte(text), Location: []byte(location), Lang: []byte(lang)}
}

func build(t *testing.T, b *Builder, docs ...post.Document) []Query {
	t.Helper()
	queries, err := b.Build(docs)
	if err != nil {
		t.Fatal(err)
	}
	return queries
}

var examples = []struct {
	doc  post.Document
	want string
}{
	{document("", "", ""), "-"},
	{document("Tea, TEA and averylongwordindeed", "", ""), "averylongwordindeed, tea×2, 2"},
	{document("RT @x: unheard", "", ""), "-"},
	{document("rainier #rainingagain", "", ""), "raini…×2, 1"},
	{document("raining", "", ""), "-"},
	{document("žena rainiž", "", ""), "raini…, …ž…, 2"},
	{document("york", "", ""), "name:york, 1"},
	{document("new york city", "", ""), "city, name:new york city, new, 2"},
	{document("new york, york, york", "", ""), "name:new york, name:york×2, new, 2"},
	{document("tea new", "", ""), "new, tea, 2"},
	{document("york tea", "", ""), "name:york, tea, 1"}, // and no name with the text before
	{document("", "", "en-GB"), "lang:en, 0"},
	{document("", "", "xx"), "-"},
	{document("", "tea town", ""), "as text:tea, location:town, 1"},
	{document("", "Leeds", ""), `location:"leeds", home:GB, 1`},
	{post.Document{Features: [][]byte{[]byte("north")}}, "extra:north, -"},
}

func TestPostsBecomeTheirTermsAloneOrInABatch(t *testing.T) {
	b, model := newBuilder(t, fullRecipe(), false)
	var docs []post.Document
	for _, c := range examples {
		if docs = append(docs, c.doc); spell(t, model, build(t, b, c.doc)[0]) != c.want {
			t.Errorf("%q, %q: got %s, want %s", c.doc.Text, c.doc.Location, spell(t, model, build(t, b, c.doc)[0]), c.want)
		}
	}
	for i, q := range build(t, b, append(docs, docs...)...) {
		if got, want := spell(t, model, q), examples[i%len(examples)].want; got != want {
			t.Errorf("document %d of a batch: got %s, want %s", i, got, want)
		}
	}
}

func TestTheRecipeDecides(t *testing.T) {
	doc := document("RT @x: tea tea rainier žena", "Leeds", "en")
	for _, c := range []struct {
		recipe   format.Recipe
		textOnly bool
		want     string
	}{
		{format.Recipe{Repeats: true}, false, "rt, tea×2, 3"},
		{format.Recipe{Stems: true}, false, "raini…, rt, tea×2, 3"},
		{format.Recipe{Profile: true}, false, `lang:en, location:"leeds", location:leeds, rt, tea×2, 3`},
		{fullRecipe(), true, "raini…, tea×2, …ž…, 3"},
	} {
		b, model := newBuilder(t, c.recipe, c.textOnly)
		if got := spell(t, model, build(t, b, doc)[0]); got != c.want {
			t.Errorf("%+v: got %s, want %s", c.recipe, got, c.want)
		}
	}
}

func TestAnAuthorIsTheSumOfThePostsInAnyOrder(t *testing.T) {
	b, model := newBuilder(t, fullRecipe(), false)
	for _, c := range examples {
		var one Author
		one.Add(&build(t, b, c.doc)[0])
		if q, _ := one.Query(model, nil); spell(t, model, q) != c.want {
			t.Errorf("an author of one post: got %s, want %s", spell(t, model, q), c.want)
		}
	}
	docs := slices.Repeat([]post.Document{document("tea york", "Houston, TX", ""), document("tea unheard", "France", "en")}, 50)
	for range 2 {
		var author Author
		for _, q := range build(t, b, docs...) {
			author.Add(&q)
		}
		q, _ := author.Query(model, nil)
		if got, want := spell(t, model, q), "lang:en×50, name:york×50, tea×100, home:US, 2"; got != want || q.Posts != 100 {
			t.Errorf("got %s from %d posts, want %s", got, q.Posts, want)
		}
		slices.Reverse(docs)
	}
}
