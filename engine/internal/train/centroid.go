package train

import "geokde/engine/geo"

// centroidOf is the mean of some documents of one cell. The posts of a shareable model
// count only if they have enough authors, and a cell with nothing else has its midpoint.
func (c *Corpus) centroidOf(grid geo.Grid, docs []uint32) geo.Point {
	withPosts := true
	if c.Shareable {
		docs, withPosts = c.onePerAuthor(docs)
	}
	var lat, lon, total float64
	for _, i := range docs {
		if doc := &c.docs[i]; withPosts || doc.role == gazetteer {
			p, weight := doc.point(), float64(doc.weight)
			if p.Lon == 180 {
				p.Lon = -180 // as its cell has it
			}
			lat, lon, total = lat+float64(p.Lat*weight), lon+float64(p.Lon*weight), total+weight
		}
	}
	if total == 0 {
		return grid.Midpoint(grid.Cell(c.docs[docs[0]].point()))
	}
	return geo.Point{Lat: lat / total, Lon: lon / total}
}
