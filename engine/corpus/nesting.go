package corpus

import (
	"bytes"
	"slices"
	"strings"

	"geokde/engine/corpus/internal/pyliteral"
)

// nesting describes a table whose cells may hold objects or lists, as JSON or as Python prints them.
// A row that has any is put together as one object, and read like a record of JSON.
type nesting struct {
	parents []pathColumn // where something that is wanted may lie inside a cell
	leaves  []pathColumn // the other columns that mean anything
}

type pathColumn struct {
	path   string
	column int
}

// newNesting takes the columns of people's own words, which may look like anything, for objects only if the first rows say so.
func newNesting(p *plan, index columnIndex, d *dialect, prose []int, holdsObjects func(column int) bool) (n nesting) {
	leaves, parents := p.paths()
	if d.runs {
		parents, prose = slices.Concat(parents, d.names[roleText]), nil
	}
	for _, path := range parents {
		if column, ok := index.column(path); ok && (!slices.Contains(prose, column) || holdsObjects(column)) {
			n.parents = append(n.parents, pathColumn{path, column})
		}
	}
	for _, path := range leaves {
		if column, ok := index.column(path); ok && n.parents != nil && !slices.Contains(n.parents, pathColumn{path, column}) {
			n.leaves = append(n.leaves, pathColumn{path, column})
		}
	}
	return n
}

// knownPaths returns the paths of all dialects, and those of the objects and lists on the way to them.
func knownPaths(p *plan) (leaves, parents []string) {
	isLeaf, isParent := map[string]bool{}, map[string]bool{}
	addParent := func(path string) {
		if !isParent[path] {
			isParent[path], parents = true, append(parents, path)
		}
	}
	for _, d := range p.dialects {
		for _, paths := range slices.Concat(d.names, d.marks) {
			for _, path := range paths {
				if isLeaf[path] {
					continue
				}
				isLeaf[path], leaves = true, append(leaves, path)
				for i := range path {
					if path[i] == '.' {
						addParent(path[:i])
					}
				}
			}
		}
		for _, path := range d.names[roleMentioned] {
			addParent(path)
		}
	}
	for path := range strings.FieldsSeq(wrappers + " " + v2Lists) {
		addParent(path)
	}
	return append(leaves, "geo.place_id"), parents
}

// mayHold reports whether r may be filled from inside the objects of some column.
func (n *nesting) mayHold(p *plan, r role, holdsObjects func(column int) bool) bool {
	return !p.fields[r].off && slices.ContainsFunc(n.parents, func(parent pathColumn) bool {
		leadsThrough := func(path string) bool { return strings.HasPrefix(path, parent.path+".") }
		return (isAmong(parent.path, wrappers) ||
			slices.ContainsFunc(p.dialects, func(d *dialect) bool { return slices.ContainsFunc(d.names[r], leadsThrough) })) &&
			holdsObjects(parent.column)
	})
}

// mayBeNested passes what ends like an object, a list or a call.
func mayBeNested(cell []byte) bool {
	last := len(cell) - 1
	return last > 1 && (cell[last]|0x20 == '}' || cell[last] == ')')
}

// appendNested appends the object or list in a cell as JSON, and reports whether there is one.
func appendNested(out, cell []byte) ([]byte, bool) {
	// Brackets around words, as in [deleted] or name(s), do not make a list.
	if !mayBeNested(cell) || cell[0] == '(' || !bytes.ContainsAny(cell, `'"=,`) {
		return out, false
	}
	return pyliteral.AppendJSON(out, cell)
}

// isObject reports whether a cell holds an object, or a list of them.
func isObject(cell []byte) bool {
	value, ok := appendNested(nil, cell)
	return ok && bytes.HasPrefix(bytes.TrimPrefix(value, []byte("[")), []byte(`{"`))
}

// addNested reads a row as one object, and reports whether any of its cells was an object or a list.
func (l *layout) addNested(w *worker, b *batch, cells [][]byte, start, end int) bool {
	j := w.jsonParser(b)
	row, anyNested := append(j.copy[:0], '{'), false
	addPlain := func(c pathColumn) {
		if row = append(pyliteral.AppendString(row, []byte(c.path)), ':'); len(cells[c.column]) == 0 {
			row = append(row, "null,"...)
		} else {
			row = append(pyliteral.AppendString(row, cells[c.column]), ',')
		}
	}
	for _, leaf := range l.nesting.leaves {
		addPlain(leaf)
	}
	for _, parent := range l.nesting.parents {
		before, depth := len(row), strings.Count(parent.path, ".")
		for key := range strings.SplitSeq(parent.path, ".") {
			row = append(pyliteral.AppendString(row, []byte(key)), ':', '{')
		}
		var nested bool
		if row, nested = appendNested(row[:len(row)-1], cells[parent.column]); nested {
			row, anyNested = append(append(row, strings.Repeat("}", depth)...), ','), true
		} else {
			row = row[:before]
			addPlain(parent)
		}
	}
	row[len(row)-1] = '}'
	j.copy = row
	before := len(b.docs)
	if !anyNested || !j.readCopy(row, start, end, true) {
		return false
	}
	for _, bound := range l.extras {
		for _, doc := range b.docs[before:] {
			if i := int(bound.role-roleCount) - len(doc.Features); i >= 0 && i < len(doc.Kept) {
				doc.Kept[i] = cells[bound.column]
			}
		}
	}
	return true
}
