package intern

import "testing"

func TestHashesKeepTheirNumbers(t *testing.T) {
	var table Hashes
	for pass := range 2 {
		for i := range uint64(1000) {
			hash := i/10<<32 | i%10 // many agree in one half
			table.Expect([]uint64{hash})
			if number, added := table.Add(hash); uint64(number) != i || added != (pass == 0) {
				t.Fatalf("pass %d: hash %d has the number %d, added %v", pass, i, number, added)
			}
		}
	}
}
