package main

import (
	"fmt"
	"os"
	"strings"

	"geokde/format/atomicfile"
)

const closing = "<!-- end of table -->"

func opening(part string) string { return "<!-- table: " + part + " -->" }

// update puts a part's table into each page that has its markers.
func update(pages []string, part, table string) error {
	for _, path := range pages {
		page, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		before, rest, found := strings.Cut(string(page), opening(part))
		if !found {
			continue
		}
		old, after, closed := strings.Cut(rest, closing)
		if !closed || strings.Contains(old, "<!--") {
			return fmt.Errorf("%s: %s is not followed by %s", path, opening(part), closing)
		}
		err = atomicfile.Write(path, func(file *os.File) error {
			_, err := fmt.Fprintf(file, "%s%s\n\n%s\n%s%s", before, opening(part), table, closing, after)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
