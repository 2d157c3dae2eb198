package atlas

import (
	"cmp"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Sense is one meaning of a folded name.
type Sense struct {
	// Target numbers the towns, then the areas, the regions and the countries. NoPlace says how common the words are otherwise.
	Target int
	// Weight is the logarithm of the number of people who would write this name with this meaning.
	Weight float32
	Use    Use
	Spaced bool // whether the name has several words
}

// NoPlace is the Target of words that are written with no place in mind.
const NoPlace = 1<<18 - 1

// Use is how a name is used.
type Use uint8

// The uses.
const (
	Usual  Use = iota
	Rare       // a foreign or old name, or a code that few write
	Code       // a postal or ISO code that people do write
	Filler     // with NoPlace: a word such as "near" or "province", which goes with names
)

// The columns of the areas: the districts in their order, and then those without borders, such as the Bay Area.
const (
	AreaMiddle = iota // a town
	AreaRadiusKm
	AreaInRegion // 1 when it lies in the region of its middle
)

// The index keeps 35 bits of each name's hash and not the name, so about one unknown word in 100,000 is taken for a name.
const (
	bucketBits = 16
	printBits  = 19
	weightStep = 1.0 / 3
)

const (
	sensePrint = iota
	senseTarget
	senseWeight
	senseUse
	senseSpaced
)

// Index finds the senses of a name, in place.
type Index struct{ Buckets, Senses *Table }

func hash(key []byte) int64 { return int64(xxhash.Sum64(key) >> (64 - bucketBits - printBits)) }

// Touch reads where Find will, and returns something of it. Touching several keys first lets their cache misses overlap.
func (x Index) Touch(key []byte) int {
	return x.Senses.Int(min(x.Buckets.Int(int(hash(key)>>printBits), 0), x.Senses.Len()-1), sensePrint)
}

// Find returns the rows of a key's senses: NoPlace if it has that, and then the heaviest first.
func (x Index) Find(key []byte) (first, end int) {
	h := hash(key)
	bucket, mark := int(h>>printBits), int(h&(1<<printBits-1))
	first, last := x.Buckets.Int(bucket, 0), x.Buckets.Int(bucket+1, 0)
	for first < last && x.Senses.Int(first, sensePrint) < mark {
		first++
	}
	for end = first; end < last && x.Senses.Int(end, sensePrint) == mark; {
		end++
	}
	return first, end
}

// Sense reads one row.
func (x Index) Sense(row int) Sense {
	return Sense{
		Target: x.Senses.Int(row, senseTarget), Weight: float32(x.Senses.Int(row, senseWeight)) * weightStep,
		Use: Use(x.Senses.Int(row, senseUse)), Spaced: x.Senses.Int(row, senseSpaced) == 1,
	}
}

// EncodeIndex returns the two tables of an Index.
func EncodeIndex(senses map[string][]Sense) (buckets, rows []byte) {
	type row struct {
		Sense
		hash int64
		key  string
	}
	var all []row
	for key, list := range senses {
		for _, s := range list {
			all = append(all, row{s, hash([]byte(key)), key})
		}
	}
	slices.SortFunc(all, func(a, b row) int {
		return cmp.Or(cmp.Compare(a.hash, b.hash), b.Target/NoPlace-a.Target/NoPlace, cmp.Compare(b.Weight, a.Weight),
			a.Target-b.Target, cmp.Compare(a.key, b.key))
	})
	var starts, table TableWriter
	next := 0
	for bucket := range int64(1<<bucketBits + 1) {
		starts.Add(nil, next)
		for ; next < len(all) && all[next].hash>>printBits == bucket; next++ {
			r, spaced := all[next], 0
			if r.Spaced {
				spaced = 1
			}
			weight := min(63, max(0, int(math.Round(float64(r.Weight/weightStep)))))
			table.Add(nil, int(r.hash&(1<<printBits-1)), r.Target, weight, int(r.Use), spaced)
		}
	}
	return starts.Bytes(), table.Bytes()
}
