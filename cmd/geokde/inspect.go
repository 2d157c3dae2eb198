package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"geokde/engine"
)

func init() { commands = append(commands, newInspectCommand) }

func newInspectCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "inspect [MODEL]",
		Short: "Show a model's settings, sizes and provenance",
		Long:  "Show a model's settings, sizes and provenance, and whether it is fit to share. With no MODEL, the starter model.",
		Example: `  geokde inspect
  geokde inspect my.geokde --json`,
		Args: modelArgument(0),
		RunE: func(_ *cobra.Command, args []string) error {
			return useModelArgument(args, func(m *engine.Model, name string) error {
				info, err := m.Info()
				if err != nil {
					return err
				}
				if asJSON {
					return a.stdout.printJSON(info)
				}
				printInfo(a.stdout, name, &info)
				return nil
			})
		},
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func printInfo(out *results, name string, info *engine.Info) {
	t := settingsOf(info)
	t.row("Tokenizer\t%s", info.Tokenizer)
	t.row("Kernels\t%s", info.Kernels)
	if info.Note != "" {
		t.row("Note\t%s", strings.NewReplacer("\t", " ", "\r", "", "\n", "\n\t").Replace(info.Note))
	}
	var sections table
	for _, section := range info.Sections {
		sections.row("  %s\t%s", section.Name, size(int64(section.Bytes)))
	}
	out.printf("%s: %s, format version %d\n\n%s\nSections:\n%s", name, size(info.Bytes), info.FormatVersion, t, &sections)
}

// settingsOf lists what training chose, and what it had.
func settingsOf(info *engine.Info) *table {
	var t table
	t.row("Method\t%s", info.Method)
	t.row("Grid\t%.4g°, %s", info.Grid, count(info.Cells, "cell"))
	if p := info.Paper; p != nil {
		t.row("Parameters\tσ %g°, α %g, β %g, h %d, %s", p.Sigma, p.Alpha, p.Beta, p.Threshold, count(p.Stopwords, "stopword"))
	}
	if c := info.Adaptive; c != nil {
		var coarse, fine []string
		for _, b := range c.Tile {
			coarse = append(coarse, bandwidth(b))
		}
		for _, b := range c.Cell {
			fine = append(fine, bandwidth(b))
		}
		t.row("Tile bandwidths\t%s", strings.Join(coarse, ", "))
		t.row("Cell bandwidths\t%s", strings.Join(fine, ", "))
		if c.Calibrated {
			t.row("Confidence\tof being within %g km", c.NearKm)
		} else {
			t.row("Confidence\tnone: there were too few authors to tell one")
		}
	}
	reads := []string{"text"}
	if info.Profile {
		reads = append(reads, "profile location", "language")
	}
	t.row("Reads\t%s", strings.Join(append(reads, info.Features...), ", "))
	learned := count(info.Words, "word")
	if info.Documents > 0 { // a model of geoloc does not say
		learned += " from " + count(info.Documents, "document")
	}
	if info.Authors > 0 {
		learned += " by " + count(info.Authors, "author")
	}
	if info.Gazetteer {
		learned += ", and GeoNames"
	}
	t.row("Learned\t%s", learned)
	if info.Shareable {
		t.row("Shareable\tyes: it holds only aggregate figures")
	} else {
		t.row("Shareable\tno: it may hold single authors' words and places; train with --shareable to publish")
	}
	return &t
}

func bandwidth(b engine.Bandwidth) string {
	if b.ByAffinity {
		return fmt.Sprintf("shared vocabulary (%.0f%%)", 100*b.Share)
	}
	if b.ByBorder {
		return fmt.Sprintf("within borders (%.0f%%)", 100*b.Share)
	}
	if b.Km < 10 {
		return fmt.Sprintf("%.2g km (%.0f%%)", b.Km, 100*b.Share)
	}
	return fmt.Sprintf("%.0f km (%.0f%%)", b.Km, 100*b.Share)
}
