package adaptive

import (
	"math"

	"geokde/engine/internal/adaptive/density"
	"geokde/engine/internal/named"
	"geokde/engine/internal/token"
	"geokde/kernels"
)

// tally is the posterior as seen from the answer.
type tally struct {
	near, town, region, country float64      // the share within NearKm, within TownKm, in its region, in its country
	rings                       [rings]int32 // the mass of the likely units, by distance
	total                       int32
}

// overlap is masses times shares out of wholeShare.
type overlap struct{ near, town, region int64 }

func (t *tally) take(d *document, tiles int) {
	*t = tally{total: d.tiles.total}
	likely := d.cells.likelyMass()
	o := t.add(overlap{}, d.tiles.likely, d.relations, d.tile, 1<<16)
	o = t.add(o, d.cells.likely, d.relations[tiles:], -1, d.cellScale(d, likely))
	per := 1 / (wholeShare * float64(t.total))
	t.near, t.town, t.region = float64(o.near)*per, float64(o.town)*per, float64(o.region)*per
	if t.country = float64(d.tiles.inside) / float64(t.total); d.byCountry {
		t.country *= float64(d.cells.inside) / float64(likely)
	}
}

func (p *posterior) likelyMass() (sum int32) {
	for _, unit := range p.likely {
		sum += unit.Weight
	}
	return sum
}

// cellScale turns the masses of a tile's cells into parts of the tile's mass, in 16-bit fixed point.
// The likely cells take all of it: the rest lie no farther off.
func (o *opening) cellScale(d *document, likely int32) int32 {
	return d.tiles.masses[o.tile] << 16 / likely
}

// add puts units other than skip in their rings, and adds to their overlap with the answer.
func (t *tally) add(o overlap, units []kernels.Pick, relations []relation, skip int, scale int32) overlap {
	for _, unit := range units {
		r, mass := relations[unit.Index], unit.Weight*scale>>16
		if int(unit.Index) == skip {
			mass = 0
		}
		t.rings[r.ring%rings] += mass
		o.near, o.town, o.region = o.near+int64(mass)*int64(r.near), o.town+int64(mass)*int64(r.town), o.region+int64(mass)*int64(r.region)
	}
	return o
}

// The features that calibration weighs.
const (
	always = iota
	NearOdds
	firstReach // log distances that hold growing shares of the posterior
	_
	Reach90
	_
	unlisted // the share of the posterior in units that are not likely
	nearListed
	textLength
	postCount
	hasLanguage
	firstNearHinge // max(0, NearOdds − knot)
	_
	_
	_
	CountryOdds
	RegionOdds
	TownOdds
	firstHighHinge // of those three
	_
	_
	unknownShare // of the text's words: a text unlike the training data
	homeSureness
	homeIsTown
	townInProfile
	townInText
	tileWords // how much the answer's tile was trained on
	longText
	noText
	featureCount
)

// Features has a number for each feature: their values, or their coefficients.
type Features [featureCount]float64

var featureNames = [featureCount]string{
	"always", "near_odds", "reach_50", "reach_80", "reach_90", "reach_96", "unlisted", "near_listed", "terms", "posts", "has_language",
	"near_hinge_1", "near_hinge_2", "near_hinge_3", "near_hinge_4", "country_odds", "region_odds", "town_odds",
	"country_hinge", "region_hinge", "town_hinge", "unknown_share", "home_sureness", "home_is_town", "town_in_profile", "town_in_text", "tile_words", "long_text", "no_text",
}

// Relevant returns the features with 0 for those that an output is not fitted on. With all of them, a level would
// lean on the finer ones, and a profile that names only a country would seem unsure of that country.
func (f Features) Relevant(output int) Features {
	if output == OfConfidence || output == OfRadius {
		return f
	}
	if output != OfPlace {
		f[NearOdds], f[TownOdds], f[firstHighHinge+2], f[townInText], f[townInProfile] = 0, 0, 0, 0, 0
	}
	if output == OfCountry {
		f[RegionOdds], f[firstHighHinge+1], f[homeIsTown] = 0, 0, 0
	}
	f[nearListed] = 0
	clear(f[firstReach:unlisted])
	clear(f[firstNearHinge:CountryOdds])
	return f
}

// MarshalJSON names the features.
func (f Features) MarshalJSON() ([]byte, error) { return named.Marshal(featureNames[:], f[:]) }

// UnmarshalJSON takes an absent feature for zero.
func (f *Features) UnmarshalJSON(b []byte) error { return named.Unmarshal(b, featureNames[:], f[:]) }

var (
	reachShares = [...]float64{0.5, 0.8, 0.9, 0.96}
	highKnots   = [...]float64{2, 0, 0} // in log-odds: where most sure answers begin, for country, region and town
)

// logKmPerRing turns rings into the logarithm of kilometres.
const logKmPerRing, firstLogKm = math.Ln2 / 2, -2 * math.Ln2

func logOdds(p float64) float64 {
	const doubt = 0.002
	return kernels.RoughLog((p + doubt) / (1 - p + doubt))
}

func (f *Features) take(t *tally, d *document, named int) {
	f[always], f[NearOdds] = 1, logOdds(t.near)
	ring, within := 0, int32(0)
	for i, share := range reachShares {
		wanted := int32(share * float64(t.total))
		for ; ring < rings && within+t.rings[ring] <= wanted; ring++ {
			within += t.rings[ring]
		}
		reach := float64(ring)
		if ring < rings {
			reach += float64(wanted-within) / float64(t.rings[ring])
		}
		f[firstReach+i] = firstLogKm + float64(reach*logKmPerRing)
	}
	for ; ring < rings; ring++ {
		within += t.rings[ring]
	}
	f[unlisted] = 1 - float64(within)/float64(t.total)
	f[nearListed] = t.near / (1.001 - f[unlisted])
	for i, share := range [...]float64{t.country, t.region, t.town} {
		f[CountryOdds+i] = logOdds(share)
		f[firstHighHinge+i] = max(0, f[CountryOdds+i]-highKnots[i])
	}
	f.takeQuery(d, named)
}

// takeQuery shifts and scales the features to be near 0 for a usual tweet, where few examples leave them no weight.
func (f *Features) takeQuery(d *document, named int) {
	const usualLogWords = 9
	f[textLength], f[longText], f[postCount] = d.logTerms-2, max(0, d.logTerms-density.LogLongText), d.logPosts
	f[hasLanguage], f[tileWords] = float64(min(1, d.Terms[token.Language])), (d.logWords-usualLogWords)/2
	f[noText] = float64(kernels.One(d.Terms[token.Text] == 0))
	f[unknownShare] = float64(d.query.Unknown) / float64(d.query.Unknown+int(d.Terms[token.Text])+1)
	f[townInText], f[townInProfile] = float64(kernels.One(named == namedInText)), float64(kernels.One(named == namedInProfile))
	if f[homeSureness], f[homeIsTown] = 0, 0; d.query.Home != nil {
		f[homeSureness], f[homeIsTown] = float64(d.query.Home.Sure), float64(kernels.One(len(d.query.Home.Towns) > 0))
		f[tileWords] *= 1 - f[homeSureness] // a clear profile needs no training posts
	}
}
