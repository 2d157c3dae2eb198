// Geokde tells where texts were written, from their words. docs/commands.md is its reference.
package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"geokde/engine"
	"geokde/kernels"
)

// version is set by the linker in a release.
var version string

// commands holds a constructor per command. Each command's file adds its own.
var commands []func(*app) *cobra.Command

// app is what the commands of one process share.
type app struct {
	fit     *engine.Fit // what the model found in the input, for the summary
	stdin   io.Reader
	stdout  *results // remembers a failed write, so that commands need not check each one
	log     *console
	workers int // 0 unless --workers is given
}

func main() {
	os.Exit(run(withSignals(context.Background()), os.Args, os.Stdin, os.Stdout, os.Stderr))
}

// run runs a command line, which starts with the program's name, and returns the exit code.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: newResults(stdout), log: newConsole(stderr)}
	root := a.newRoot()
	if root.SetArgs(args[1:]); strings.TrimSuffix(filepath.Base(args[0]), ".exe") == "geoloc" {
		root.SetArgs(append([]string{"geoloc"}, args[1:]...))
	}
	cmd, err := root.ExecuteContextC(ctx)
	return a.exit(ctx, cmd, err)
}

func (a *app) newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "geokde",
		Short: "Tell where texts were written, from their words",
		Long: `geokde tells where texts were written, from their words: offline, for millions of posts.
An estimate is a statistical guess about a region, meant for aggregate research.`,
		Example: `  echo "no mames, qué calor hace hoy wey" | geokde locate
  geokde locate tweets.jsonl.gz -o located.csv
  geokde train geotagged.tsv -o my.geokde`,
		Version:       programVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.log)
	root.SetVersionTemplate("geokde {{.Version}}\n")
	root.PersistentFlags().BoolVarP(&a.log.quiet, "quiet", "q", false, "print no progress and no summary, only warnings and errors")
	for _, newCommand := range commands {
		root.AddCommand(newCommand(a))
	}
	finishBuiltins(root)
	finishCommands(root)
	return root
}

// finishBuiltins gives help and completion examples, and makes them refuse what they do not know.
func finishBuiltins(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Example = "  geokde help locate"
			cmd.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		case "completion":
			cmd.Example = "  source <(geokde completion bash)"
			cmd.RunE = func(*cobra.Command, []string) error { return usageError("name a shell: bash, zsh, fish or powershell") }
			for _, shell := range cmd.Commands() {
				shell.Example = "  geokde completion " + shell.Name() + " > geokde." + strings.Replace(shell.Name(), "powershell", "ps1", 1)
			}
		}
	}
}

// finishCommands keeps flags in the order written, and tells the commands' errors from those of parsing.
func finishCommands(cmd *cobra.Command) {
	cmd.Flags().SortFlags = false
	if work := cmd.RunE; work != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			if err := kernels.CheckEnvironment(); err != nil {
				return err
			}
			if err := checkOutputs(cmd, args); err != nil {
				return runError{err}
			}
			if err := work(cmd, args); err != nil {
				return runError{err}
			}
			return nil
		}
	}
	for _, child := range cmd.Commands() {
		finishCommands(child)
	}
}

func programVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(version, info.Main.Version, "(devel)")
	}
	return cmp.Or(version, "(devel)")
}
