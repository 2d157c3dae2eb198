package train

import (
	"cmp"
	"context"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/adaptive"
	"geokde/engine/internal/query"
	"geokde/engine/internal/token"
	"geokde/format"
)

// Fitting needs about this many held-out posts, or fewer if they are long. A
// large corpus gives them in one fold, and a small one by cross-validation.
const (
	heldPosts      = 24000
	heldWords      = 1_500_000
	leastFolds     = 10
	postsPerAuthor = 8 // so that the prolific do not decide the fit
)

func (p *placed) folds(ctx context.Context) (folds []adaptive.Fold, err error) {
	var authors [][]uint32
	posts, words := 0, 0
	for docs := range p.runs(p.sortedBy(identity), identity) {
		if docs = slices.DeleteFunc(docs, func(i uint32) bool { return !p.docs[i].role.shapesPrior() }); len(docs) > 0 {
			authors = append(authors, docs)
			for _, i := range sample(&p.docs[docs[0]], docs) {
				posts, words = posts+1, words+int(p.docs[i].length)
			}
		}
	}
	wanted := max(min(heldPosts, int(int64(heldWords)*int64(posts)/int64(words+1))), 2000)
	count := uint64(max(leastFolds, posts/wanted))
	for fold := uint64(0); fold < count && int(fold)*posts < wanted*int(count)*9/10; fold++ {
		kept := func(d *document) bool { return mix(identity(d), 0)%count != fold || d.role == gazetteer }
		held := slices.DeleteFunc(slices.Clone(authors), func(docs []uint32) bool { return kept(&p.docs[docs[0]]) })
		if len(held) == 0 || len(held) == len(authors) {
			continue
		}
		f, err := p.fold(held, kept)
		if err != nil || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		folds = append(folds, f)
	}
	return folds, nil
}

// sample is a few of an author's posts, evenly spaced. An anonymous author's are all the same.
func sample(first *document, docs []uint32) []uint32 {
	if first.anonymous {
		return docs[:1]
	}
	return spaced(docs, postsPerAuthor)
}

func spaced(docs []uint32, most int) []uint32 {
	if len(docs) <= most {
		return docs
	}
	picked := make([]uint32, most)
	for i := range picked {
		picked[i] = docs[i*len(docs)/most]
	}
	return picked
}

// fold makes a model without the held authors that knows only the words they use.
func (p *placed) fold(held [][]uint32, kept func(*document) bool) (adaptive.Fold, error) {
	groups := p.groups(held)
	wanted := make([]bool, p.words.Len())
	for _, docs := range groups {
		for _, i := range docs {
			for _, u := range p.usesOf(&p.docs[i]) {
				wanted[u.word()] = true
			}
		}
	}
	draft, x := p.draft(kept)
	words, rows := x.commonest(func(word uint32, sightings int) bool { return wanted[word] && p.seenEnough(word, sightings) }), map[uint32]uint32{}
	for i, row := range x.encode(draft, words, p.classOf) {
		rows[words[i]] = row
	}
	draft.Vocabulary = format.NewVocabulary(0)
	model, err := draft.Model()
	f := adaptive.Fold{Model: model, Authors: len(held)}
	for n, docs := range groups {
		points := make([]geo.Point, len(docs))
		for k, i := range docs {
			points[k] = p.docs[i].point()
		}
		home := &p.docs[docs[geo.Medoid(points)]]
		for k, q := range p.variants(p.query(docs, rows), n) {
			f.Cases = append(f.Cases, adaptive.Case{Query: q, Truth: home.point(), Slot: int(home.site), Natural: k == 0 && len(docs) == 1, FitOnly: home.role == borrowed})
		}
	}
	return f, err
}

// groups lists the sets of posts to be located: single ones, and authors' together.
// Where few authors have several, posts from one cell stand in for an author's.
func (p *placed) groups(held [][]uint32) (groups [][]uint32) {
	const mostPooled = 200
	var singles []uint32
	for _, docs := range held {
		first := &p.docs[docs[0]]
		singles = append(singles, sample(first, docs)...)
		if len(docs) > 1 && !first.anonymous {
			groups = append(groups, spaced(docs, mostPooled))
		}
	}
	if enough := len(singles) / 50; len(groups) < enough {
		byCell := slices.Clone(singles)
		slices.SortStableFunc(byCell, func(a, b uint32) int { return int(p.docs[a].site) - int(p.docs[b].site) })
		for docs := range p.runs(byCell, bySite) {
			// A cell's chance follows its number of posts, as an author's would.
			if hash := mix(uint64(docs[0]), 1); len(docs) > 1 && int(hash%32) < len(docs) {
				groups = append(groups, docs[:min(len(docs), 2+int(hash>>8%7))])
			}
		}
	}
	for i := range singles {
		groups = append(groups, singles[i:i+1])
	}
	return groups
}

func (p *placed) query(docs []uint32, rows map[uint32]uint32) query.Query {
	q, seen := query.Query{Posts: len(docs)}, map[use]bool{}
	for _, i := range docs {
		known := false
		for _, u := range p.usesOf(&p.docs[i]) {
			class := token.Class(p.classes[u.word()] &^ adaptive.GazetteerClass)
			if class == token.Stem && known {
				continue
			}
			var row uint32
			if row, known = rows[u.word()]; !known || seen[u&^muted] {
				continue
			}
			seen[u&^muted] = true
			field := class.Field()
			if u&inLocation != 0 {
				field = token.LocationWords
			}
			q.Terms = append(q.Terms, query.Term{Word: format.Word{ID: u.word(), Row: row}, Count: 1, Field: field})
		}
	}
	return without(q, func(query.Term) bool { return false })
}

func without(q query.Query, drop func(query.Term) bool) query.Query {
	q.Terms, q.Words = slices.DeleteFunc(slices.Clone(q.Terms), drop), 0
	for _, term := range q.Terms {
		if term.Field <= token.Location {
			q.Words++
		}
	}
	return q
}

// variants is a query, then the same as other inputs would give it: without the
// profile, without the language, or as short as a tweet. The model has to be calibrated for those too.
func (p *placed) variants(q query.Query, n int) []query.Query {
	const long = 100
	all := []query.Query{q}
	if text := without(q, func(t query.Term) bool { return t.Field != token.Text }); len(text.Terms) < len(q.Terms) {
		all = append(all, text)
		if partial := without(q, func(t query.Term) bool { return t.Field >= token.Language }); n%3 == 0 && len(partial.Terms) > len(text.Terms) {
			all = append(all, partial)
		}
	}
	if len(q.Terms) > long && q.Posts == 1 {
		q.Terms = q.Terms[:4+n%32]
		all = append(all, without(q, func(query.Term) bool { return false }))
	}
	return all
}
