package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"geokde/engine"
)

func init() { commands = append(commands, newConvertCommand) }

func newConvertCommand(a *app) *cobra.Command {
	var (
		output  string
		kernels engine.Kernels
	)
	cmd := &cobra.Command{
		Use:   "convert MODEL -o MODEL --kernels MODE",
		Short: "Add or drop a model's precomputed rows",
		Long: `Add or drop a model's precomputed rows. With them it is faster, without them smaller,
and the answers are the same. The output may be the model itself.`,
		Example: `  geokde convert my.geokde -o small.geokde --kernels on-demand
  geokde convert small.geokde -o small.geokde --kernels precomputed`,
		Args: modelArgument(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := openToConvert(args[0])
			if err != nil {
				return err
			}
			defer m.Close()
			started := time.Now()
			stop := a.log.showStatus(func() string { return fmt.Sprintf("converting, %v so far", time.Since(started).Round(time.Second)) })
			info, err := m.Save(cmd.Context(), output, kernels, a.workers)
			if stop(); err != nil {
				return err
			}
			a.reportModel(output, &info, kernels)
			return nil
		},
	}
	addModelOutputFlag(cmd, &output, "the `MODEL` file to write")
	must(cmd.MarkFlagRequired("output"))
	addKernelsFlag(cmd, &kernels, "what to store (default precomputed, up to 2 GiB)")
	return a.heavy(cmd)
}

// openToConvert opens any kind of model file that convert takes.
func openToConvert(path string) (*engine.Model, error) { return engine.Open(path, engine.Options{}) }
