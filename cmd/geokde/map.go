package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"geokde/engine"
	"geokde/engine/corpus"
	"geokde/engine/maps"
)

func init() { commands = append(commands, newMapCommand) }

type mapFlags struct {
	output, view string
	engine.FigureOptions

	text, word string
	against    string
	relative   bool
	post       postFlags
	model      modelFlags
	in         engine.Input
}

func newMapCommand(a *app) *cobra.Command {
	var f mapFlags
	cmd := &cobra.Command{
		Use:   "map (--text TEXT | --word WORD | INPUT...) -o FILE",
		Short: "Draw a text, a word or a set of documents, as PNG, SVG or GeoJSON",
		Long: `Draw one of three maps:

  --text   where one text may be from, with the words that point there
  --word   where a word is used in the model's training posts, or one variant --against another
  INPUT    where documents lie: the output of geokde locate, or a corpus with geotags`,
		Example: `  geokde map --text "lmao no mames" -o text.png
  geokde map --word wey --relative --view MX -o wey.png
  geokde map --word lijepo --against lepo -m bcms.geokde -o dialects.svg
  geokde map located.csv --view europe --title "One day of posts" -o day.geojson`,
	}
	flags := cmd.Flags()
	pathFlag(cmd, &f.output, "output", "o", "the `FILE` to write: .png, .svg or .geojson")
	must(cmd.MarkFlagRequired("output"))
	flags.StringVar(&f.text, "text", "", "map the posterior of this `TEXT`; - reads it from standard input")
	flags.StringVar(&f.word, "word", "", "map the density of this `WORD`")
	flags.BoolVar(&f.relative, "relative", false, "with --word: its share of all words, over its share overall")
	flags.StringVar(&f.against, "against", "", "with --word: its share against this other `WORD`; each may be several forms, with commas")
	addFigureFlags(cmd, &f.FigureOptions, &f.view)
	flags.Var(positive(&f.SmoothKm), "smooth-km", "the bandwidth of the kernel that smooths the map (default: to suit; none for INPUT)")
	ofText := flagsAddedBy(cmd, func() { f.post.add(cmd) })
	ofModel := flagsAddedBy(cmd, func() { f.model.add(cmd) })
	ofInput := flagsAddedBy(cmd, func() { addInputFlags(cmd, &f.in) })
	ofText = append(ofText, slices.DeleteFunc(ofModel, func(name string) bool { return name == "model" || name == "kernels" })...)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		isText, isWord := flags.Changed("text"), flags.Changed("word")
		if isText && isWord || (isText || isWord) && len(args) > 0 {
			return usageError("give one of --text, --word and input files; put quotes around a text of several words")
		}
		for _, group := range []struct {
			fits    bool
			belongs string
			names   []string
		}{
			{isText, "with --text", ofText},
			{isWord, "with --word", []string{"relative", "against"}},
			{!flags.Changed("against"), "without --against", []string{"relative"}},
			{isText || isWord, "with --text or --word", []string{"model", "kernels"}},
			{!isText && !isWord, "with input files", ofInput},
		} {
			if err := refuseFlags(cmd, group.belongs, group.names...); err != nil && !group.fits {
				return err
			}
		}
		switch {
		case isText || isWord:
			return f.mapModel(cmd.Context(), a, isText, flags.Changed("against"))
		case slices.ContainsFunc(args, isSentence) || len(args) == 0 && isTerminal(a.stdin):
			return usageError("give --text TEXT, --word WORD, or the names of files with positions")
		}
		return f.mapInput(cmd.Context(), a, args)
	}
	return a.heavy(cmd)
}

func addFigureFlags(cmd *cobra.Command, f *engine.FigureOptions, view *string) {
	flags := cmd.Flags()
	flags.Func("scale", "fix the ends of the colours at `LOW,HIGH`, so that maps compare (default: fit the data)", scaleFlag(&f.Scale))
	flags.StringVar(view, "view", "", "the `AREA` to show: a name such as world or europe, or as for --within (default: fit the data)")
	must(cmd.RegisterFlagCompletionFunc("view", cobra.FixedCompletions(maps.ViewNames(), cobra.ShellCompDirectiveDefault)))
	flags.StringVar(&f.Title, "title", "", "the `TEXT` above the map")
	flags.Var(positive(&f.Width), "width", "of a picture, in pixels (default 1600)")
}

