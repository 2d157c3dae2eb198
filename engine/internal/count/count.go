// Package count sums the probabilities of located documents by area and period, and makes a table or a map of them.
package count

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"geokde/engine/corpus"
	"geokde/engine/geo"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/method"
	"geokde/engine/internal/option"
	"geokde/engine/internal/pipeline"
)

// Options say what to count. The zero value is all posts, by country.
type Options struct {
	By    string   // country, region, district, place, or the path of a GeoJSON file
	Every Every    // with Input.ByUser, an author counts once in each period in which they post
	Word  []string // also count the documents that hold any of these words or phrases
}

// Counter is one count on its way.
type Counter struct {
	Options
	locator   *locate.Locator
	partition *partition
	within    func(geo.Point) bool
	units     int
	activity  *activity // nil unless authors are counted by period or word

	mutex    sync.Mutex
	ledger   ledger
	clerks   []*clerk
	spreader method.Spreader // the search that answered: a fit to the input makes another

	heard map[areaID]*voices
}

// New checks the options. The locator's Within limits the areas, and not the answers: what lies outside is counted as Elsewhere.
func New(l *locate.Locator, o Options) (c *Counter, err error) {
	if err := cmp.Or(o.Every.check(), checkModel(&l.Traits)); err != nil {
		return nil, err
	}
	c = &Counter{Options: o, ledger: ledger{}, heard: map[areaID]*voices{}, within: l.Within}
	asked := l.Options
	asked.Spread, asked.Within, asked.Top, asked.MinConfidence = true, nil, 0, 0
	if c.locator, err = l.NewLocator(asked); err != nil {
		return nil, err
	}
	c.spreader = c.locator.Search.(method.Spreader)
	c.units = c.spreader.Units()
	if _, err := c.newMatcher(); err != nil {
		return nil, err
	}
	if c.partition, err = newPartition(o.By); err != nil {
		return nil, err
	}
	if c.within != nil {
		c.partition.limit(c.within)
	}
	return c, nil
}

func checkModel(t *method.Traits) error {
	const needs = "counting sums the probabilities of countries, regions and towns, and "
	switch {
	case t.Levelled:
		return nil
	case t.Calibrated:
		return errors.New(needs + "a model of format version 1 has none: train it again with this release")
	case t.Sparse:
		return errors.New(needs + "this model had too few authors to tell them: train on more, or add them to the starter with geokde adapt")
	}
	return errors.New(needs + "a paper model has none: train an adaptive model")
}

// newMatcher returns nil where there are no words.
func (c *Counter) newMatcher() (*matcher, error) {
	if len(c.Word) == 0 {
		return nil, nil
	}
	return newMatcher(&c.locator.File.Settings.Recipe, c.Word)
}

// Read counts an input.
func (c *Counter) Read(ctx context.Context, in pipeline.Input) (corpus.Summary, error) {
	if in.Raw || len(in.Keep) > 0 {
		return corpus.Summary{}, option.Errorf("a count has no rows of posts for {Keep} or {Raw}: leave them out")
	}
	if in.Times = in.Times || c.Every != ""; in.ByUser && (c.Every != "" || len(c.Word) > 0) {
		matcher, _ := c.newMatcher() // New has checked the words
		c.activity = &activity{every: c.Every, matcher: matcher}
		pipeline.WatchPool(&in, c.activity.add)
	}
	counting := pipeline.NewStage(ctx, "count")
	return pipeline.Run(ctx, c.locator, in, func() pipeline.Finish[[]voice] {
		clerk := c.newClerk(!in.ByUser)
		return func(b *pipeline.Batch[[]voice]) {
			counting.Enter()
			clerk.enter(b)
		}
	}, func(b *pipeline.Batch[[]voice]) error {
		for _, v := range b.Made {
			if c.heard[v.area] == nil {
				c.heard[v.area] = new(voices)
			}
			user := b.Docs[v.doc].User
			c.heard[v.area].add(user, xxhash.Sum64(user), int64(v.mass))
		}
		return nil
	})
}

