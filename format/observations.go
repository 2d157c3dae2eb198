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
	Class  uint8    // the kind of word, as the method numbers them; with the bits of noted and asList clear
	Note   uint32   // what else the method knows of the word
	Sites  []uint32 // ascending; a site is a cell's slot, unless the model has points
	Counts []uint32 // one per site, at least 1

	set      roaring.Bitmap
	iterator roaring.ManyIntIterator
}

// A stored class has two bits of its own: a note follows, and the sites are a list.
const noted, asList = 1 << 6, 1 << 5

// leastBitmap is the number of sites from which they are stored as a bitmap. A list of fewer is half the size.
const leastBitmap = 1024

// AppendTo appends the stored form: the class and any note; then either a list of the gaps between
// sites with their counts, or a roaring bitmap and the position and value of each count other than 1.
func (o *Observations) AppendTo(dst []byte) []byte {
	class := len(dst)
	if dst = append(dst, o.Class); o.Note != 0 {
		dst[class] |= noted
		dst = binary.AppendUvarint(dst, uint64(o.Note))
	}
	if len(o.Sites) < leastBitmap {
		dst[class] |= asList
		return o.appendList(dst)
	}
	o.set.Clear()
	o.set.AddMany(o.Sites)
	o.set.RunOptimize()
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

// appendList writes each gap doubled, plus 1 where a count other than 1 follows.
func (o *Observations) appendList(dst []byte) []byte {
	next := uint32(0)
	for i, site := range o.Sites {
		if gap := 2 * uint64(site-next); o.Counts[i] == 1 {
			dst = binary.AppendUvarint(dst, gap)
		} else {
			dst = binary.AppendUvarint(binary.AppendUvarint(dst, gap+1), uint64(o.Counts[i]))
		}
		next = site + 1
	}
	return dst
}

// decode reads the stored form, whose sites are below siteCount.
func (o *Observations) decode(record []byte, siteCount int) bool {
	if len(record) == 0 {
		return false
	}
	rest := record[1:]
	if o.Class, o.Note = record[0]&^(noted|asList), 0; record[0]&noted != 0 {
		note, n := binary.Uvarint(rest)
		if n <= 0 || note > math.MaxUint32 {
			return false
		}
		o.Note, rest = uint32(note), rest[n:]
	}
	if record[0]&asList != 0 {
		return o.decodeList(rest, siteCount)
	}
	return o.decodeBitmap(rest, siteCount)
}

func (o *Observations) decodeList(list []byte, siteCount int) bool {
	o.Sites, o.Counts = o.Sites[:0], o.Counts[:0]
	for next := uint64(0); len(list) > 0; next++ {
		gap, n := binary.Uvarint(list)
		if next += gap / 2; n <= 0 || next >= uint64(siteCount) {
			return false
		}
		count := uint64(1)
		if list = list[n:]; gap%2 == 1 {
			if count, n = binary.Uvarint(list); count == 0 || count > math.MaxUint32 {
				return false
			}
			list = list[n:]
		}
		o.Sites, o.Counts = append(o.Sites, uint32(next)), append(o.Counts, uint32(count))
	}
	return len(o.Sites) > 0
}

func (o *Observations) decodeBitmap(rest []byte, siteCount int) bool {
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
