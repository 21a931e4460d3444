// Package session talks with a running helper program. The program holds the user's code, so it may hang, die or
// print without end. Each of those ends the session with a [Death], and nothing that it says is taken for more
// than an answer.
//
// It is trusted. It is right because each answer is read whole before the next question is asked, so none is taken
// for that of another, and a program that fails to answer is never asked again.
package session

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/load/helper"
)

// A Runner starts helper programs.
type Runner struct {
	Start func(Command) (Process, error)
	// Patience is how long init, or the constructors of one instance, may take.
	Patience time.Duration
	// Output is how many bytes the program may print while it answers one question, and how long an answer may be.
	Output int
	// Scratch is a folder for temporary files. If it is empty, that is the system's.
	Scratch string
}

// A Command is a helper program to start.
type Command struct {
	Path string
	// Scratch is a folder that it may write to, and Read those that it may read.
	Scratch       string
	Read          []string
	Stdin, Stdout *os.File
	Stderr        io.Writer
}

// A Process is a running helper program.
type Process interface {
	Kill()
	// Wait returns how the process ended, once it has and all its output has been passed on.
	Wait() string
}

// A Session is a conversation with one run of a helper program.
type Session struct {
	ctx       context.Context
	process   Process
	questions *os.File
	output    *os.File
	answers   *bufio.Reader
	console   *console
	Patience  time.Duration
	// outputLimit is the runner's Output.
	outputLimit int
	// Anchor is the address of helper.Anchor.
	Anchor uint64
}

// largestPayload is more than any snapshot may hold.
const largestPayload = 1 << 30

// A Death is the error of a helper program that ended, or was ended, before it answered.
type Death struct {
	// How continues a sentence about the program.
	How string
	// TimedOut says that it was ended for taking too long.
	TimedOut bool
}

// Error continues a sentence about the program.
func (d *Death) Error() string { return d.How }

// IsDeath reports whether an error is a [Death].
func IsDeath(err error) bool {
	_, ok := errors.AsType[*Death](err)
	return ok
}

// Start runs a helper program until its package is initialized.
func Start(ctx context.Context, p *load.Package, runner Runner, program, scratch string) (*Session, error) {
	stdin, questions, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	output, stdout, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, questions.Close())
	}
	s := &Session{
		ctx: ctx, questions: questions, output: output, answers: bufio.NewReader(output),
		console:  newConsole(runner.Output),
		Patience: runner.Patience, outputLimit: runner.Output,
	}
	s.process, err = runner.Start(Command{
		Path: program, Scratch: scratch, Read: p.Modules, Stdin: stdin, Stdout: stdout, Stderr: s.console,
	})
	_ = stdout.Close()
	if err != nil {
		return nil, errors.Join(err, questions.Close(), output.Close())
	}
	context.AfterFunc(s.console.flooded, s.process.Kill)
	var greeting helper.Answer
	err = s.within(s.Patience, func() error {
		if err := s.skipToMarker(); err != nil {
			return err
		}
		if err := json.NewEncoder(questions).Encode(manifest(p)); err != nil {
			return err
		}
		greeting, _, err = s.receive()
		return err
	})
	if err != nil {
		s.Close()
		return nil, err
	}
	s.Anchor = greeting.Addresses[0]
	return s, nil
}

// skipToMarker passes to the console what other packages print before the helper has taken its streams.
func (s *Session) skipToMarker() error {
	for {
		line, err := s.readLine()
		printed, isLast := bytes.CutSuffix(line, []byte(helper.Marker))
		_, _ = s.console.Write(printed)
		if isLast || err != nil {
			return err
		}
	}
}

// readLine stops at the limit on output.
func (s *Session) readLine() (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = s.answers.ReadSlice('\n')
		line = append(line, part...)
		if len(line) > s.outputLimit {
			s.console.flood()
			return nil, bufio.ErrBufferFull
		}
	}
	return line, err
}

func manifest(p *load.Package) helper.Manifest {
	manifest := helper.Manifest{Folder: p.Folder}
	for _, job := range p.Jobs {
		byKey := map[string][]helper.Static{}
		manifest.Statics = append(manifest.Statics, byKey)
		if job.Err != nil {
			continue
		}
		for _, instance := range job.AllInstances() {
			byKey[instance.Key] = helperStatics(job, instance)
		}
	}
	return manifest
}

// Close ends the program.
func (s *Session) Close() {
	s.process.Kill()
	s.process.Wait()
	_ = s.questions.Close()
	_ = s.output.Close()
}

// Ask returns the answer to a question, and its payload.
func (s *Session) Ask(question helper.Question, patience time.Duration) (helper.Answer, []byte, error) {
	var answer helper.Answer
	var payload []byte
	s.console.clear()
	err := s.within(patience, func() error {
		err := json.NewEncoder(s.questions).Encode(question)
		if err == nil {
			answer, payload, err = s.receive()
		}
		return err
	})
	return answer, payload, err
}

// Next returns the answer that follows one which only showed progress.
func (s *Session) Next(patience time.Duration) (answer helper.Answer, err error) {
	err = s.within(patience, func() (err error) {
		answer, _, err = s.receive()
		return err
	})
	return answer, err
}

func (s *Session) receive() (answer helper.Answer, payload []byte, err error) {
	line, err := s.readLine()
	if err != nil {
		return answer, nil, err
	}
	if err := json.Unmarshal(line, &answer); err != nil {
		return answer, nil, err
	}
	if answer.Payload < 0 || answer.Payload > largestPayload {
		return answer, nil, errors.New("the payload is too large")
	}
	payload = make([]byte, answer.Payload)
	_, err = io.ReadFull(s.answers, payload)
	return answer, payload, err
}

// within has an exchange with the program, which it ends if that fails or takes too long.
func (s *Session) within(patience time.Duration, exchange func() error) error {
	limited, cancel := context.WithTimeout(s.ctx, patience)
	defer cancel()
	spare := context.AfterFunc(limited, s.process.Kill)
	err := exchange()
	inTime := spare()
	if err == nil && inTime && s.console.flooded.Err() == nil {
		return nil
	}
	// A program that closed its output is about to end by itself, and says why.
	lastChance := time.AfterFunc(time.Second, s.process.Kill)
	defer lastChance.Stop()
	ending := s.process.Wait()
	switch {
	case s.ctx.Err() != nil:
		return s.ctx.Err()
	case s.console.flooded.Err() != nil:
		return &Death{How: "printed more than its output limit of " + humanize.IBytes(uint64(s.outputLimit))}
	case !inTime:
		return &Death{How: fmt.Sprintf("did not finish in %v", patience), TimedOut: true}
	}
	return &Death{How: ending + s.console.cause()}
}

// InitError turns the death of a program that was being started into a diagnostic. Other errors stay as they are.
func InitError(p *load.Package, err error) error {
	if !IsDeath(err) {
		return err
	}
	fault := diag.New("GoInit", "initializing package %s %v", p.Root.Name, err).Try(ConfinementHint)
	fault.Place.File = p.Folder
	return fault
}

// ConfinementHint is for an error of code that may work outside the helper program.
const ConfinementHint = "this code runs confined: it can read the module's files, but cannot use the network, " +
	"start a process or see the environment; a limits block sets its time and memory"

func helperStatics(job *load.Job, instance goinput.Instance) []helper.Static {
	statics := []helper.Static{}
	for _, static := range instance.Statics {
		converted := helper.Static{Parameter: job.Position(static.Parameter), Call: static.Call}
		for _, arg := range static.Args {
			converted.Args = append(converted.Args, helper.Data(arg))
		}
		statics = append(statics, converted)
	}
	return statics
}
