package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/nauxflow/nauxflow/host"
)

func (c *cli) generate() *cobra.Command {
	var o host.GenerateOptions
	cmd := c.command("generate FILE.hcl", "Run and validate, and write Go where each go block says",
		cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
			o.File = args[0]
			return c.host.Generate(ctx, o)
		})
	cmd.ValidArgsFunction = completeHCL
	projectFlags(cmd, &o.Project)
	cmd.Flags().BoolVar(&o.Check, "check", false, "write nothing, and exit 1 if a file is stale")
	cmd.Flags().StringVar(&o.Out, "out", "", "keep the bundles too, in `DIR`/NAME")
	cmd.Flags().StringVar(&o.Keep, "keep", "", "save every stage's outputs in `DIR`/NAME")
	cmd.Flags().IntVar(&o.Jobs, "jobs", 0, "run up to `N` stages at once (default: one for each processor)")
	cmd.Flags().BoolVar(&o.NoCache, "no-cache", false, "neither read nor write the cache")
	fleetFlags(cmd, &o.FleetOptions)
	return c.stageFlags(cmd)
}
