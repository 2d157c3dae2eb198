package toponym

import (
	"cmp"
	"math"
	"sync/atomic"

	"geokde/engine/internal/token"
	"geokde/engine/places"
	"geokde/engine/places/profile"
	"geokde/format"
	"geokde/kernels"
)

// Home is where a profile says that its author lives. Profiles that say the same share one.
type Home struct {
	Sure    float32 // the probability that it names a real place
	Whole   bool    // the places account for all of its words
	OneTown bool    // it surely means the first of Towns
	Towns   []*Town // those among its meanings, likeliest first

	Row atomic.Pointer[[]byte] // for the method to keep what it makes of the observations

	reading
	gazetteer *Gazetteer
}

// reading is a profile's meanings, rounded so that many profiles have the same.
type reading struct {
	meanings [mostMeanings]Meaning
	count    int
	note     Note
	whole    bool
}

const (
	mostMeanings = 4
	mostHomes    = 1 << 17 // kept at a time, at about a kilobyte each
	leastSure    = 0.02
)

// Reader reads profiles on one goroutine.
type Reader struct {
	gazetteer *Gazetteer
	profiles  profile.Reader
	meanings  []Meaning
}

// NewReader returns a reader.
func (g *Gazetteer) NewReader() *Reader { return &Reader{gazetteer: g} }

// Read is nil where the location names no place that the model has.
func (r *Reader) Read(location []byte) *Home {
	const shareSteps, wholeFrom = 5, 0.99
	read := r.profiles.Read(location)
	if len(read.Places) == 0 {
		return nil
	}
	var inside float64
	r.meanings, inside = r.gazetteer.Favour(append(r.meanings[:0], read.Places...))
	sure := float64(read.Sure) * inside
	if sure < leastSure || len(r.meanings) == 0 {
		return nil
	}
	key := reading{note: NewNote(sure, read.Qualified).coarse(), whole: read.Explained >= wholeFrom}
	key.count = copy(key.meanings[:], r.meanings)
	for i := range key.count {
		root := float32(math.Round(shareSteps*math.Sqrt(float64(key.meanings[i].Share)))) / shareSteps
		key.meanings[i].Share, key.meanings[i].Alternative = root*root, false
	}
	return r.gazetteer.homeOf(&key)
}

func (g *Gazetteer) homeOf(key *reading) *Home {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	home, known := g.homes[*key]
	if !known {
		if len(g.homes) == mostHomes {
			clear(g.homes)
		}
		home = g.newHome(key)
		g.homes[*key] = home
	}
	return home
}

func (g *Gazetteer) newHome(key *reading) *Home {
	home := &Home{Sure: float32(key.note.Sure()), Whole: key.whole, reading: *key, gazetteer: g}
	hasCell := false
	for _, m := range key.meanings[:key.count] {
		if m.Level == profile.Town && m.Town != places.NoTown {
			m.RadiusKm = 0
			g.EachCell(&m, func(slot uint32, _ float64) {
				home.Towns, hasCell = append(home.Towns, newTown(m.Town, slot, g.cells)), true
			})
		} else if hasCell = hasCell || m.Level == profile.Country || m.Level == profile.Region; !hasCell {
			g.EachCell(&m, func(uint32, float64) { hasCell = true })
		}
	}
	if !hasCell {
		return nil
	}
	const sure = 0.6
	first := &key.meanings[0]
	home.OneTown = len(home.Towns) > 0 && first.Level == profile.Town && home.Towns[0].Point == first.Town.Point() && min(home.Sure, first.Share) >= sure
	return home
}

// Observations are those of a word that is used where the profile says. They are made anew at each call.
func (h *Home) Observations() *format.Observations {
	const total = 1 << 24 // above any number of cells, so that some count is left
	o := &format.Observations{Class: uint8(token.HomeTown + Rank(h.meanings[0].Level)), Note: uint32(h.note)}
	h.gazetteer.Observe(o, h.meanings[:h.count], total)
	return o
}

// Rank counts from the class of a town's name to that of a level's.
func Rank(level profile.Level) token.Class {
	switch level {
	case profile.Town:
		return 0
	case profile.Country:
		return 2
	default:
		return 1
	}
}

// Prefetch starts loading what scoring reads first.
func (h *Home) Prefetch() { kernels.PrefetchOne(h) }

// Likeliest is the first meaning.
func (h *Home) Likeliest() Meaning { return h.meanings[0] }

// MayBeIn reports whether any meaning lies in a country.
func (h *Home) MayBeIn(country string) bool {
	for i := range h.count {
		if h.meanings[i].Country == country {
			return true
		}
	}
	return false
}

// Surer picks one of an author's two profiles, whichever comes first. Either may be nil.
func Surer(a, b *Home) *Home {
	if a == nil || b == nil || a == b {
		return cmp.Or(a, b)
	}
	order := cmp.Or(cmp.Compare(a.Sure, b.Sure), cmp.Compare(Rank(b.meanings[0].Level), Rank(a.meanings[0].Level)), cmp.Compare(a.note, b.note))
	for i := 0; i < mostMeanings && order == 0; i++ {
		x, y := &a.meanings[i], &b.meanings[i]
		order = cmp.Or(cmp.Compare(x.Share, y.Share), cmp.Compare(x.Country, y.Country), cmp.Compare(x.Region, y.Region),
			cmp.Compare(x.Point.Lat, y.Point.Lat), cmp.Compare(x.Point.Lon, y.Point.Lon), cmp.Compare(x.RadiusKm, y.RadiusKm))
	}
	if order < 0 {
		return b
	}
	return a
}
