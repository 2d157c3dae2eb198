package query

import (
	"math"
	"slices"

	"geokde/engine/internal/token"
	"geokde/engine/internal/toponym"
	"geokde/format"
)

// Author gathers the queries of one author's posts. Their order does not matter. The zero value has none.
type Author struct {
	tallies []tally
	home    *toponym.Home
	posts   uint32
	unknown uint32
}

// tally is a field, a word's ID and a count, from the high bits to the low.
type tally uint64

func (t tally) key() uint32   { return uint32(t >> 32) }
func (t tally) count() uint32 { return uint32(t) }

// Add takes in a query, which it does not keep.
func (a *Author) Add(q *Query) {
	if len(a.tallies)+len(q.Terms) > cap(a.tallies) {
		// Leaving a quarter free keeps merging from becoming the main cost.
		a.merge()
		a.tallies = slices.Grow(a.tallies, len(q.Terms)+len(a.tallies)/4)
	}
	for _, term := range q.Terms {
		a.tallies = append(a.tallies, tally(uint32(term.Field)*format.MostWordIDs+term.ID)<<32|tally(term.Count))
	}
	a.home, a.posts, a.unknown = toponym.Surer(a.home, q.Home), a.posts+uint32(q.Posts), a.unknown+uint32(q.Unknown)
}

// AddCopy takes in a post that was added before. Only the profile may have changed since.
func (a *Author) AddCopy(q *Query) {
	ofText := func(t Term) bool { return t.Field == token.Text || t.Field == token.Name }
	a.Add(&Query{Terms: slices.DeleteFunc(q.Terms, ofText), Home: q.Home})
}

// merge sorts the tallies and adds up those of one word.
func (a *Author) merge() {
	slices.Sort(a.tallies)
	out := a.tallies[:0]
	for _, t := range a.tallies {
		if last := len(out) - 1; last >= 0 && out[last].key() == t.key() {
			out[last] += tally(min(t.count(), math.MaxInt32-out[last].count()))
		} else {
			out = append(out, t)
		}
	}
	a.tallies = out
}

// Query is all the author's posts as one. Its terms are appended to buffer, which it returns. Call it within the model's Use.
func (a *Author) Query(model *format.Model, buffer []Term) (Query, []Term) {
	a.merge()
	recipe, start := &model.Settings.Recipe, len(buffer)
	var known [token.QueryFields]int
	for _, t := range a.tallies {
		id, field := t.key()%format.MostWordIDs, token.Field(t.key()/format.MostWordIDs)
		buffer = append(buffer, Term{Word: format.Word{ID: id, Row: model.RowOf(id)}, Count: int32(t.count()), Field: field})
		if known[field]++; recipe.Repeats {
			known[field] += int(t.count()) - 1
		}
	}
	q := Query{Terms: buffer[start:], Home: a.home, Posts: int(a.posts), Unknown: int(a.unknown)}
	q.Words = max(known[token.Text], known[token.Name]) + locationWords(model, q.Terms, q.Home)
	q.Informed = q.Words > 0 || recipe.LanguageAlone && known[token.Language] > 0
	return q, buffer
}
