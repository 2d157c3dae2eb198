package columnar

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
)

// cell says what a column of the table is made of: one leaf, or several as a JSON list of objects.
type cell struct {
	name   string
	leaves []int
	keys   [][]string // nil if the cell is no list of objects; by leaf, its path in an element of each list around it
}

// cellsOf returns a cell for each leaf, and then one for each list of objects that has wanted keys.
func cellsOf(paths [][]string, wanted func(key string) bool) []cell {
	const cut = "\x00"
	var cells, lists []cell
	cutAtLists := strings.NewReplacer(".list.element", cut, ".list.item", cut)
	for leaf, path := range paths {
		name := cutAtLists.Replace(strings.Join(path, "."))
		cells = append(cells, cell{name: strings.ReplaceAll(name, cut, ""), leaves: []int{leaf}})
		parts := strings.Split(strings.ReplaceAll(name, cut+".", cut), cut)
		keys := slices.DeleteFunc(slices.Clone(parts[1:]), func(key string) bool { return key == "" })
		if len(keys) == 0 || !wanted(keys[len(keys)-1]) {
			continue
		}
		if len(lists) == 0 || lists[len(lists)-1].name != parts[0] {
			lists = append(lists, cell{name: parts[0]})
		}
		list := &lists[len(lists)-1]
		list.leaves, list.keys = append(list.leaves, leaf), append(list.keys, parts[1:])
	}
	return append(cells, lists...)
}

// appendList puts the next row's list together from its leaves. It appends nothing if that has no values.
func appendList(out []byte, keys [][]string, leaves []column) ([]byte, error) {
	var list any
	for i := range leaves {
		indices := make([]int, len(keys[i])) // of the value, in each list around it
		err := leaves[i].eachValue(func(v parquet.Value) {
			if level := v.RepetitionLevel(); level > 0 && level <= len(indices) {
				indices[level-1]++
				clear(indices[level:])
			}
			if !v.IsNull() {
				list = insert(list, keys[i], indices, string(leaves[i].appendValue(nil, v)))
			}
		})
		if err != nil {
			return out, err
		}
	}
	if list == nil {
		return out, nil
	}
	text, err := json.Marshal(list)
	return append(out, text...), err
}

// insert puts a value into a list, at the first of the indices and under the first of the keys, and so on down.
func insert(into any, keys []string, indices []int, value string) any {
	if len(keys) == 0 {
		return value
	}
	list, _ := into.([]any)
	list = append(list, make([]any, max(0, indices[0]+1-len(list)))...)
	element := &list[indices[0]]
	if keys[0] == "" {
		*element = insert(*element, keys[1:], indices[1:], value)
		return list
	}
	object, ok := (*element).(map[string]any)
	if !ok {
		object = map[string]any{}
		*element = object
	}
	object[keys[0]] = insert(object[keys[0]], keys[1:], indices[1:], value)
	return list
}
