package corpus

import (
	"bytes"
	"fmt"
	"slices"

	"geokde/engine/post"
)

// layout says which columns of a table fill which roles.
type layout struct {
	*dialect
	bindings []binding // the best column for each role
	fallback []binding // used where the better column has no value
	extras   []binding // are taken as they stand
	nesting  nesting

	roundedAuthor []byte // from a column of ids that is not used for that reason

	simple   bool // each role has one column, and the platform no rules
	textless bool // no column has the text, unless inside an object
}

type binding struct {
	role   role
	column int
	trims  bool // the value is a name, and no one's words
}

// newLayout binds the columns of a table. Where a name does not say enough, it asks for the column's first cells.
func newLayout(p *plan, names []string, firstCells func(column int) [][]byte) (*layout, error) {
	holdsObjects := func(column int) bool { return slices.ContainsFunc(firstCells(column), isObject) }
	index := newColumnIndex(names)
	l := &layout{dialect: index.dialect(p)}
	found := make([][]int, len(p.fields))
	for r, names := range l.names {
		found[r] = index.find(names)
	}
	l.nesting = newNesting(p, index, l.dialect, slices.Concat(found[roleText], found[roleLocation]), holdsObjects)
	has := func(r role) bool {
		return len(found[r]) > 0 || (r != roleLocation || p.fields[r].named) && l.nesting.mayHold(p, r, holdsObjects)
	}
	if err := p.lacking("column", has); err != nil {
		return nil, fmt.Errorf("%w (the columns are %.300s)", err, quoteAll(names))
	}
	found[roleUser] = slices.DeleteFunc(found[roleUser], func(column int) bool {
		example := endsInZeros(firstCells(column))
		if example != nil {
			l.roundedAuthor = example
		}
		return example != nil
	})
	l.textless = !p.NoText && len(found[roleText])+len(found[roleTitle])+len(slices.Concat(found[p.firstPart():]...)) == 0
	for r, columns := range found {
		for i, column := range columns {
			switch bound := (binding{role(r), column, !slices.Contains([]role{roleText, roleLocation, roleOriginal, roleTitle}, role(r))}); {
			case bound.role >= roleCount:
				l.extras = append(l.extras, bound)
			case i == 0:
				l.bindings = append(l.bindings, bound)
			default:
				l.fallback = append(l.fallback, bound)
			}
		}
	}
	l.simple = l.plain && !l.textless && len(l.fallback)+len(l.extras) == 0
	return l, nil
}

// columns yields the number of every column that is read, so that it can be changed.
func (l *layout) columns(yield func(*int) bool) {
	for _, bindings := range [][]binding{l.bindings, l.fallback, l.extras} {
		for i := range bindings {
			if !yield(&bindings[i].column) {
				return
			}
		}
	}
	for _, columns := range [][]pathColumn{l.nesting.parents, l.nesting.leaves} {
		for i := range columns {
			if !yield(&columns[i].column) {
				return
			}
		}
	}
}

// begin prepares for the rows of a batch.
func (l *layout) begin(w *worker, b *batch) {
	clear(w.values)
	if l.roundedAuthor != nil {
		b.noteRoundedAuthor(l.roundedAuthor)
		b.seen[roleUser] = b.plan.mustBeMentioned(roleUser)
	}
	for _, bound := range slices.Concat(l.bindings, l.extras) {
		b.seen[bound.role] = b.plan.mustBeMentioned(bound.role)
	}
}

// add makes a document of a row's cells.
func (l *layout) add(w *worker, b *batch, cells [][]byte, start, end int) {
	for _, parent := range l.nesting.parents {
		if mayBeNested(cells[parent.column]) && l.addNested(w, b, cells, start, end) {
			return
		}
	}
	values, tidy := (*[roleCount][]byte)(w.values), l.simple
	for _, bound := range l.bindings {
		cell := cells[bound.column]
		if values[bound.role] = cell; len(cell) > 0 && (post.MayStartMissing(cell[0]) || cell[len(cell)-1] == ' ') {
			tidy = false
		}
	}
	if user := values[roleUser]; tidy && !mayBeRounded(user) || l.amendRow(b, w.values, cells, start, end) {
		b.add(w.values, len(b.mentions), start, end)
	}
}

// value returns a cell as the value of a role.
func (bound binding) value(b *batch, cells [][]byte) []byte {
	cell := cells[bound.column]
	if bound.trims && len(cell) > 0 && (cell[0] == ' ' || cell[len(cell)-1] == ' ') {
		cell = bytes.TrimSpace(cell)
	}
	if post.Missing(cell) || bound.role == roleUser && !b.isAuthor(cell) {
		return nil
	}
	return cell
}

// amendRow settles the values of a row that cannot be taken as it stands, and reports whether it is a document.
func (l *layout) amendRow(b *batch, values, cells [][]byte, start, end int) bool {
	if !l.plain {
		clear(values)
	}
	for _, bound := range l.bindings {
		values[bound.role] = bound.value(b, cells)
	}
	for _, bound := range l.fallback {
		if value := values[bound.role]; value == nil || bound.role == roleRetweet && isFalse(value) {
			values[bound.role] = bound.value(b, cells)
		}
	}
	for _, bound := range l.extras {
		values[bound.role] = cells[bound.column]
	}
	switch {
	case l.plain && !l.textless:
		return true
	case l.isOtherEvent(values[roleKind], values[roleAction]):
		b.summary.Skipped.Notices++
		return false
	case l.textless && slices.ContainsFunc(l.bindings, func(bound binding) bool { return bound.role == roleLocation }):
		b.note(noteProfiles, nil)
	case l.textless:
		b.reject(start, end, b.plan.noText)
		return false
	}
	l.amend(b, values, true)
	return true
}
