package host

import (
	"cmp"
	"context"
	"strings"

	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/generate"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/host/internal/scan"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// ScanOptions are the arguments and flags of `nauxflow scan`.
type ScanOptions struct {
	// Packages are patterns of the go command's. With none, it is "./...".
	Packages []string
	// Profile is the path of a pprof CPU profile, if there is one.
	Profile string
	// Write declares the functions that are worth having, in ./nauxflow.hcl. Vars are as in [Project], for that file.
	Write bool
	Vars  []string
	// Most is how many functions may be tried. Jobs is the number of processors if zero.
	Most, Jobs int
}

// Scan lists the Go functions that interpret something constant, and tries to specialize the best of them.
func (h *Host) Scan(ctx context.Context, o ScanOptions) error {
	if o.Most < 0 {
		return badUsage("give a count from 0", "--most is below zero")
	}
	for _, pattern := range o.Packages {
		if strings.HasSuffix(pattern, ".pprof") || strings.HasSuffix(pattern, ".pgo") {
			return badUsage("write --profile "+pattern, "%s is not a package", pattern)
		}
	}
	settings, err := Project{Vars: o.Vars}.settings()
	if err != nil {
		return err
	}
	options := scan.Options{Patterns: o.Packages, Profile: o.Profile, Most: o.Most, Write: o.Write, Settings: settings}
	if len(o.Packages) == 0 {
		options.Patterns = []string{"./..."}
	}
	trial := func(ctx context.Context, file *config.File) ([]*report.Replacement, error) {
		return h.try(ctx, RunOptions{Jobs: o.Jobs}, file)
	}
	result, err := scan.Do(ctx, options, trial)
	if err != nil {
		return err
	}
	h.warn("", result.Warnings)
	return h.result(result, func(p *text.Printer) { result.Print(p, o.Write) })
}

// try is a [scan.Trial].
func (h *Host) try(ctx context.Context, o RunOptions, file *config.File) ([]*report.Replacement, error) {
	packages, err := h.swapPackages(ctx, o, file, file.Specs, generate.Build{})
	var outcomes []*report.Replacement
	for _, swapped := range packages {
		outcomes = append(outcomes, swapped.Reports...)
	}
	return outcomes, cmp.Or(err, context.Cause(ctx))
}
