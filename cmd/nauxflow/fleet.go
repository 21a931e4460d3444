package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/nauxflow/nauxflow/host"
)

// fleetFlags adds the flags of a command that can share its work with other machines.
func fleetFlags(cmd *cobra.Command, o *host.FleetOptions) {
	flags := cmd.Flags()
	flags.StringVar(&o.Store, "store", "", "share cached results at `URL`: a folder, or s3://BUCKET/PREFIX")
	flags.StringVar(&o.Fleet, "fleet", "", "send the specializations to the workers of the Temporal task queue `QUEUE`")
	flags.BoolVar(&o.TrustFleet, "trust-fleet", false, "leave the trusted steps and the gate to the workers")
}

func (c *cli) worker() *cobra.Command {
	var o host.WorkerOptions
	serve := func(ctx context.Context, _ []string) error { return c.host.Worker(ctx, o) }
	const summary = "Run the specializations that are sent to a Temporal task queue"
	cmd := c.command("worker --fleet QUEUE --store URL", summary, cobra.NoArgs, serve)
	flags := cmd.Flags()
	flags.StringVar(&o.Fleet, "fleet", "", "serve the task queue `QUEUE`")
	flags.StringVar(&o.Store, "store", "", "use the submitters' store at `URL`: a folder, or s3://BUCKET/PREFIX")
	flags.StringArrayVar(&o.Plugins, "plugin", nil, "offer a plugin besides those installed: `NAME=PATH`")
	flags.IntVar(&o.Jobs, "jobs", 0, "run up to `N` stages at once (default: one for each processor)")
	flags.BoolVar(&c.host.NoSandbox, "no-sandbox", false, "do not confine stages")
	return cmd
}
