package main

import (
	"github.com/spf13/cobra"

	"geokde/engine"
)

func init() { commands = append(commands, newVerifyCommand) }

func newVerifyCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "verify [MODEL]",
		Short:   "Check every byte of a model",
		Long:    "Check every byte of a model, and that every word and row is well formed. With no MODEL, the starter model.",
		Example: "  geokde verify my.geokde",
		Args:    modelArgument(0),
		RunE: func(cmd *cobra.Command, args []string) error {
			return useModelArgument(args, func(m *engine.Model, name string) error {
				err := m.Verify(cmd.Context())
				if err == nil {
					a.stdout.printf("%s: ok\n", name)
				}
				return err
			})
		},
	}
}
