package train

import (
	"cmp"
	"context"
	"math"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/adaptive/fit"
	"geokde/engine/internal/query"
	"geokde/engine/internal/token"
	"geokde/engine/internal/toponym"
	"geokde/engine/post"
)

// Fitting needs about this many held-out posts, or fewer if they are long. A
// large corpus gives them in one fold, and a small one by cross-validation.
const (
	heldPosts      = 32_000
	heldWords      = 1_500_000
	leastHeldPosts = 2000
	leastFolds     = 10
	postsPerAuthor = 8 // so that the prolific do not decide the fit
	// Adapting starts from fitted weights, and each fold has all of the base's counts to go through.
	adaptPosts, adaptFolds, mostAdaptFolds = 16_000, 5, 2
)

// canBeHeld leaves out a retweet, whose words are not its author's and whose geotag may not be. A seed's is where its author lives.
func (p *placed) canBeHeld(d *document) bool {
	return d.role.shapesPrior() && (!d.retweet || d.role == Seed)
}

func (p *placed) folds(ctx context.Context) (folds []fit.Fold, err error) {
	if p.fewAuthors || p.atOnePoint() {
		return nil, nil
	}
	var authors [][]uint32
	posts, words := 0, 0
	for docs := range p.runs(p.sortedBy(identity), identity) {
		if docs = slices.DeleteFunc(docs, func(i uint32) bool { return !p.canBeHeld(&p.docs[i]) }); len(docs) > 0 {
			authors = append(authors, docs)
			for _, i := range p.sample(docs) {
				posts, words = posts+1, words+int(p.docs[i].length)
			}
		}
	}
	wanted := max(min(heldPosts, int(int64(heldWords)*int64(posts)/int64(words+1))), leastHeldPosts)
	count := uint64(max(leastFolds, posts/wanted, 1<<p.texts.halvings))
	most := count >> p.texts.halvings
	if p.base != nil {
		wanted = min(wanted, adaptPosts)
		count = uint64(max(adaptFolds, posts/wanted, 1<<p.texts.halvings))
		most = min(count>>p.texts.halvings, mostAdaptFolds)
	}
	for fold := uint64(0); fold < most && int(fold)*posts < wanted*int(count)*9/10; fold++ {
		kept := func(d *document) bool { return !d.role.isPost() || lotOf(d.author)/(math.MaxUint64/count+1) != fold }
		var held [][]uint32
		for _, docs := range authors {
			if kept(&p.docs[docs[0]]) {
				continue
			}
			if docs = slices.DeleteFunc(docs, func(i uint32) bool { return p.texts.of(&p.docs[i]) == nil }); len(docs) > 0 {
				held = append(held, docs)
			}
		}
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

// atOnePoint reports posts that no model could place wrongly, so that their errors say nothing.
func (p *placed) atOnePoint() bool {
	return p.base == nil && !slices.ContainsFunc(p.docs, func(d document) bool { return d.role.isPost() && d.ownSite != p.docs[0].ownSite })
}

// sample is a few of an author's posts, evenly spaced. An anonymous author's are all the same.
func (p *placed) sample(docs []uint32) []uint32 {
	most := postsPerAuthor
	if first := &p.docs[docs[0]]; first.anonymous {
		most = 1
	}
	if len(docs) <= most {
		return docs
	}
	picked := make([]uint32, most)
	for i := range picked {
		picked[i] = docs[i*len(docs)/most]
	}
	return picked
}

// fold makes a model without the held authors that knows only the words they use, and their queries by its recipe.
func (p *placed) fold(held [][]uint32, kept func(*document) bool) (f fit.Fold, err error) {
	wanted := map[string]bool{}
	tokenizer, batch := p.NewPreparer().tokenizer, token.Batch{}
	for _, i := range slices.Concat(held...) {
		tokenizer.Tokenize(&batch, []post.Document{*p.texts.of(&p.docs[i])})
		for k := range batch.Keys {
			wanted[string(batch.Key(k))] = true
		}
	}
	f.Authors = len(held)
	if f.Model, err = p.model(kept, wanted, nil); err != nil {
		return f, err
	}
	gazetteer, err := toponym.Open(f.Model)
	if err != nil {
		return f, err
	}
	b := caseBuilder{model: f.Model}
	if b.Builder, err = query.NewBuilder(f.Model, gazetteer, false); err != nil {
		return f, err
	}
	for n, group := range p.groups(held) {
		points, posts := make([]geo.Point, len(group.docs)), make([]post.Document, len(group.docs))
		for k, i := range group.docs {
			points[k], posts[k] = p.docs[i].point(), *p.texts.of(&p.docs[i])
		}
		home := &p.docs[group.docs[geo.Medoid(points)]]
		b.like = fit.Case{Truth: home.point(), Slot: int(home.ownSite), FitOnly: home.role == borrowed, Seed: home.role == Seed}
		if err := b.addVariants(posts, n, group.oneAuthor); err != nil {
			return f, err
		}
	}
	f.Cases = b.cases
	return f, nil
}

// group is posts to be located together.
type group struct {
	docs      []uint32
	oneAuthor bool
}

// groups lists single posts, and authors' together. Where few authors have several, posts from one cell stand in for an author's.
func (p *placed) groups(held [][]uint32) (groups []group) {
	const singlesPerGroup, usualCell, mostExtra = 50, 32, 7
	var singles []uint32
	for _, docs := range held {
		singles = append(singles, p.sample(docs)...)
		if len(docs) > 1 && !p.docs[docs[0]].anonymous {
			groups = append(groups, group{docs, true})
		}
	}
	if len(groups) < len(singles)/singlesPerGroup {
		byCell := slices.Clone(singles)
		slices.SortStableFunc(byCell, func(a, b uint32) int { return int(p.docs[a].site) - int(p.docs[b].site) })
		for docs := range p.runs(byCell, bySite) {
			// A cell's chance follows its number of posts, as an author's would.
			if hash := mix(uint64(docs[0]), 1); len(docs) > 1 && int(hash%usualCell) < len(docs) {
				groups = append(groups, group{docs: docs[:min(len(docs), 2+int(hash>>8%mostExtra))]})
			}
		}
	}
	for i := range singles {
		groups = append(groups, group{singles[i : i+1], true})
	}
	return groups
}
