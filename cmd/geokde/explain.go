package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"geokde/engine"
	"geokde/engine/places/profile"
)

func init() { commands = append(commands, newExplainCommand) }

type explainFlags struct {
	model     modelFlags
	post      postFlags
	json      bool
	runnersUp int

	place, against string
	typical        engine.TypicalOptions
}

func newExplainCommand(a *app) *cobra.Command {
	var f explainFlags
	cmd := &cobra.Command{
		Use:   "explain TEXT | --place PLACE | --within REGION",
		Short: "Show which words point where",
		Long: `With a text, show its estimate, the runners-up, and how far each word pushed towards the estimate.
A TEXT of - is read from standard input.

With --place, or --within and no text, list the words that are most typical of that area.`,
		Example: `  geokde explain "lmao no mames"
  geokde explain "good morning" --location "Leeds" --json
  geokde explain --place "Buenos Aires" --radius-km 100
  geokde explain --place Monterrey --against MX --no-place-names --no-symbols
  geokde explain --within IE`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && (f.place != "" || f.model.within != "") {
				if err := refuseFlags(cmd, "with a text", "location", "lang", "feature", "runners-up"); err != nil {
					return err
				}
				return f.listTypical(cmd.Context(), a)
			}
			if len(args) > 0 && f.place != "" {
				return usageError("give a text or --place, not both; put quotes around a name of several words")
			}
			if err := refuseFlags(cmd, "with --place, or --within and no text", "radius-km", "against", "words", "handles", "profiles", "no-place-names", "no-symbols"); err != nil {
				return err
			}
			if len(args) == 0 && isTerminal(a.stdin) {
				return usageError("give a text to explain, or --place")
			}
			if len(args) == 0 {
				args = []string{"-"}
			}
			return f.explainText(a, strings.Join(args, " "))
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.json, "json", false, "print JSON")
	f.post.add(cmd)
	flags.IntVar(&f.runnersUp, "runners-up", 4, "list up to `N` other places")
	pathFlag(cmd, &f.place, "place", "", "list the words typical of a `PLACE`: a town (\"Lyon\", \"Paris, TX\") or lat,lon")
	flags.Var(positive(&f.typical.RadiusKm), "radius-km", "how far around --place (default: to suit the model)")
	pathFlag(cmd, &f.against, "against", "", "compare with the rest of this `REGION` (default: with everywhere else)")
	flags.Var(positive(&f.typical.Words), "words", "how many typical words to list (default 30)")
	flags.BoolVar(&f.typical.Handles, "handles", false, "list @handles too")
	flags.BoolVar(&f.typical.Profiles, "profiles", false, "list profile locations, languages and further features too")
	flags.BoolVar(&f.typical.NoPlaceNames, "no-place-names", false, "leave out the names of the area's towns, regions and countries")
	flags.BoolVar(&f.typical.NoSymbols, "no-symbols", false, "leave out emoji, signs and numbers")
	f.model.add(cmd)
	return cmd
}

// refuseFlags blames the first of the named flags that was given.
func refuseFlags(cmd *cobra.Command, belongs string, names ...string) error {
	for _, name := range names {
		if cmd.Flags().Changed(name) {
			return usageError("--%s works only %s: leave it out", name, belongs)
		}
	}
	return nil
}

func (f *explainFlags) explainText(a *app, text string) error {
	m, err := f.model.open()
	if err != nil {
		return err
	}
	defer func() { _ = m.Close() }()
	post, err := f.post.read(a, m, text)
	if err != nil {
		return err
	}
	e, err := m.Explain(post, f.runnersUp)
	if err != nil {
		return err
	}
	if f.json {
		return a.stdout.printJSON(e)
	}
	printExplanation(a.stdout, &e)
	return nil
}

func (f *explainFlags) listTypical(ctx context.Context, a *app) (err error) {
	o, area := f.typical, f.model.within
	switch {
	case f.place != "" && area != "":
		return usageError("--place and --within both name the area: give one; to compare a place with its region, use --against")
	case area != "" && o.RadiusKm != 0:
		return usageError("--radius-km works only with --place: leave it out")
	case area != "":
		if o.Within, err = parseRegion("--within", area); err != nil {
			return err
		}
	default:
		spot, err := profile.FindTown(f.place)
		if err != nil {
			return usageError("--place: %w; for a country, use --within with its code", err)
		}
		o.Centre, area = spot.Point, fmt.Sprintf("%s, %s (%.2f, %.2f)", spot.Place, spot.Country, spot.Lat, spot.Lon)
	}
	others := "everywhere else"
	if f.against != "" {
		if o.Against, err = parseRegion("--against", f.against); err != nil {
			return err
		}
		others = "the rest of " + f.against
	}
	f.model.within = "" // it names the area here, and restricts no estimate
	m, err := f.model.open()
	if err != nil {
		return err
	}
	defer func() { _ = m.Close() }()
	t, err := m.TypicalWords(ctx, o)
	if t.RadiusKm > 0 {
		area = fmt.Sprintf("%g km around %s", t.RadiusKm, area)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", area, err)
	}
	if f.json {
		return a.stdout.printJSON(struct {
			Area    string `json:"area"`
			Against string `json:"against"`
			engine.Typical
		}{area, others, t})
	}
	printTypical(a.stdout, &t, area, others)
	return nil
}
