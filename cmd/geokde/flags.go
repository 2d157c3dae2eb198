package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"geokde/engine/corpus"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// standardStream is the file name of standard input and output.
const standardStream = "-"

// positive is a flag for an option whose zero stands for its default, so that a user's 0 must not pass.
func positive[N int | float64](target *N) pflag.Value { return positiveValue[N]{target} }

type positiveValue[N int | float64] struct{ target *N }

func (v positiveValue[N]) String() string { return fmt.Sprint(*v.target) }

func (v positiveValue[N]) Type() string { return "N" }

func (v positiveValue[N]) Set(text string) error {
	x, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || !(x > 0):
		return errors.New("give a number above 0, or leave the flag out for the default")
	case x > math.MaxInt32:
		return errors.New("the number is too large; give a smaller one")
	case float64(N(x)) != x:
		return errors.New("give a whole number")
	}
	*v.target = N(x)
	return nil
}

// choiceFlag adds a flag whose values are listed in its help and offered by the shell. The library checks them.
func choiceFlag[S ~string](cmd *cobra.Command, target *S, name, usage string, choices ...S) {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	cmd.Flags().Var(choiceValue[S]{target, strings.Join(names, "|")}, name, usage)
	must(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)))
}

type choiceValue[S ~string] struct {
	target  *S
	choices string
}

func (v choiceValue[S]) String() string { return string(*v.target) }

func (v choiceValue[S]) Type() string {
	if len(v.choices) > 24 {
		return "NAME" // a longer list would push every flag's help to the right
	}
	return v.choices
}

func (v choiceValue[S]) Set(text string) error {
	*v.target = S(text)
	return nil
}

// pathFlag adds a flag that refuses the empty name, which an unset shell variable would give it.
func pathFlag(cmd *cobra.Command, target *string, name, shorthand, usage string) {
	cmd.Flags().VarP(pathValue{target}, name, shorthand, usage)
}

type pathValue struct{ target *string }

func (v pathValue) String() string { return *v.target }

func (v pathValue) Type() string { return "FILE" }

func (v pathValue) Set(path string) error {
	if *v.target = path; path == "" {
		return errors.New("the name is empty; give one, or leave the flag out")
	}
	return nil
}

// valuesOf lists what was given to those of the named flags that the command has.
func valuesOf(cmd *cobra.Command, names ...string) (values []string) {
	for _, name := range names {
		flag := cmd.Flags().Lookup(name)
		if flag == nil || !flag.Changed {
			continue
		}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = append(values, list.GetSlice()...)
		} else {
			values = append(values, flag.Value.String())
		}
	}
	return values
}

// sideOutputs are the flags besides -o that name a file to write.
var sideOutputs = []string{"rejects", "cpuprofile", "memprofile", "trace"}

// checkOutputs refuses a command line on which one flag's file would take the place of another's, or of an input.
// The library knows only some of these files.
func checkOutputs(cmd *cobra.Command, args []string) error {
	taken := valuesOf(cmd, "model", "modelfile", "within", "by", "stopwords", "dev", "background")
	if cmd.Name() != "convert" { // which works in place too
		taken = append(taken, args...)
	}
	outputs := valuesOf(cmd, "output")
	for _, output := range outputs {
		if err := corpus.CheckOutput(output, taken...); err != nil {
			return err
		}
	}
	taken = slices.Concat(taken, outputs, args, []string{standardStream})
	for _, output := range valuesOf(cmd, sideOutputs...) {
		if output == standardStream {
			return usageError("the rejects and profiles need files of their own: give a name in place of -")
		}
		if err := cmp.Or(corpus.CheckOutput(output, taken...), corpus.CheckOutput(standardStream, output)); err != nil {
			return err
		}
		taken = append(taken, output)
	}
	return nil
}

// must stops at a mistake in how the commands are declared.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func addJSONFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON")
}
