package locate

import (
	"context"

	"geokde/engine/geo"
	"geokde/engine/internal/intern"
	"geokde/engine/internal/mentions"
	"geokde/engine/internal/method"
	"geokde/engine/internal/query"
)

type relaying interface{ NewRelay() method.Relay }

// FollowsMentions reports whether the model can pass beliefs from one author to another.
func (l *Locator) FollowsMentions() bool {
	_, can := l.Search.(relaying)
	return can && l.Calibrated
}

// Link makes the graph of a pool that has all its posts, for the workers of one locator. It returns how many authors have a link.
func (p *Pool) Link(ctx context.Context, l *Locator, workers int) (linked int, err error) {
	p.seen = intern.Hashes{}
	if p.graph, err = p.record.Graph(ctx, workers); err != nil {
		return 0, err
	}
	return p.graph.Linked, l.File.Use(func() error {
		p.relay = l.Search.(relaying).NewRelay()
		return nil
	})
}

// EndRound lets the round's beliefs be heard. No worker may be in Believe.
func (p *Pool) EndRound(l *Locator, round int) error {
	return l.File.Use(func() error {
		if p.graph.EndRound(); round == 0 {
			p.graph.Audit(p.relay)
		}
		return nil
	})
}

// Believe renews the beliefs of a job's authors: from their own posts in round 0, and after that also from what they hear.
func (w *Worker) Believe(p *Pool, round, job int) error {
	return w.File.Use(func() error {
		var asked [mentions.JobAuthors]struct {
			author int
			source uint32
		}
		listener := p.graph.NewListener(p.relay)
		w.queries, w.terms, w.heard = w.queries[:0], w.terms[:0], w.heard[:0]
		for author := job * mentions.JobAuthors; author < min((job+1)*mentions.JobAuthors, p.Len()); author++ {
			if !p.graph.Needs(round, author) {
				continue
			}
			if point, tagged := p.geotag(author); tagged && w.UseGeotags {
				if slot, found := p.relay.SlotNear(point); found && round == 0 {
					listener.Believe(round, author, &method.Answer{Slot: slot, Confidence: 1}, 0)
				}
				continue
			}
			start, source := len(w.heard), uint32(0)
			if round > 0 {
				if w.heard, source = listener.Hear(w.heard, author); len(w.heard) == start {
					continue
				}
			}
			if q := w.authorQuery(p, author, start); q.Informed {
				asked[len(w.queries)].author, asked[len(w.queries)].source = author, source
				w.queries = append(w.queries, q)
			}
		}
		answers, err := w.Answers(w.queries)
		for i := 0; i < len(answers) && err == nil; i++ {
			listener.Believe(round, asked[i].author, &answers[i], asked[i].source)
		}
		return err
	})
}

// authorQuery is an author's posts, and the worker's heard rows from start on.
func (w *Worker) authorQuery(p *Pool, author, start int) (q query.Query) {
	q, w.terms = p.authors[author].Query(w.File, w.terms)
	q.Heard, q.Informed = w.heard[start:], q.Informed || len(w.heard) > start
	return q
}

// geotag is, of an author's geotags, the one nearest the rest.
func (p *Pool) geotag(author int) (_ geo.Point, tagged bool) {
	if author >= len(p.points) || len(p.points[author]) == 0 {
		return geo.Point{}, false
	}
	return p.points[author][geo.Medoid(p.points[author])], true
}
