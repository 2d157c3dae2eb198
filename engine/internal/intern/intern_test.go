package intern

import (
	"strconv"
	"testing"
)

func TestTableNumbersKeysInOrder(t *testing.T) {
	for name, hash := range map[string]func([]byte) uint32{"spread": Hash, "colliding": func([]byte) uint32 { return 1<<32 - 1 }} {
		var table Table
		keys := [][]byte{{}}
		for i := range 500 {
			keys = append(keys, []byte(strconv.Itoa(i)))
		}
		for i, key := range keys {
			_, found := table.Find(key, hash(key))
			if number, added := table.Add(key, hash(key)); found || !added || int(number) != i {
				t.Fatalf("%s: new key %q: found %v, added %v, number %d", name, key, found, added, number)
			}
		}
		for i, key := range keys {
			number, found := table.Find(key, hash(key))
			again, added := table.Add(key, hash(key))
			if !found || added || int(number) != i || again != number || string(table.Key(number)) != string(key) || table.Len() != len(keys) {
				t.Fatalf("%s: old key %q: found %v, added %v, numbers %d and %d", name, key, found, added, number, again)
			}
		}
	}
}
