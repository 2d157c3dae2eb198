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
	textless bool // no column has the text, unless inside an object
}

type binding struct {
	role   role
	column int
}

// newLayout binds the columns of a table. It asks holdsObjects whether the first rows have objects in a column.
func newLayout(p *plan, names []string, holdsObjects func(column int) bool) (*layout, error) {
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
	l.textless = !p.NoText && len(found[roleText])+len(found[roleTitle])+len(slices.Concat(found[p.firstPart():]...)) == 0
	for r, columns := range found {
		for i, column := range columns {
			switch bound := (binding{role(r), column}); {
			case bound.role >= roleCount:
				l.extras = append(l.extras, bound)
			case i == 0:
				l.bindings = append(l.bindings, bound)
			default:
				l.fallback = append(l.fallback, bound)
			}
		}
	}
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
	values := w.values
	if !l.plain {
		clear(values)
	}
	for _, bound := range l.bindings {
		if values[bound.role] = cells[bound.column]; post.Missing(cells[bound.column]) {
			values[bound.role] = nil
		}
	}
	if user := values[roleUser]; (hasExponent(user) || len(user) > 15) && !b.isAuthor(user) {
		values[roleUser] = nil
	}
	for _, bound := range l.fallback {
		if value, cell := values[bound.role], cells[bound.column]; (value == nil || bound.role == roleRetweet && isFalse(value)) &&
			!post.Missing(cell) && (bound.role != roleUser || b.isAuthor(cell)) {
			values[bound.role] = cell
		}
	}
	for _, bound := range l.extras {
		values[bound.role] = cells[bound.column]
	}
	for _, r := range [...]role{roleID, roleUser, roleLang} {
		if v := values[r]; len(v) > 0 && (v[0] == ' ' || v[len(v)-1] == ' ') {
			values[r] = bytes.TrimSpace(v)
		}
	}
	if (!l.plain || l.textless) && !l.amendRow(b, values, start, end) {
		return
	}
	b.add(values, len(b.mentions), start, end)
}

// amendRow applies the platform's rules, and reports whether the row is a document.
func (l *layout) amendRow(b *batch, values [][]byte, start, end int) bool {
	switch {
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
