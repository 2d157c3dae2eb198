package main

import (
	"github.com/spf13/cobra"

	"geokde/engine"
)

func init() { commands = append(commands, newLocateCommand) }

func newLocateCommand(a *app) *cobra.Command {
	var (
		model modelFlags
		in    engine.Input
	)
	cmd := &cobra.Command{
		Use:     "locate [INPUT...]",
		Short:   "Place each document",
		Example: `  echo "lmao no mames" | geokde locate`,
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := model.open()
			if err != nil {
				return err
			}
			defer m.Close()
			if err := a.setInput(&in, args); err != nil {
				return err
			}
			stop := a.track(&in, "finishing")
			summary, err := m.LocateTo(cmd.Context(), in, a.stdout, engine.WriteOptions{})
			if stop(); err != nil {
				return err
			}
			return a.summarize(summary)
		},
	}
	model.add(cmd)
	addInputFlags(cmd, &in)
	return a.heavy(cmd)
}
