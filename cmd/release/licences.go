package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`)

// licences joins the licence files of every module that is linked in, the font's too: most must go with a binary.
func licences(ctx context.Context) (member, error) {
	const modules = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}`
	listed, err := exec.CommandContext(ctx, "go", "list", "-deps", "-f", modules, "./cmd/"+program).Output()
	if err != nil {
		return member{}, fmt.Errorf("listing the dependencies: %w", err)
	}
	text := []byte("The licences of the modules in this program.\n")
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(listed)))) {
		module, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		entries, err := os.ReadDir(folder)
		if err != nil {
			return member{}, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !licenceName.MatchString(entry.Name()) {
				continue
			}
			licence, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return member{}, err
			}
			text = fmt.Appendf(text, "\n== %s: %s\n\n%s", module, entry.Name(), licence)
		}
	}
	return member{"THIRD-PARTY.txt", 0o644, text}, nil
}
