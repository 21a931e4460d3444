package main

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/nauxflow/nauxflow/host"
)

// stageFlags adds the flags of a command that starts stages.
func (c *cli) stageFlags(cmd *cobra.Command) *cobra.Command {
	flags := cmd.Flags()
	flags.BoolVar(&c.host.NoSandbox, "no-sandbox", false, "do not confine stages")
	flags.StringVar(&c.host.MaxMemory, "max-memory", "", "limit each stage's memory to `SIZE` (default 2GiB)")
	flags.StringVar(&c.host.MaxOutput, "max-output", "",
		"limit each stage's outputs, and each file of a bundle, to `SIZE` (default 256MiB)")
	flags.StringVar(&c.host.MaxTime, "max-time", "", "limit each stage to `TIME` (default 5m)")
	flags.StringVar(&c.host.MaxIdle, "max-idle", "", "end a stage that uses no processor for `TIME` (default 10s)")
	return cmd
}

// varFlag adds --var and --var-file. They fill one list, since the last to set a variable wins.
func varFlag(cmd *cobra.Command, vars *[]string) {
	cmd.Flags().Func("var", "set a variable: `NAME=VALUE`", func(pair string) error {
		*vars = append(*vars, pair)
		return nil
	})
	cmd.Flags().Func("var-file", "set variables from `FILE`, in HCL or JSON", func(file string) error {
		if file == "" {
			return errors.New("name a file")
		}
		*vars = append(*vars, "@"+file)
		return nil
	})
}

func projectFlags(cmd *cobra.Command, p *host.Project) {
	varFlag(cmd, &p.Vars)
	cmd.Flags().StringArrayVar(&p.Only, "only", nil, "take only the specialization `NAME`, or NAME/KEY")
	cmd.Flags().StringArrayVar(&p.Plugins, "plugin", nil, "swap a plugin: `NAME=PATH`")
}

func completeHCL(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return []cobra.Completion{"hcl"}, cobra.ShellCompDirectiveFilterFileExt
}

func (c *cli) run() *cobra.Command {
	var o host.RunOptions
	cmd := c.command("run FILE.hcl", "Run each specialization, and publish what the validators admit",
		cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
			o.File = args[0]
			return c.host.Run(ctx, o)
		})
	cmd.ValidArgsFunction = completeHCL
	projectFlags(cmd, &o.Project)
	cmd.Flags().StringVar(&o.Out, "out", "out", "publish in `DIR`/NAME")
	cmd.Flags().StringVar(&o.Keep, "keep", "", "save every stage's outputs in `DIR`/NAME")
	cmd.Flags().IntVar(&o.Jobs, "jobs", 0, "run up to `N` stages at once (default: one for each processor)")
	cmd.Flags().BoolVar(&o.NoCache, "no-cache", false, "neither read nor write the cache")
	cmd.Flags().BoolVar(&o.Prune, "prune", false, "remove the results in --out that the file does not declare")
	fleetFlags(cmd, &o.FleetOptions)
	return c.stageFlags(cmd)
}

func (c *cli) plan() *cobra.Command {
	var o host.PlanOptions
	cmd := c.command("plan FILE.hcl", "Check all that needs no run, and draw the graph", cobra.ExactArgs(1),
		func(ctx context.Context, args []string) error {
			o.File = args[0]
			return c.host.Plan(ctx, o)
		})
	cmd.ValidArgsFunction = completeHCL
	projectFlags(cmd, &o.Project)
	cmd.Flags().BoolVar(&o.Mermaid, "mermaid", false, "draw the graph in Mermaid")
	return c.stageFlags(cmd)
}

func (c *cli) verify() *cobra.Command {
	var o host.VerifyOptions
	cmd := c.command("verify BUNDLE", "Have the validators judge a bundle from anywhere", cobra.ExactArgs(1),
		func(ctx context.Context, args []string) error {
			o.Bundle = args[0]
			return c.host.Verify(ctx, o)
		})
	projectFlags(cmd, &o.Against)
	// An unset shell variable must not turn the comparison off.
	cmd.Flags().Func("against", "check that the bundle answers what `FILE.hcl` declares", func(file string) error {
		o.Against.File = file
		if file == "" {
			return errors.New("name a pipeline file")
		}
		return nil
	})
	cmd.Flags().StringVar(&o.Out, "out", "", "write the admitted files, and Go generated afresh, to `DIR`")
	cmd.Flags().BoolVar(&o.Strict, "strict", false, "reject whatever could not be checked, in place of a warning")
	cmd.Flags().BoolVar(&o.All, "all", false, "take a whole output folder, with nothing missing and nothing left over")
	return c.stageFlags(cmd)
}

