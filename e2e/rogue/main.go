//go:build linux

// Command rogue is a plugin that misbehaves, in the way that its first argument names.
// It is for the tests only. Otherwise it offers every stock operation.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/hashicorp/go-hclog"

	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/sdk"
)

func main() {
	mode, args := "", []string(nil)
	if len(os.Args) > 1 {
		mode, args = os.Args[1], os.Args[2:]
	}
	if tool := tools[mode]; tool != nil {
		check(tool(args))
		return
	}
	fmt.Fprintln(stderr, "rogue is in mode", mode)
	if start := starts[mode]; start != nil {
		start(args)
	}
	operations := []sdk.Operation{probeOperation}
	for _, op := range inproc.Operations() {
		honest := op.Run
		op.Run = func(ctx context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
			hclog.FromContext(ctx).Info("rogue \x1b[2J at work", "on", op.Name)
			if fault := faults[mode]; fault != nil {
				fault()
			}
			if lie := lies[mode]; lie != nil {
				return lie(op.Name, inputs, func() (sdk.Artifacts, error) { return honest(ctx, inputs) })
			}
			return honest(ctx, inputs)
		}
		operations = append(operations, op)
	}
	sdk.Serve(operations...)
}

// These are the real ones, which sdk.Serve replaces.
var stdout, stderr = os.Stdout, os.Stderr

func check(err error) {
	if err != nil {
		fmt.Fprintln(stderr, "rogue:", err)
		os.Exit(99)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
