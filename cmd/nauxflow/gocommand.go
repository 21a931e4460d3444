package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/nauxflow/nauxflow/host"
)

func (c *cli) goCommand() *cobra.Command {
	var o host.GoOptions
	cmd := &cobra.Command{
		Use:       "go [flags] build|test|run|install [ARGUMENTS...]",
		Short:     "Run the go command, with a proved and faster body for each function that has replace = true",
		ValidArgs: []cobra.Completion{"build", "test", "run", "install"},
		RunE: func(cmd *cobra.Command, args []string) error {
			c.started, o.Args = true, args
			return c.runGo(cmd.Context(), o)
		},
	}
	// All from the verb on is the go command's.
	cmd.Flags().SetInterspersed(false)
	projectFlags(cmd, &o.Project)
	cmd.Flags().StringVarP(&o.Folder, "chdir", "C", "", "change to `DIR` first")
	cmd.Flags().BoolVarP(&o.Verbose, "verbose", "v", false, "report on every function, with every warning")
	cmd.Flags().IntVar(&o.Jobs, "jobs", 0, "run up to `N` stages at once (default: one for each processor)")
	cmd.Flags().BoolVar(&o.NoCache, "no-cache", false, "neither read nor write nauxflow's cache")
	return c.stageFlags(cmd)
}

// runGo returns only if the go command was not run.
func (c *cli) runGo(ctx context.Context, o host.GoOptions) error {
	command, err := c.host.PrepareGo(ctx, o)
	if err != nil {
		return err
	}
	// From here on it is for the go command, or the user's program, to say what an interrupt means.
	if !c.cancelExit() {
		command.Close()
		return context.Cause(ctx)
	}
	ended, err := command.Run()
	command.Close()
	if err == nil {
		host.EndAs(ended)
	}
	return err
}
