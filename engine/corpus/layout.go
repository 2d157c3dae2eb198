package corpus

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"geokde/engine/corpus/internal/geotag"
	"geokde/engine/corpus/internal/jsonscan"
)

// columnIndex finds columns by name, first as written and then loosely.
type columnIndex struct{ exact, loose map[string]int }

func newColumnIndex(names []string) columnIndex {
	index := columnIndex{map[string]int{}, map[string]int{}}
	for column, name := range slices.Backward(names) {
		index.exact[name], index.loose[loosely(name)] = column, column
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

// find returns the columns that have one of the names, in the order of the names.
func (index columnIndex) find(names []string) (columns []int) {
	for _, name := range names {
		column, ok := index.exact[name]
		if loose := loosely(name); !ok && loose != "" {
			column, ok = index.loose[loose]
		}
		if ok && !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
	}
	return columns
}

func (index columnIndex) has(names ...string) bool { return len(index.find(names)) == len(names) }

// layout says which columns of a table fill which roles.
type layout struct {
	bindings []binding // the best column for each role
	fallback []binding // used where the better column is empty
	twarc    bool      // twarc-csv escapes its text
}

type binding struct {
	role   role
	column int
}

func newLayout(p *plan, names []string) (*layout, error) {
	index := newColumnIndex(names)
	l := &layout{twarc: index.has("author_id", "conversation_id", "author.username")}
	found := make([][]int, len(p.fields))
	for r, f := range p.fields {
		found[r] = index.find(f.names)
	}
	if index.has("user_rt_id", "near", "place") && p.fields[roleLatLon].names != nil {
		found[roleLatLon] = index.find([]string{"place"}) // in twint, geo is the search's centre
	}
	if index.has("tweet_id", "name") && len(found[roleUser]) == 0 && !p.fields[roleUser].named {
		found[roleUser] = index.find([]string{"name"})
	}
	if err := p.lacking("column", func(r role) bool { return len(found[r]) > 0 }); err != nil {
		return nil, fmt.Errorf("%w (the columns are %.300s)", err, quoteAll(names))
	}
	for r, columns := range found {
		for i, column := range columns {
			if i == 0 {
				l.bindings = append(l.bindings, binding{role(r), column})
			} else {
				l.fallback = append(l.fallback, binding{role(r), column})
			}
		}
	}
	return l, nil
}

func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%.40q", name)
	}
	return strings.Join(quoted, ", ")
}

// begin prepares for the rows of a batch.
func (l *layout) begin(w *worker, b *batch) {
	clear(w.values)
	for _, bound := range l.bindings {
		b.seen[bound.role] = b.plan.mustBeMentioned(bound.role)
	}
}

// add makes a document of a row's cells.
func (l *layout) add(w *worker, b *batch, cells [][]byte, start, end int) {
	values := w.values
	for _, bound := range l.bindings {
		values[bound.role] = cells[bound.column]
	}
	for _, bound := range l.fallback {
		value := values[bound.role]
		if geotag.Missing(value) && len(cells[bound.column]) > 0 || bound.role == roleRetweet && !isSet(value) {
			values[bound.role] = cells[bound.column]
		}
	}
	for _, r := range [...]role{roleID, roleUser, roleLang} {
		if v := values[r]; len(v) > 0 && (v[0] == ' ' || v[len(v)-1] == ' ') {
			values[r] = bytes.TrimSpace(v)
		}
	}
	if len(values[roleOriginal]) > 0 && geotag.Missing(values[roleOriginal]) {
		values[roleOriginal] = nil
	}
	if l.twarc {
		values[roleText], values[roleLocation] = b.unescapeTwarc(values[roleText]), b.unescapeTwarc(values[roleLocation])
	}
	b.add(values, start, end)
}

// unescapeTwarc undoes what twarc-csv does to text: early versions wrote it as a JSON
// string, which is all ASCII, and later ones write a line break as \n.
func (b *batch) unescapeTwarc(text []byte) []byte {
	start := len(b.arena)
	if last := len(text) - 1; last > 0 && text[0] == '"' && text[last] == '"' &&
		bytes.Count(text, []byte(`"`)) == 2+bytes.Count(text[:last], []byte(`\"`)) {
		b.arena = jsonscan.AppendUnescaped(b.arena, text[1:last])
		return b.since(start)
	}
	for {
		line, rest, more := bytes.Cut(text, []byte(`\n`))
		if b.arena = append(b.arena, line...); !more {
			return b.since(start)
		}
		b.arena, text = append(b.arena, '\n'), rest
	}
}
