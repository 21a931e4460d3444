// Package loadtest makes requests for tests of the lowering, from a folder with a Go
// package. It runs the helper program unconfined.
package loadtest

import (
	"cmp"
	"fmt"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/nauxflow/nauxflow/internal/goinput"
	"github.com/nauxflow/nauxflow/internal/goload"
)

// A Spec is one specialization, with no keys.
type Spec struct {
	Entry string
	// Func defaults to Generated0, Generated1 and so on.
	Func string
	// File is the generated file, if the package's other files call Func.
	File       string
	StandAlone bool
	Samples    string
	Statics    []goinput.Static
}

// JSON gives a static parameter as plain data.
func JSON(parameter, text string) goinput.Static {
	return goinput.Static{Parameter: parameter, Args: []goinput.Data{{Bytes: []byte(text)}}}
}

// Call gives a static parameter by a function whose arguments are strings or byte slices.
func Call(parameter, function string, args ...string) goinput.Static {
	static := goinput.Static{Parameter: parameter, Call: function}
	for _, arg := range args {
		static.Args = append(static.Args, goinput.Data{Raw: true, Bytes: []byte(arg)})
	}
	return static
}

// Request loads a package and takes the snapshots of all the specs, with one build.
func Request(t testing.TB, folder string, specs ...Spec) *goinput.Request {
	t.Helper()
	loaded := Load(t, folder, specs...)
	request := loaded.Request()
	for _, job := range loaded.Jobs {
		if job.Err != nil {
			t.Fatal(job.Err)
		}
		if err := job.Outcomes[0].Err; err != nil {
			t.Fatalf("%s: %v", job.Name, err)
		}
		request.Specializations = append(request.Specializations, job.Specialization)
	}
	return request
}

// Load is like [Request], but leaves the faults of single jobs to the caller.
func Load(t testing.TB, folder string, specs ...Spec) *goload.Package {
	t.Helper()
	loaded, err := goload.Load(t.Context(), folder, Jobs(specs...))
	if err != nil {
		t.Fatal(err)
	}
	for _, job := range loaded.Jobs {
		job.Package = loaded.Name()
	}
	if err := loaded.Snapshot(t.Context(), Runner(time.Minute)); err != nil {
		t.Fatal(err)
	}
	return loaded
}

// Jobs returns a job for each spec.
func Jobs(specs ...Spec) []*goload.Job {
	var jobs []*goload.Job
	for i, spec := range specs {
		jobs = append(jobs, &goload.Job{File: spec.File, Samples: spec.Samples, Specialization: goinput.Specialization{
			Name: spec.Entry, Entry: spec.Entry, Func: cmp.Or(spec.Func, fmt.Sprint("Generated", i)),
			StandAlone: spec.StandAlone, Instances: []goinput.Instance{{Statics: spec.Statics}},
		}})
	}
	return jobs
}

// Runner starts helper programs as ordinary processes.
func Runner(patience time.Duration) goload.Runner {
	start := func(command goload.Command) (goload.Process, error) {
		cmd := exec.Command(command.Path)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = command.Stdin, command.Stdout, command.Stderr
		return &process{cmd: cmd}, cmd.Start()
	}
	return goload.Runner{Start: start, Patience: patience, Output: 16 << 20}
}

type process struct {
	cmd    *exec.Cmd
	waited sync.Once
}

func (p *process) Kill() { _ = p.cmd.Process.Kill() }

func (p *process) Wait() string {
	p.waited.Do(func() { _ = p.cmd.Wait() })
	return "ended with " + p.cmd.ProcessState.String()
}
