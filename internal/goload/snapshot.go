package goload

import (
	"context"
	"errors"
	"os"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/goinput"
	"github.com/nauxflow/nauxflow/internal/goload/helper"
)

// Snapshot makes the static values of every job, with one build. It fills in each
// instance's Snapshot, or says in the job's Outcomes why it could not.
func (p *Package) Snapshot(ctx context.Context, runner Runner) error {
	scratch, err := os.MkdirTemp(runner.Scratch, "nauxflow-go-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	declared := newDeclarations(p.Program)
	for _, job := range p.Jobs {
		if len(job.Instances) > 0 && job.Err == nil {
			job.reach = newReach(p, declared)
			job.reach.function(job.entry)
		}
	}
	for plain := []string(nil); ; {
		program, err := p.buildReadable(ctx, scratch, plain)
		if err != nil {
			return err
		}
		for err = errMoreVariables; errors.Is(err, errMoreVariables); {
			err = p.snapshotJobs(ctx, runner, program)
		}
		another, again := errors.AsType[*needsPlain](err)
		if !again {
			return err
		}
		plain = append(plain, another.path)
	}
}

// A readableProgram is a helper program whose memory can be read.
type readableProgram struct {
	path, scratch string
	symbols       *symbols
	// plain has the packages that are not optimized, and remarks what the compiler said of their closures.
	plain   []string
	remarks map[capturedName][]captureRemark
}

func (p *Package) buildReadable(ctx context.Context, scratch string, plain []string) (*readableProgram, error) {
	overlay, err := p.overlay(hook{})
	if err != nil {
		return nil, err
	}
	flags := []string{"-ldflags=-s=false -w=false -compressdwarf=false"}
	for _, path := range plain {
		flags = append(flags, "-gcflags="+path+"="+plainFlags)
	}
	path, printed, err := p.build(ctx, scratch, overlay, flags...)
	if err != nil {
		return nil, err
	}
	program := &readableProgram{path: path, scratch: scratch, plain: plain, remarks: captureRemarks(printed)}
	program.symbols, err = readSymbols(path)
	return program, err
}

func (p *Package) snapshotJobs(ctx context.Context, runner Runner, program *readableProgram) error {
	var running *subject
	defer func() { running.close() }()
	for number, job := range p.Jobs {
		if len(job.Instances) == 0 || job.Err != nil {
			continue
		}
		if running == nil {
			session, err := p.start(ctx, runner, program.path, program.scratch)
			if err != nil {
				return p.initError(err)
			}
			running = newSubject(p, session, program)
			if err := running.recordVariables(); err != nil {
				return p.initError(err)
			}
		}
		err := running.snapshotJob(number, job)
		if isDeath(err) {
			running.close()
			running = nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (p *Package) initError(err error) error {
	if !isDeath(err) {
		return err
	}
	fault := diag.New("GoInit", "initializing package %s %v", p.root.Name, err).Try(confinementHint)
	fault.Place.File = p.folder
	return fault
}

const confinementHint = "this code runs confined: it can read the module's files, but cannot use the network, " +
	"start a process or see the environment; a limits block sets its time and memory"

// snapshotJob fills in a job's outcomes. If the program dies it gives up on the rest,
// since each might take as long to fail.
func (s *subject) snapshotJob(number int, job *Job) error {
	job.Outcomes = make([]Outcome, len(job.Instances))
	for i := range job.Instances {
		outcome, err := s.snapshotInstance(number, job, &job.Instances[i])
		job.Outcomes[i] = outcome
		if isDeath(err) {
			job.Outcomes[i].Err = diag.New("GoStatic", "making the static values %v", err).Try(confinementHint)
			if names := job.constructors(); len(names) == 1 {
				job.Outcomes[i].Err = diag.New("GoStatic", "%s %v", names[0], err).Try(confinementHint)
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

func (s *subject) snapshotInstance(number int, job *Job, instance *goinput.Instance) (Outcome, error) {
	question := helper.Question{Operation: helper.Make, Job: number, Key: instance.Key}
	made, _, err := s.session.ask(question, s.session.patience)
	if err != nil {
		return Outcome{}, err
	}
	if made.Error != "" {
		static := instance.Statics[made.Static]
		fault := diag.New("GoStatic", "the static value %s: %s", static.Parameter, made.Error).
			Try("change the value, or the Go that takes it; data is decoded as encoding/json would")
		return Outcome{Err: fault, Parameter: static.Parameter}, nil
	}
	s.memory.forget()
	walk := newWalk(s, job.reach)
	for i, static := range instance.Statics {
		walk.addParameter(made.Addresses[i], job.parameterType(static.Parameter))
	}
	instance.Snapshot, err = walk.snapshot()
	if err == nil {
		err = s.checkVariables(job)
	}
	if _, refused := errors.AsType[diag.Diagnostic](err); refused {
		return Outcome{Err: err}, nil
	}
	return Outcome{Doc: made.Doc}, err
}

func (job *Job) helperStatics(instance goinput.Instance) []helper.Static {
	statics := []helper.Static{}
	for _, static := range instance.Statics {
		converted := helper.Static{Parameter: job.position(static.Parameter), Call: static.Call}
		for _, arg := range static.Args {
			converted.Args = append(converted.Args, helper.Data(arg))
		}
		statics = append(statics, converted)
	}
	return statics
}
