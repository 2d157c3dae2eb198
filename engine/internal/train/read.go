package train

import (
	"context"
	"slices"

	"geokde/engine/corpus"
	"geokde/engine/internal/pipeline"
	"geokde/engine/post"
)

// Read adds an input's geotagged documents, of which there must be one, and adds to the summary.
func (c *Corpus) Read(ctx context.Context, in pipeline.Input, role Role, total *corpus.Summary) error {
	in.Geotags, in.Links = true, c.remembersHandles()
	before, tokenizing := c.Posts(), pipeline.NewStage(ctx, "tokenize")
	summary, err := pipeline.Read(ctx, in, func() func(context.Context, []post.Document, *Chunk) error {
		preparer := c.NewPreparer()
		return func(_ context.Context, docs []post.Document, chunk *Chunk) error {
			tokenizing.Enter()
			preparer.Prepare(chunk, docs, role)
			return nil
		}
	}, func(chunk *Chunk) error {
		tokenizing.Enter()
		return c.Add(chunk)
	})
	if total.Add(summary); err == nil && c.Posts() == before {
		return pipeline.NoGeotags(summary)
	}
	return err
}

// ReadDevelopment returns the texts and geotags of an input, and adds to the summary.
func ReadDevelopment(ctx context.Context, in pipeline.Input, total *corpus.Summary) (dev []post.Document, err error) {
	in.Geotags = true
	summary, err := pipeline.Read(ctx, in, pipeline.Borrow, func(docs *[]post.Document) error {
		for _, doc := range *docs {
			if doc.Geotagged {
				dev = append(dev, post.Document{Text: slices.Clone(doc.Text), Geotag: doc.Geotag, Geotagged: true})
			}
		}
		return nil
	})
	if total.Add(summary); err == nil && len(dev) == 0 {
		err = pipeline.NoGeotags(summary)
	}
	return dev, err
}

// AddAll adds geotagged documents that are in memory.
func (c *Corpus) AddAll(docs []post.Document, role Role) error {
	const chunkPosts = 4096
	preparer, chunk := c.NewPreparer(), &Chunk{}
	for part := range slices.Chunk(docs, chunkPosts) {
		preparer.Prepare(chunk, part, role)
		if err := c.Add(chunk); err != nil {
			return err
		}
	}
	return nil
}
