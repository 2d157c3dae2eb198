package output

import (
	"fmt"
	"strings"
)

type kind uint8

const (
	uniqueText kind = iota
	repeatedText
	decimal
	count
	flag
)

type column struct {
	name string
	kind kind
}

// topKey holds the list of candidates in JSON, where the flat formats have numbered columns.
const topKey = "top"

// columnsOf lists the standard columns, then the candidates', then the kept fields.
func columnsOf(options Options) []column {
	columns := []column{
		{"id", uniqueText}, {"lat", decimal}, {"lon", decimal}, {"confidence", decimal}, {"radius_km", decimal},
		{"words", count}, {"place", repeatedText}, {"country", repeatedText}, {"retweet", flag},
	}
	for rank := 1; rank <= options.Top; rank++ {
		for _, c := range []column{
			{"lat", decimal}, {"lon", decimal}, {"probability", decimal}, {"place", repeatedText}, {"country", repeatedText},
		} {
			columns = append(columns, column{fmt.Sprintf("%s%d_%s", topKey, rank, c.name), c.kind})
		}
	}

	// DuckDB, Spark and GDAL ignore letter case in column names.
	taken := map[string]bool{topKey: options.Top > 0}
	for _, c := range columns {
		taken[c.name] = true
	}
	for _, name := range options.Keep {
		name = strings.ToValidUTF8(name, replacement)
		for taken[strings.ToLower(name)] {
			name = "input_" + name
		}
		taken[strings.ToLower(name)] = true
		columns = append(columns, column{name, uniqueText})
	}
	return columns
}

func (l *Layout) keptColumns() []column {
	return l.columns[len(l.columns)-len(l.options.Keep):]
}
