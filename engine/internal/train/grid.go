package train

import "geokde/engine/geo"

// gridRows are the grids to choose from: cells from 2° to 0.005°.
var gridRows = []int{90, 180, 360, 720, 900, 1800, 3600, 7200, 9000, 18000, 36000}

// chooseGrid takes the finest grid whose occupied cells stay within a budget that grows with the authors.
func (c *Corpus) chooseGrid(authors int, prolific [][]uint32) geo.Grid {
	budget := max(min(authors/2, 6500), min(authors/200, 26000), 64)
	if c.Shareable {
		budget = min(budget, max(authors/leastAuthors, 1))
	}
	budget += c.towns / 8
	best, occupied := geo.Grid{Rows: gridRows[0]}, 0
	for _, rows := range gridRows {
		grid, cells := geo.Grid{Rows: rows}, map[uint32]bool{}
		strays := c.strays(prolific, grid)
		for i := 0; i < len(c.docs) && len(cells) <= budget; i++ {
			if !strays[i] {
				cells[grid.Cell(c.docs[i].point())] = true
			}
		}
		if len(cells) > budget {
			break
		}
		if len(cells) > occupied {
			best, occupied = grid, len(cells)
		}
	}
	return best
}

// mostCellsPerAuthor keeps a bot that roams from using up the budget of cells.
const mostCellsPerAuthor = 64

// prolific lists the documents of each author who has enough to be in too many cells.
func (c *Corpus) prolific() (authors [][]uint32) {
	for docs := range c.runs(c.sortedBy(byAuthor), byAuthor) {
		if first := &c.docs[docs[0]]; len(docs) > mostCellsPerAuthor && !first.anonymous && first.role != gazetteer {
			authors = append(authors, docs)
		}
	}
	return authors
}

// strays marks the documents that lie outside their author's first cells.
func (c *Corpus) strays(prolific [][]uint32, grid geo.Grid) []bool {
	strays, cells := make([]bool, len(c.docs)), map[uint32]bool{}
	for _, docs := range prolific {
		clear(cells)
		for _, i := range docs {
			cell := grid.Cell(c.docs[i].point())
			if len(cells) < mostCellsPerAuthor {
				cells[cell] = true
			}
			strays[i] = !cells[cell]
		}
	}
	return strays
}

func (c *Corpus) dropStrays(strays []bool) {
	kept := c.docs[:0]
	for i, doc := range c.docs {
		if !strays[i] {
			kept = append(kept, doc)
		}
	}
	c.docs = kept
}
