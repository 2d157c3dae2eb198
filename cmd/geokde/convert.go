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
		sigma   float64
	)
	cmd := &cobra.Command{
		Use:   "convert MODEL -o MODEL --kernels MODE",
		Short: "Add or drop a model's precomputed rows",
		Long: `Add or drop a model's precomputed rows. With them it is faster, without them smaller,
and the answers are the same. The output may be the model itself.
The input may also be a model of geoloc, the paper's program.`,
		Example: `  geokde convert my.geokde -o small.geokde --kernels on-demand
  geokde convert small.geokde -o small.geokde --kernels precomputed
  geokde convert model72.gz -o imported.geokde`,
		Args: modelArgument(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var givenSigma *float64
			if cmd.Flags().Changed("sigma") {
				givenSigma = &sigma
			}
			started := time.Now()
			stop := a.log.showStatus(func() string { return fmt.Sprintf("converting, %v so far", time.Since(started).Round(time.Second)) })
			defer stop()
			m, err := engine.OpenAny(cmd.Context(), args[0], givenSigma, engine.Options{})
			if err != nil {
				return err
			}
			defer func() { _ = m.Close() }()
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
	cmd.Flags().Float64Var(&sigma, "sigma", 0, "the σ in `DEG` of a model of geoloc, where its masses do not tell it")
	return a.heavy(cmd)
}
