package query

import (
	"slices"

	"geokde/engine/internal/token"
	"geokde/engine/internal/toponym"
	"geokde/engine/post"
	"geokde/format"
)

// Builder makes queries on one goroutine, and allocates nothing once its buffers have grown.
type Builder struct {
	OwnHandles bool // look up the author's handle as a word of the text

	recipe    format.Recipe
	model     *format.Model
	tokenizer *token.Tokenizer
	finder    *format.Finder
	homes     *toponym.Reader // nil without a gazetteer

	batch    token.Batch   // the keys of the texts and further features
	words    []format.Word // per key of the batch
	second   secondLookup
	profiles profileCache
	merger   merger
	terms    []Term
	queries  []Query
}

// NewBuilder follows the model's recipe. The gazetteer is nil where the recipe has none.
func NewBuilder(model *format.Model, gazetteer *toponym.Gazetteer, textOnly bool) (*Builder, error) {
	b := &Builder{recipe: model.Settings.Recipe, model: model, finder: model.NewFinder()}
	if textOnly {
		b.recipe.Profile, b.recipe.Features = false, nil
	}
	if gazetteer != nil && b.recipe.Profile {
		b.homes = gazetteer.NewReader()
	}
	var err error
	b.tokenizer, err = token.New(&b.recipe)
	return b, err
}

// Stride is how many of the documents to build and score together: enough
// to overlap their cache misses, and few enough that what was fetched stays near.
func Stride(docs []post.Document) int {
	const strideBytes = 8 << 10
	n := 0
	for bytes := 0; n < len(docs) && bytes < strideBytes; n++ {
		bytes += len(docs[n].Text) + len(docs[n].Location) + 16
	}
	return n
}

// Build returns one query per document, valid until the next call. Call it within the model's Use.
func (b *Builder) Build(docs []post.Document) (_ []Query, err error) {
	b.batch.Reset()
	for i := range docs {
		var ends [token.Fields]int32
		if ends[token.Text] = b.tokenizer.AddText(&b.batch, docs[i].Text); b.OwnHandles {
			ends[token.Text] = b.batch.AddHandle(docs[i].Handle)
		}
		if ends[token.Extra] = ends[token.Text]; len(b.recipe.Features) > 0 {
			ends[token.Extra] = b.batch.AddExtras(docs[i].Features)
		}
		b.batch.Ends = append(b.batch.Ends, ends)
	}
	if b.batch.Pad(); b.recipe.Profile {
		b.profiles.prefetchProfiles(docs)
	}
	if b.words, err = b.finder.Lookup(b.words[:0], b.batch.Bytes, b.batch.Keys); err != nil {
		return nil, err
	}
	b.queries, b.terms = slices.Grow(b.queries[:0], len(docs))[:len(docs)], slices.Grow(b.terms[:0], len(b.words))
	clear(b.queries)
	if b.recipe.Stems {
		if err := b.lookAgain(); err != nil {
			return nil, err
		}
	}
	start := int32(0)
	for i := range b.queries {
		ends, q, first := &b.batch.Ends[i], &b.queries[i], len(b.terms)
		var known int
		b.terms, known = b.merger.merge(b.terms, b.words[start:ends[token.Text]], token.Text)
		if q.Posts, q.Words = 1, len(b.terms)-first; b.recipe.Repeats {
			q.Words, q.Unknown = known, int(ends[token.Text]-start)-known
		}
		if names := b.second.namesOf(i); len(names) > 0 {
			before := len(b.terms)
			b.terms, _ = b.merger.merge(b.terms, names, token.Name)
			q.Words = max(q.Words, len(b.terms)-before)
		}
		if doc := &docs[i]; b.recipe.Profile && len(doc.Location)+len(doc.Lang) > 0 {
			if err := b.addProfile(q, doc, i); err != nil {
				return nil, err
			}
		}
		if ends[token.Extra] > ends[token.Text] {
			b.terms, _ = b.merger.merge(b.terms, b.words[ends[token.Text]:ends[token.Extra]], token.Extra)
		}
		q.Terms, q.Informed, start = b.terms[first:], q.Informed || q.Words > 0, ends[token.Extra]
	}
	return b.queries, nil
}

// Tokens are the keys of the texts in the last call of Build, each with the word that it counted as.
func (b *Builder) Tokens() (*token.Batch, []format.Word) { return &b.batch, b.words }

// locationWords counts the known words of a profile. One may be known in two ways, and is still one word.
func locationWords(model *format.Model, terms []Term, home *toponym.Home) int {
	asText, asLocation := 0, 0
	for _, term := range terms {
		if term.Field == token.LocationWords {
			asText++
		} else if term.Field == token.Location && token.IsLocationWord(model.FirstByte(term.ID)) {
			asLocation++
		}
	}
	if home != nil {
		return max(asText, asLocation, 1)
	}
	return max(asText, asLocation)
}
