// Package loadtest makes requests for tests of the Go front end, from a folder with a Go
// package. It runs the helper program unconfined.
package loadtest

import (
	"cmp"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/session"
	"github.com/nauxflow/nauxflow/internal/gosrc/snapshot"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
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
func Load(t testing.TB, folder string, specs ...Spec) *load.Package {
	t.Helper()
	loaded, err := load.Load(t.Context(), folder, Jobs(specs...))
	if err != nil {
		t.Fatal(err)
	}
	for _, job := range loaded.Jobs {
		job.Package = loaded.Name()
	}
	if err := snapshot.Take(t.Context(), loaded, Runner(time.Minute)); err != nil {
		t.Fatal(err)
	}
	return loaded
}

// Jobs returns a job for each spec.
func Jobs(specs ...Spec) []*load.Job {
	var jobs []*load.Job
	for i, spec := range specs {
		jobs = append(jobs, &load.Job{File: spec.File, Samples: spec.Samples, Specialization: goinput.Specialization{
			Name: spec.Entry, Entry: spec.Entry, Func: cmp.Or(spec.Func, fmt.Sprint("Generated", i)),
			StandAlone: spec.StandAlone, Instances: []goinput.Instance{{Statics: spec.Statics}},
		}})
	}
	return jobs
}

// Runner starts helper programs as ordinary processes.
func Runner(patience time.Duration) session.Runner {
	start := func(command session.Command) (session.Process, error) {
		cmd := exec.Command(command.Path)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = command.Stdin, command.Stdout, command.Stderr
		return &process{cmd: cmd}, cmd.Start()
	}
	return session.Runner{Start: start, Patience: patience, Output: 16 << 20}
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

// Module makes a module of one file, for a test that is slow and may run in parallel. It returns its folder.
func Module(t *testing.T, source string) string {
	testenv.SkipIfShort(t)
	t.Parallel()
	folder := t.TempDir()
	testenv.Write(t, folder, "go.mod", "module example.com/p\n\ngo 1.21\n")
	testenv.Write(t, folder, "p.go", source)
	return folder
}

// WantError fails unless an error has some text, or with "", unless there is none.
func WantError(t *testing.T, name string, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got the error %v, want %q", name, err, want)
	}
}
