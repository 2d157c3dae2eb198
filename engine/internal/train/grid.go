package train

import "geokde/engine/geo"

// gridRows are the grids to choose from: cells from 2° to 0.005°.
var gridRows = []int{90, 180, 360, 720, 900, 1800, 3600, 7200, 9000, 18000, 36000}

// The budget of occupied cells grows quickly with the first authors, and then slowly.
const (
	leastCells                          = 64
	authorsPerEarlyCell, mostEarlyCells = 2, 6500    // about what one core's cache holds the rows of
	authorsPerLateCell, mostLateCells   = 200, 26000 // beyond which finer cells have not helped
	// Where towns have cells, and in a shareable model, a cell is a town's surroundings: a quarter or a tenth of a degree.
	townRows, finestTownRows = 720, 1800
)

// chooseGrid takes the finest grid whose occupied cells stay within the budget.
func (p *placed) chooseGrid(prolific [][]uint32) geo.Grid {
	authors, least := p.authors, 0
	if p.base != nil {
		authors, least = authors+p.base.Settings.Provenance.Authors, p.base.Settings.GridRows
	}
	if p.towns != noTowns {
		least = max(least, townRows)
	}
	rows := p.finestGrid(max(min(authors/authorsPerEarlyCell, mostEarlyCells), min(authors/authorsPerLateCell, mostLateCells), leastCells), prolific).Rows
	if p.Shareable {
		rows = min(rows, finestTownRows)
	}
	return geo.Grid{Rows: max(rows, least)}
}

func (c *Corpus) finestGrid(budget int, prolific [][]uint32) geo.Grid {
	best, occupied := geo.Grid{Rows: gridRows[0]}, 0
	for _, rows := range gridRows {
		grid, cells := geo.Grid{Rows: rows}, map[uint32]bool{}
		strays := c.strays(prolific, grid)
		for i := 0; i < len(c.docs) && len(cells) <= budget; i++ {
			if !strays[i] && c.docs[i].role != listed {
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
		if first := &c.docs[docs[0]]; len(docs) > mostCellsPerAuthor && !first.anonymous && first.role.isPost() {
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
