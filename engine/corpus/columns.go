package corpus

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// columnIndex finds columns by name, first as written and then loosely.
type columnIndex struct{ exact, loose map[string]int }

// newColumnIndex also knows each column that starts with a wrapper, such as data.text, by the rest of its name.
func newColumnIndex(names []string) columnIndex {
	index := columnIndex{map[string]int{}, map[string]int{}}
	add := func(name string, column int) { index.exact[name], index.loose[loosely(name)] = column, column }
	for column, name := range slices.Backward(names) {
		if wrapper, rest, ok := strings.Cut(name, "."); ok && isAmong(wrapper, flattenedWrappers) && !slices.Contains(names, wrapper) {
			add(rest, column)
		}
	}
	for column, name := range slices.Backward(names) {
		add(name, column)
	}
	return index
}

// loosely drops case, spaces and punctuation.
func loosely(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func (index columnIndex) column(name string) (column int, ok bool) {
	if column, ok = index.exact[name]; ok || name == "_type" || name == "$type" { // a column called type is neither
		return column, ok
	}
	loose := loosely(name)
	column, ok = index.loose[loose]
	return column, ok && loose != ""
}

// find returns the columns that have one of the names, in the order of the names.
func (index columnIndex) find(names []string) (columns []int) {
	for _, name := range names {
		if column, ok := index.column(name); ok && !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
	}
	return columns
}

func (index columnIndex) has(name string) bool {
	_, ok := index.column(name)
	return ok
}

func (index columnIndex) dialect(p *plan) *dialect {
	return p.dialects[slices.IndexFunc(p.dialects, func(d *dialect) bool { return d.fits(index.has) })]
}

func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%.40q", name)
	}
	return strings.Join(quoted, ", ")
}
