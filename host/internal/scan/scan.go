// Package scan does the work of `nauxflow scan`. It finds the functions that interpret something constant, ranks them
// by a profile if there is one, has the best of them specialized to see what comes of it, and declares those that are
// worth having. [Do] lists the steps.
//
// It only advises. What it declares is specialized, proved and compared again by each build.
package scan

import (
	"context"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/scan/cpuprofile"
	"github.com/nauxflow/nauxflow/internal/gocommand"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// File is the pipeline file that a scan reads and extends, in the working folder.
const File = "nauxflow.hcl"

// Options are what the command line says of a scan.
type Options struct {
	// Patterns are as the go command takes them.
	Patterns []string
	// Profile is the path of a CPU profile, or "".
	Profile string
	// Most is how many functions may be tried.
	Most  int
	Write bool
	// Settings are for the variables of [File].
	Settings []config.Setting
}

// Do scans packages in the working folder.
func Do(ctx context.Context, o Options, try Trial) (*Report, error) {
	var samples []cpuprofile.Sample
	var err error
	if o.Profile != "" {
		if samples, err = cpuprofile.Read(o.Profile); err != nil {
			return nil, err
		}
	}
	result := &Report{Profile: o.Profile, Written: []string{}, Warnings: diag.List{}}
	file, err := readFile(o.Settings)
	if err != nil && o.Write {
		return nil, err
	}
	if err != nil {
		result.Warnings, file = problem.Diagnostics(err), &pipelineFile{}
	}
	survey, err := load.NewSurvey(ctx, ".", o.Patterns)
	if err != nil {
		return nil, ofLoading(err)
	}

	found := find(survey, file)
	if samples != nil {
		if err := found.weigh(o.Profile, samples); err != nil {
			return nil, err
		}
	}
	found.rank()
	if err := found.try(ctx, found.choose(o.Most), try); err != nil {
		return nil, err
	}
	result.Functions, result.Suggestions = found.functions(), found.suggestions()
	if o.Write {
		if result.Written, err = extendFile(o.Settings, found.candidates); err != nil {
			return nil, err
		}
		result.Warnings = append(result.Warnings, warnOfFolder(survey, result.Written)...)
	}
	return result, nil
}

// ofLoading classes an error of package load. All but a missing toolchain and a full disk are the user's mistakes.
func ofLoading(err error) error {
	faults := diag.From(err)
	if faults == nil || faults[0].Code == "NoGoToolchain" {
		return err
	}
	if full := gocommand.FullDisk(err); full != nil {
		return full
	}
	return problem.Rewrite(problem.Invalid.Wrap(err), func(d *diag.Diagnostic) { d.Place.File = shown(d.Place.File) })
}
