package format

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
)

// Observations is where a word was seen: all that its row is made from.
// A value keeps its buffers for reuse, and serves one goroutine.
type Observations struct {
	Class  uint8    // the kind of word, as the method numbers them; without the bit of noted
	Note   uint32   // what else the method knows of the word
	Sites  []uint32 // ascending; a site is a cell's slot, unless the model has points
	Counts []uint32 // one per site, at least 1

	set      roaring.Bitmap
	iterator roaring.ManyIntIterator
}

// noted is the bit of a stored class that says that a note follows.
const noted = 1 << 6

// AppendTo appends the stored form: the class, any note, the sites as a roaring
// bitmap, and the position and value of each count other than 1.
func (o *Observations) AppendTo(dst []byte) []byte {
	o.set.Clear()
	o.set.AddMany(o.Sites)
	o.set.RunOptimize()
	if o.Note == 0 {
		dst = append(dst, o.Class)
	} else {
		dst = binary.AppendUvarint(append(dst, o.Class|noted), uint64(o.Note))
	}
	dst = appendSet(dst, &o.set)
	next := 0
	for i, count := range o.Counts {
		if count != 1 {
			dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(i-next)), uint64(count))
			next = i + 1
		}
	}
	return dst
}

// decode reads the stored form, whose sites are below siteCount.
func (o *Observations) decode(record []byte, siteCount int) bool {
	if len(record) == 0 {
		return false
	}
	rest := record[1:]
	if o.Class, o.Note = record[0]&^noted, 0; record[0]&noted != 0 {
		note, n := binary.Uvarint(rest)
		if n <= 0 || note > math.MaxUint32 {
			return false
		}
		o.Note, rest = uint32(note), rest[n:]
	}
	rest, ok := viewSet(&o.set, rest)
	if !ok || o.set.IsEmpty() || o.set.GetCardinality() > uint64(siteCount) {
		return false
	}
	n := int(o.set.GetCardinality())
	o.Sites, o.Counts = slices.Grow(o.Sites[:0], n)[:n], slices.Grow(o.Counts[:0], n)[:n]
	o.iterator.Initialize(&o.set)
	if o.iterator.NextMany(o.Sites) != n {
		return false
	}
	least := uint32(0)
	for i, site := range o.Sites {
		if site < least || int(site) >= siteCount {
			return false
		}
		o.Counts[i], least = 1, site+1
	}
	for counts := o.Counts; len(rest) > 0; {
		skip, skipBytes := binary.Uvarint(rest)
		if skipBytes <= 0 || skip >= uint64(len(counts)) {
			return false
		}
		count, countBytes := binary.Uvarint(rest[skipBytes:])
		if count == 0 || count > math.MaxUint32 {
			return false
		}
		counts[skip] = uint32(count)
		counts, rest = counts[skip+1:], rest[skipBytes+countBytes:]
	}
	return true
}

// Total is the sum of the counts.
func (o *Observations) Total() (total uint64) {
	for _, count := range o.Counts {
		total += uint64(count)
	}
	return total
}

func appendSet(dst []byte, set *roaring.Bitmap) []byte {
	buffer := bytes.NewBuffer(dst)
	_, _ = set.WriteTo(buffer) // a bytes.Buffer does not fail
	return buffer.Bytes()
}

// viewSet makes set a view of the bitmap that data starts with, and returns what follows it.
func viewSet(set *roaring.Bitmap, data []byte) (rest []byte, ok bool) {
	n, err := set.FromBuffer(data)
	if err != nil || set.Validate() != nil {
		return nil, false
	}
	return data[n:], true
}