// voice is a post's mass in the area of its point.
type voice struct {
	doc, mass int32
	area      areaID
}

// clerk keeps one goroutine's ledger.
type clerk struct {
	*Counter
	own     ledger
	matcher *matcher
	listens bool                 // for loud accounts
	areas   map[geo.Point]areaID // of the model's points, which are few
	search  method.Search
	last    stratum
	sheet   *sheet // of last
}

func (c *Counter) newClerk(listens bool) *clerk {
	k := &clerk{Counter: c, own: ledger{}, listens: listens, areas: map[geo.Point]areaID{}}
	k.matcher, _ = c.newMatcher() // New has checked the words
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.clerks = append(c.clerks, k)
	return k
}

func (k *clerk) enter(b *pipeline.Batch[[]voice]) {
	b.Made, k.search = b.Made[:0], b.Worker.Search
	for i := range b.Docs {
		doc, e, spread, area := &b.Docs[i], &b.Estimates[i], method.Spread{AtPoint: method.Whole}, unknown
		sure := 1.0
		switch {
		case e.FromGeotag:
			area = k.partition.at(e.Point)
		case e.Placed:
			area, spread, sure = k.areaOf(e.Point), b.Worker.Spreads.Of(i), k.partition.sure(e)
		}
		sums := [areaSums]int64{atPoint: int64(spread.AtPoint), squares: int64(sure * sure * method.Whole)}
		if area >= 0 && k.partition.named(e) {
			sums[named] = 1
		}
		if k.activity != nil {
			for _, s := range k.activity.strata[b.FirstAuthor+i] {
				k.add(s, area, &sums, spread.Shares)
			}
			continue
		}
		k.add(stratum{k.Every.of(doc), k.matcher != nil && k.matcher.holds(doc.Text)}, area, &sums, spread.Shares)
		if k.listens && area >= 0 && len(doc.User) > 0 {
			b.Made = append(b.Made, voice{int32(i), int32(sure * method.Whole), area})
		}
	}
	// Else the memory would be the periods times the workers.
	const mostSheets = 128
	if len(k.own) > mostSheets {
		k.handIn()
	}
}

func (k *clerk) areaOf(p geo.Point) areaID {
	area, known := k.areas[p]
	if !known {
		area = k.partition.at(p)
		k.areas[p] = area
	}
	return area
}

func (k *clerk) add(s stratum, area areaID, sums *[areaSums]int64, shares []method.Share) {
	if k.sheet == nil || s != k.last {
		k.last, k.sheet = s, k.own.sheet(s)
	}
	k.sheet.addShares(shares)
	for i, sum := range sums {
		k.sheet.add(k.units+int(area-unknown)*areaSums+i, sum)
	}
}

func (k *clerk) handIn() {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.search != nil {
		k.spreader = k.search.(method.Spreader)
	}
	k.ledger.take(k.own)
	k.sheet = nil
}

// Counts returns the result of what was read.
func (c *Counter) Counts(ctx context.Context, byUser bool) (*Counts, error) {
	for _, k := range c.clerks {
		k.handIn()
	}
	periods := c.ledger.periods()
	if c.Every != "" && slices.Equal(periods, []period{undated}) {
		return nil, errors.New("no post has a time, so there are no periods: name the column with --time-field")
	}
	counts := &Counts{options: c.Options, partition: c.partition, within: c.within, byUser: byUser}
	totals := map[areaID]float64{}
	err := c.locator.File.Use(func() error {
		s := c.newSettler()
		for _, p := range periods {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			for _, row := range s.rows(p) {
				counts.Total += row.Expected
				if totals[row.id] += row.Expected; row.Expected >= leastExpected || row.Named > 0 {
					counts.Rows = append(counts.Rows, row)
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	counts.Unknown, counts.Elsewhere, counts.Accounts = totals[unknown], totals[elsewhere], loudAccounts(c.heard, totals, c.partition)
	return counts, nil
}
