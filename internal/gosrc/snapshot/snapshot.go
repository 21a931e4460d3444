// Package snapshot records the static values of a package's jobs, and the variables that their entries reach.
//
// The helper program makes the static values and then only serves its memory. The walk is made here, in the
// types that go/types gives, so it reaches the unexported variables of any package. The program's debugging
// information says where those are, and where a closure keeps what it captured.
//
// It is trusted. It is right because it copies and does not interpret: memory is read in the layout that the
// compiler gives its type, and whatever overlaps becomes one object, so references are equal just where they were. A
// reference that it cannot follow for certain is marked opaque, and nothing is known of it but that it is not nil.
//
// These are opaque, so the generated code uses the real thing:
//
//   - channels, unsafe.Pointers, and memory that is used as two unrelated types;
//   - maps whose keys hold pointers or NaNs;
//   - a generic function as a value, and a closure that one made;
//   - a function literal that shares its line with another of the same type;
//   - a type that is declared in a function, if the package has another of the same name and fields.
package snapshot

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/load/helper"
	"github.com/nauxflow/nauxflow/internal/gosrc/session"
)

// Take makes the static values of every job, with one build. It fills in each
// instance's Snapshot, or says in the job's Outcomes why it could not.
func Take(ctx context.Context, p *load.Package, runner session.Runner) error {
	scratch, err := os.MkdirTemp(runner.Scratch, "nauxflow-go-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	declared := load.NewBodies(p.Program)
	for _, job := range p.Jobs {
		if len(job.Instances) > 0 && job.Err == nil {
			job.Reach = load.NewReach(p, declared)
			job.Reach.AddFunction(job.Function)
		}
	}
	for {
		program, err := buildReadable(ctx, p, scratch, p.Unoptimized)
		if err != nil {
			return err
		}
		for err = errMoreVariables; errors.Is(err, errMoreVariables); {
			err = snapshotJobs(ctx, p, runner, program)
		}
		if err != nil || len(program.lacking) == 0 {
			return err
		}
		p.Unoptimized = slices.Concat(p.Unoptimized, slices.Sorted(maps.Keys(program.lacking)))
	}
}

// A readableProgram is a helper program whose memory can be read.
type readableProgram struct {
	path, scratch string
	symbols       *symbols
	// plain has the packages that are not optimized, and remarks what the compiler said of their closures.
	plain   []string
	remarks map[capturedName][]captureRemark
	// lacking has the other packages whose closures a walk has met. Such a walk is made again.
	lacking map[string]bool
	// watchesApart says that a gocall has changed one of some variables, and that each is now watched by itself.
	watchesApart bool
}

func buildReadable(ctx context.Context, p *load.Package, scratch string, plain []string) (*readableProgram, error) {
	overlay, err := p.Overlay(load.Hook{})
	if err != nil {
		return nil, err
	}
	flags := []string{"-ldflags=-s=false -w=false -compressdwarf=false"}
	for _, path := range plain {
		flags = append(flags, "-gcflags="+path+"="+plainFlags)
	}
	path, printed, err := p.Build(ctx, scratch, overlay, flags...)
	if err != nil {
		return nil, err
	}
	program := &readableProgram{path: path, scratch: scratch, plain: plain, remarks: captureRemarks(printed)}
	program.lacking = map[string]bool{}
	program.symbols, err = readSymbols(path)
	return program, err
}

func snapshotJobs(ctx context.Context, p *load.Package, runner session.Runner, program *readableProgram) error {
	var running *subject
	defer func() { running.close() }()
	for number, job := range p.Jobs {
		if len(job.Instances) == 0 || job.Err != nil {
			continue
		}
		if running == nil {
			started, err := session.Start(ctx, p, runner, program.path, program.scratch)
			if err != nil {
				return session.InitError(p, err)
			}
			running = newSubject(p, started, program)
			if err := running.recordVariables(); err != nil {
				return session.InitError(p, err)
			}
		}
		err := running.snapshotJob(number, job)
		if session.IsDeath(err) {
			running.close()
			running = nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

// snapshotJob fills in a job's outcomes. If the program dies it gives up on the rest,
// since each might take as long to fail.
func (s *subject) snapshotJob(number int, job *load.Job) error {
	job.Outcomes = make([]load.Outcome, len(job.Instances))
	for i := range job.Instances {
		outcome, err := s.snapshotInstance(number, job, &job.Instances[i])
		job.Outcomes[i] = outcome
		if session.IsDeath(err) {
			job.Outcomes[i].Err = diag.New("GoStatic", "making the static values %v", err).Try(session.ConfinementHint)
			if names := job.Constructors(); len(names) == 1 {
				job.Outcomes[i].Err = diag.New("GoStatic", "%s %v", names[0], err).Try(session.ConfinementHint)
			}
			skipped := diag.New("GoStatic", "not tried, after the failure of %q", job.Instances[i].Key)
			for later := i + 1; later < len(job.Instances); later++ {
				job.Outcomes[later].Err = skipped
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *subject) snapshotInstance(number int, job *load.Job, instance *goinput.Instance) (load.Outcome, error) {
	question := helper.Question{Operation: helper.Make, Job: number, Key: instance.Key}
	made, _, err := s.session.Ask(question, s.session.Patience)
	if err != nil {
		return load.Outcome{}, err
	}
	if made.Error != "" {
		static := instance.Statics[made.Static]
		fault := diag.New("GoStatic", "the static value %s: %s", static.Parameter, made.Error).
			Try("change the value, or the Go that takes it; data is decoded as encoding/json would")
		return load.Outcome{Err: fault, Parameter: static.Parameter}, nil
	}
	s.memory.forget()
	walk := newWalk(s, job.Reach)
	for i, static := range instance.Statics {
		walk.addParameter(made.Addresses[i], job.ParameterType(static.Parameter))
	}
	instance.Snapshot, err = walk.snapshot()
	if err == nil {
		err = s.checkVariables(job)
	}
	if _, refused := errors.AsType[diag.Diagnostic](err); refused {
		return load.Outcome{Err: err}, nil
	}
	return load.Outcome{Doc: made.Doc}, err
}
