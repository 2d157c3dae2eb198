package count

import (
	"geokde/engine/geo"
	"geokde/engine/internal/method"
	"geokde/engine/internal/pipeline"
)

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
			area = k.areaAt(e.Point)
		case e.Placed:
			area, spread, sure = k.areaOf(e.Point), b.Worker.Spreads.Of(i), k.partition.sure(e)
		}
		sums := areaSums{atPoint: int64(spread.AtPoint), squares: int64(sure * sure * method.Whole)}
		if area >= 0 && k.partition.named(e, area) {
			sums.named = 1
		}
		if k.activity != nil {
			for _, s := range k.activity.strata[b.FirstAuthor+i] {
				k.add(s, area, sums, spread.Shares)
			}
			continue
		}
		k.add(stratum{k.Every.of(doc), k.matcher != nil && k.matcher.holds(doc.Text)}, area, sums, spread.Shares)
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
		area = k.areaAt(p)
		k.areas[p] = area
	}
	return area
}

func (k *clerk) add(s stratum, area areaID, sums areaSums, shares []method.Share) {
	if k.sheet == nil || s != k.last {
		k.last, k.sheet = s, k.own.sheet(s)
	}
	k.sheet.documents++
	k.sheet.addShares(shares)
	k.sheet.addArea(area, sums)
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