// scaleFlag reads two numbers, each of which may be a percentage.
func scaleFlag(scale *maps.Range) func(string) error {
	number := func(text string) (float64, error) {
		text, isPercent := strings.CutSuffix(strings.TrimSpace(text), "%")
		x, err := strconv.ParseFloat(text, 64)
		if isPercent {
			x /= 100
		}
		return x, err
	}
	return func(text string) error {
		first, second, _ := strings.Cut(text, ",")
		low, errLow := number(first)
		high, errHigh := number(second)
		if errLow != nil || errHigh != nil || !(low < high) {
			return errors.New("give the low end and the high one, such as 1,1000")
		}
		*scale = maps.Range{Low: low, High: high}
		return nil
	}
}

func flagsAddedBy(cmd *cobra.Command, add func()) (names []string) {
	before := map[string]bool{}
	cmd.Flags().VisitAll(func(f *pflag.Flag) { before[f.Name] = true })
	add()
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if !before[f.Name] {
			names = append(names, f.Name)
		}
	})
	return names
}

func (f *mapFlags) mapModel(ctx context.Context, a *app, isText, isVariant bool) error {
	inputs := []string{f.model.path, f.model.within}
	if f.text == corpus.Stdin {
		inputs = append(inputs, corpus.Stdin)
	}
	return f.write(ctx, a, inputs, func() (*maps.Figure, error) {
		m, err := f.model.open()
		if err != nil {
			return nil, err
		}
		defer func() { _ = m.Close() }()
		if isVariant {
			return m.VariantFigure(strings.Split(f.word, ","), strings.Split(f.against, ","), f.FigureOptions)
		}
		if !isText {
			return m.WordFigure(ctx, f.word, f.relative, f.FigureOptions)
		}
		post, err := f.post.read(a, m, f.text)
		if err != nil {
			return nil, err
		}
		return m.PostFigure(post, f.FigureOptions)
	})
}

func (f *mapFlags) mapInput(ctx context.Context, a *app, args []string) error {
	files, err := corpus.List(args)
	if err = cmp.Or(err, a.setInput(&f.in, files)); err != nil {
		return err
	}
	var summary engine.Summary
	err = f.write(ctx, a, files, func() (figure *maps.Figure, err error) {
		defer a.track(&f.in, "drawing")()
		if figure, summary, err = engine.DensityFigure(ctx, f.in, f.FigureOptions); err != nil && strings.Contains(err.Error(), "no latitude and longitude") {
			err = fmt.Errorf("%w\nFor posts without geotags, run geokde locate first, and map its output", err)
		}
		return figure, err
	})
	if err != nil {
		return err
	}
	if summary.NoGeotag > 0 {
		a.log.say("Left out %s with no estimate or geotag.", count(summary.NoGeotag, "document"))
		summary.NoGeotag = 0
	}
	return a.summarize(summary)
}

func (f *mapFlags) write(ctx context.Context, a *app, inputs []string, draw func() (*maps.Figure, error)) (err error) {
	f.View, err = maps.ParseView(f.view)
	if err = cmp.Or(blameFlag("--view", err), f.Check()); err != nil {
		return err
	}
	file, err := engine.CreateFigure(f.output, append(inputs, f.view)...)
	if err != nil {
		return err
	}
	defer file.Discard()
	figure, err := draw()
	if err != nil {
		return err
	}
	leftOut, err := file.Commit(ctx, figure)
	if err != nil {
		return err
	}
	a.warnOfLeftOut(leftOut)
	if !figure.ShowsValues() {
		a.log.warn("the map is blank: nothing lies in that view; widen --view, or leave it out")
	}
	a.log.say("Wrote %s.", f.output)
	return nil
}

func (a *app) warnOfLeftOut(leftOut []string) {
	if len(leftOut) > 0 {
		a.log.warn(fmt.Sprintf("the picture leaves out what its font lacks, in: %.200s\nAn .svg or .geojson file keeps all text.", printable(strings.Join(leftOut, " | "))))
	}
}
