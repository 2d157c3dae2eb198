package columnar

import (
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"geokde/engine/corpus/internal/pyliteral"
)

// cell says what a column of the table is made of: one leaf, or several as a JSON list of objects.
type cell struct {
	name   string
	leaves []int
	keys   []string // of the leaves in each object; nil if the cell is no list of objects
}

// cellsOf returns a cell for each leaf, and then one for each list of objects that has wanted keys.
func cellsOf(paths [][]string, wanted func(key string) bool) []cell {
	name := func(path []string) string {
		return strings.NewReplacer(".list.element", "", ".list.item", "").Replace(strings.Join(path, "."))
	}
	var cells, lists []cell
	for leaf, path := range paths {
		cells = append(cells, cell{name: name(path), leaves: []int{leaf}})
		at := slices.Index(path, "list")
		if at < 1 || at+2 >= len(path) || path[at+2] == "list" || !wanted(name(path[at+2:])) {
			continue
		}
		if len(lists) == 0 || lists[len(lists)-1].name != name(path[:at]) {
			lists = append(lists, cell{name: name(path[:at])})
		}
		list := &lists[len(lists)-1]
		list.leaves, list.keys = append(list.leaves, leaf), append(list.keys, name(path[at+2:]))
	}
	return append(cells, lists...)
}

// objects gathers the elements of one row's list from the leaves that they are spread over.
type objects struct {
	members [][]byte // of each element, as JSON
	text    []byte
}

// appendList appends the next row's list, or nothing if that has no values.
func (o *objects) appendList(out []byte, keys []string, leaves []column) ([]byte, error) {
	count := 0
	for i := range leaves {
		element := -1
		err := leaves[i].eachValue(func(v parquet.Value) {
			if v.RepetitionLevel() > 1 { // of a list within the element, the first value stands for all
				return
			}
			if element++; v.IsNull() {
				return
			}
			for ; count <= element; count++ {
				o.members = slices.Grow(o.members[:count], 1)[:count+1]
				o.members[count] = o.members[count][:0]
			}
			o.text = leaves[i].appendValue(o.text[:0], v)
			member := append(pyliteral.AppendString(o.members[element], []byte(keys[i])), ':')
			o.members[element] = append(pyliteral.AppendString(member, o.text), ',')
		})
		if err != nil {
			return out, err
		}
	}
	opening := "[{"
	for _, members := range o.members[:count] {
		out, opening = append(append(append(out, opening...), members[:max(0, len(members)-1)]...), '}'), ",{"
	}
	if count > 0 {
		out = append(out, ']')
	}
	return out, nil
}