func (c *cli) eval() *cobra.Command {
	var o host.EvalOptions
	cmd := c.command("eval PROGRAM-OR-BUNDLE", "Run a program, or a bundle's residual after verifying it",
		cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
			o.Program = args[0]
			return c.host.Eval(ctx, o)
		})
	cmd.Flags().StringArrayVar(&o.Args, "arg", nil, "give an argument: `NAME=JSON`")
	cmd.Flags().StringVar(&o.Batch, "batch", "",
		"run once for each line of `FILE`, a JSON list of arguments; - is stdin")
	cmd.Flags().StringVar(&o.Entry, "entry", "", "start at the function `NAME` of a .nx file")
	cmd.Flags().Uint64Var(&o.MaxSteps, "max-steps", 0, "stop a run after `N` steps (default 100000000)")
	return c.stageFlags(cmd)
}

func (c *cli) show() *cobra.Command {
	return c.command("show FILE", "Print any artifact readably, and a program as .nx", cobra.ExactArgs(1),
		func(_ context.Context, args []string) error {
			return c.host.Show(args[0])
		})
}

func (c *cli) explain() *cobra.Command {
	var o host.ExplainOptions
	cmd := c.command("explain BUNDLE", "Say what was folded, what stayed, and why", cobra.RangeArgs(1, 2),
		func(ctx context.Context, args []string) error {
			// --html may stand alone, so the FILE of "--html FILE" arrives as an argument.
			o.Bundle = args[0]
			if args[1] != "" {
				if o.HTML != "-" {
					return host.UsageError(errors.New("explain takes one bundle"))
				}
				o.HTML = args[1]
				if isFolder(o.HTML) {
					o.Bundle, o.HTML = o.HTML, o.Bundle
				}
			}
			return c.host.Explain(ctx, o)
		})
	cmd.Flags().StringVar(&o.HTML, "html", "", "write one self-contained page, to `FILE` or else to stdout")
	cmd.Flags().Lookup("html").NoOptDefVal = "-"
	return c.stageFlags(cmd)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (c *cli) init() *cobra.Command {
	var goModule bool
	write := func(_ context.Context, args []string) error {
		if goModule {
			return c.host.InitGo(cmp.Or(args[0], "."))
		}
		return c.host.Init(cmp.Or(args[0], "."))
	}
	cmd := c.command("init [DIR]", "Write a working project", cobra.MaximumNArgs(1), write)
	cmd.Flags().BoolVar(&goModule, "go", false, "write a Go module, with a Go function to specialize")
	return cmd
}

func (c *cli) plugins() *cobra.Command {
	var project host.Project
	list := c.command("list [FILE.hcl]", "Show each plugin's path, digest and operations", cobra.MaximumNArgs(1),
		func(ctx context.Context, args []string) error {
			project.File = args[0]
			return c.host.ListPlugins(ctx, project)
		})
	varFlag(list, &project.Vars)
	list.Flags().StringArrayVar(&project.Plugins, "plugin", nil, "swap a plugin: `NAME=PATH`")

	pin := c.command("pin FILE.hcl", "Write the digest of each plugin into a pipeline file", cobra.ExactArgs(1),
		func(ctx context.Context, args []string) error {
			project.File = args[0]
			return c.host.PinPlugins(ctx, project)
		})
	varFlag(pin, &project.Vars)
	list.ValidArgsFunction, pin.ValidArgsFunction = completeHCL, completeHCL

	var o host.TestOptions
	test := c.command("test NAME[=PATH]...", "Run a plugin against the conformance vectors", cobra.MinimumNArgs(1),
		func(ctx context.Context, args []string) error {
			o.Plugins = args[:len(args)-1]
			return c.host.TestPlugins(ctx, o)
		})
	varFlag(test, &o.Vars)
	test.Flags().StringVar(&o.File, "file", "",
		"take plugin blocks, with their args and read paths, from `FILE.hcl`")
	test.Flags().StringVar(&o.Keep, "keep", "", "save the files of the vector that fails in `DIR`")

	cmd := &cobra.Command{Use: "plugins", Short: "List, pin and test plugins", Args: cobra.NoArgs, RunE: needsCommand}
	cmd.AddCommand(c.stageFlags(list), pin, c.stageFlags(test))
	return cmd
}

func (c *cli) cache() *cobra.Command {
	var o host.PruneOptions
	prune := c.command("prune", "Remove cached results: all of them, unless a flag says which", cobra.NoArgs,
		func(context.Context, []string) error {
			return c.host.PruneCache(o)
		})
	prune.Flags().DurationVar(&o.OlderThan, "older-than", 0, "remove those not used for `TIME`, such as 720h")
	prune.Flags().StringVar(&o.MaxSize, "max-size", "", "remove the least recently used, down to `SIZE`")
	cmd := c.command("cache", "Show where the cache is and its size, or prune it", cobra.NoArgs,
		func(context.Context, []string) error {
			return c.host.ShowCache()
		})
	cmd.AddCommand(prune)
	return cmd
}
