package train

import (
	"math"

	"geokde/engine/geo"
	"geokde/kernels"
)

type weightedPoint struct {
	geo.Point
	weight float64
}

// pointsOf lists where some documents of one cell are. The posts of a shareable model count only as
// their mean, and only if they have enough authors. A cell with nothing else has its midpoint.
func (c *Corpus) pointsOf(grid geo.Grid, docs []uint32) []weightedPoint {
	withPosts, midpoint := true, grid.Midpoint(grid.Cell(c.docs[docs[0]].point()))
	if c.Shareable {
		docs, withPosts = c.onePerAuthor(docs)
	}
	var posts, towns []weightedPoint
	for _, i := range docs {
		doc := &c.docs[i]
		p := doc.point()
		if p.Lon == 180 {
			p.Lon = -180 // as its cell has it
		}
		if doc.role == gazetteer {
			towns = append(towns, weightedPoint{p, float64(doc.weight) * float64(doc.weight)}) // by population
		} else if withPosts {
			posts = append(posts, weightedPoint{p, 1})
		}
	}
	if c.Shareable && len(posts) > 0 {
		// A big town outweighs it, or a cell would be named for the suburb that the mean falls in.
		posts = []weightedPoint{{meanOf(posts), math.Sqrt(float64(len(posts)))}}
	}
	if len(posts)+len(towns) == 0 {
		return []weightedPoint{{midpoint, 1}}
	}
	return append(posts, towns...)
}

func meanOf(points []weightedPoint) geo.Point {
	var lat, lon, total float64
	for _, p := range points {
		lat, lon, total = lat+float64(p.Lat*p.weight), lon+float64(p.Lon*p.weight), total+p.weight
	}
	return geo.Point{Lat: lat / total, Lon: lon / total}
}

// centroidOf is the mean of some documents of one cell, as the paper has it.
func (c *Corpus) centroidOf(grid geo.Grid, docs []uint32) geo.Point {
	return meanOf(c.pointsOf(grid, docs))
}

// centreOf is about their geometric median, by Weiszfeld's steps: a city where the mean would lie between two.
func (c *Corpus) centreOf(grid geo.Grid, docs []uint32) geo.Point {
	const steps = 8
	points := c.pointsOf(grid, docs)
	centre, pulls := meanOf(points), make([]weightedPoint, len(points))
	_, narrowing := kernels.SinCos(centre.Lat)
	for range steps {
		for i, p := range points {
			offset := []float64{p.Lat - centre.Lat, (p.Lon - centre.Lon) * narrowing, grid.Degrees() / 100}
			pulls[i] = weightedPoint{p.Point, p.weight / math.Sqrt(kernels.Dot(offset, offset))}
		}
		centre = meanOf(pulls)
	}
	return centre
}
