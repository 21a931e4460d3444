package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/nauxflow/nauxflow/host"
)

func (c *cli) scan() *cobra.Command {
	var o host.ScanOptions
	cmd := c.command("scan [PACKAGES]", "List the Go functions that would gain from specializing, and declare them",
		cobra.ArbitraryArgs, func(ctx context.Context, args []string) error {
			o.Packages = args[:len(args)-1]
			return c.host.Scan(ctx, o)
		})
	cmd.Flags().Func("profile", "rank the functions by the pprof CPU profile in `FILE`", func(file string) error {
		if file == "" || o.Profile != "" {
			return errors.New("name one file; `go tool pprof -proto A B` merges profiles")
		}
		o.Profile = file
		return nil
	})
	cmd.Flags().BoolVar(&o.Write, "write", false, "declare those that are worth having in ./nauxflow.hcl")
	cmd.Flags().IntVar(&o.Most, "most", 8, "try to specialize at most `N` functions")
	cmd.Flags().IntVar(&o.Jobs, "jobs", 0, "run up to `N` stages at once (default: one for each processor)")
	varFlag(cmd, &o.Vars)
	return c.stageFlags(cmd)
}
