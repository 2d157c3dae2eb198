package train

import (
	"bytes"
	"slices"

	"geokde/engine/internal/adaptive/fit"
	"geokde/engine/internal/query"
	"geokde/engine/post"
	"geokde/format"
)

// caseBuilder makes held-out cases.
type caseBuilder struct {
	*query.Builder
	model    *format.Model
	like     fit.Case
	cases    []fit.Case
	stranger []byte // the last author's posts
}

func (b *caseBuilder) add(posts []post.Document, natural bool) error {
	queries, err := b.Build(posts)
	var author query.Author
	for i := range queries {
		author.Add(&queries[i])
	}
	c := b.like
	c.Query, _ = author.Query(b.model, nil)
	if natural {
		c.Natural = new(posts[0])
		c.Natural.Geotag = c.Truth
	}
	b.cases = append(b.cases, c)
	return err
}

// addVariants adds the posts, and then the same as other inputs would give them: the language alone, without it, without the profile,
// as one long text, or as short as a tweet. The model has to be calibrated for those too. The number n spreads them.
func (b *caseBuilder) addVariants(posts []post.Document, n int, oneAuthor bool) error {
	const longBytes, leastCut, cuts, leastJoined = 600, 20, 160, 3
	const languageAloneEvery = 10
	err := b.add(posts, len(posts) == 1)
	if n%languageAloneEvery == 0 && len(posts) == 1 && len(posts[0].Lang) > 0 && err == nil {
		err = b.add([]post.Document{{Lang: posts[0].Lang}}, false)
	}
	without := func(clearing func(*post.Document) bool) {
		changed := false
		for i := range posts {
			changed = clearing(&posts[i]) || changed
		}
		if changed && err == nil {
			err = b.add(posts, false)
		}
	}
	lang := func(d *post.Document) (had bool) { had, d.Lang = len(d.Lang) > 0, nil; return had }
	location := func(d *post.Document) (had bool) { had, d.Location = len(d.Location) > 0, nil; return had }
	if first := [...]func(*post.Document) bool{lang, location, nil}[n%3]; first != nil {
		without(first)
	}
	without(func(d *post.Document) bool {
		had := []bool{len(d.Features) > 0, lang(d), location(d)}
		d.Features = nil
		return slices.Contains(had, true)
	})
	var texts [][]byte
	for i := range posts {
		texts = append(texts, posts[i].Text)
	}
	switch {
	case err != nil:
	case len(posts) >= leastJoined && oneAuthor:
		// Prose says less of its author than as many words of tweets do: half of the long texts get a stranger's posts too.
		own := bytes.Join(texts, []byte("\n"))
		long := slices.Concat(own, []byte("\n"), b.stranger[:min(len(b.stranger), n%2*len(own))])
		b.stranger, err = own, b.add([]post.Document{{Text: long}}, false)
	case len(posts) == 1 && len(texts[0]) > longBytes:
		cut := texts[0][:leastCut+n%cuts]
		err = b.add([]post.Document{{Text: cut[:max(bytes.LastIndexByte(cut, ' '), leastCut)]}}, false)
	}
	return err
}
