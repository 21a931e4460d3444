// Command nauxflow specializes programs, and checks the evidence. docs/commands.md
// describes it.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/nauxflow/nauxflow/host"
)

// version is set when a release is built.
var version string

func main() {
	h := &host.Host{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Version: versionInUse()}
	// A write to a closed pipe then fails and does not end the process, which still has folders to remove.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// Stages stop at once. This is for work that cannot, such as waiting on stdin.
	cancelExit := context.AfterFunc(ctx, func() {
		time.Sleep(time.Second)
		os.Exit(h.Finish(context.Cause(ctx)))
	})
	c := &cli{host: h, cancelExit: cancelExit}
	err := c.root().ExecuteContext(ctx)
	if !c.started {
		err = host.UsageError(err)
	}
	os.Exit(h.Finish(err))
}

type cli struct {
	host *host.Host
	// started says that the command line was understood.
	started bool
	// cancelExit keeps an interrupt from ending the process. It reports false if one has come already.
	cancelExit func() bool
}

func versionInUse() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

func (c *cli) root() *cobra.Command {
	var wantsVersion bool
	root := &cobra.Command{
		Use:   "nauxflow",
		Short: "Specialize a program to the inputs that rarely change, with evidence that anyone can check",
		Long: `nauxflow specializes a program to the inputs that rarely change, with evidence that anyone can check.
Start with "nauxflow init".

Exit codes: 0 done or admitted; 1 refused or rejected; 2 bad usage, HCL or source text;
3 a stage or the machine failed.`,
		SilenceErrors: true, SilenceUsage: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if wantsVersion {
				return c.host.PrintVersion()
			}
			return needsCommand(cmd, args)
		},
	}
	root.Flags().BoolVarP(&wantsVersion, "version", "v", false, "print the version")
	root.PersistentFlags().BoolVar(&c.host.JSON, "json", false, "print the result as JSON")
	root.PersistentFlags().StringVar(&c.host.LogLevel, "log-level", os.Getenv("NAUXFLOW_LOG"),
		"trace, debug, info, warn, error or off (default: $NAUXFLOW_LOG, or info)")
	root.AddCommand(c.run(), c.plan(), c.verify(), c.eval(), c.show(), c.explain(), c.init(), c.plugins(), c.cache())
	root.AddCommand(c.generate(), c.scan(), c.goCommand(), c.worker())
	return root
}

func needsCommand(cmd *cobra.Command, _ []string) error {
	cmd.PrintErr(cmd.UsageString())
	return errors.New("name a command")
}

// command makes a command. do gets the arguments and then "", which stands for one left out.
func (c *cli) command(
	use, short string, args cobra.PositionalArgs, do func(ctx context.Context, args []string) error,
) *cobra.Command {
	var long string
	if name, _, _ := strings.Cut(use, " "); details[name] != "" {
		long = short + ".\n\n" + details[name]
	}
	return &cobra.Command{
		Use: use, Short: short, Long: long,
		Args: func(cmd *cobra.Command, given []string) error {
			if args(cmd, given) != nil || slices.Contains(given, "") {
				return errors.New("usage: " + cmd.UseLine())
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			c.started = true
			return do(cmd.Context(), append(args, ""))
		},
	}
}
