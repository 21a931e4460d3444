package goload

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

	"github.com/nauxflow/nauxflow/internal/goload/helper"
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

// A session is a conversation with one run of a helper program.
type session struct {
	ctx       context.Context
	process   Process
	questions *os.File
	output    *os.File
	answers   *bufio.Reader
	console   *console
	patience  time.Duration
	// outputLimit is the runner's Output.
	outputLimit int
	// anchor is the address of helper.Anchor.
	anchor uint64
}

// largestPayload is more than any snapshot may hold.
const largestPayload = 1 << 30

// A death is the error of a helper program that ended, or was ended, before it answered.
type death struct {
	// how continues a sentence about the program.
	how string
	// timedOut says that it was ended for taking too long.
	timedOut bool
}

func (d *death) Error() string { return d.how }

func isDeath(err error) bool {
	_, ok := errors.AsType[*death](err)
	return ok
}

// start runs a helper program until its package is initialized.
func (p *Package) start(ctx context.Context, runner Runner, program, scratch string) (*session, error) {
	stdin, questions, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	output, stdout, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, questions.Close())
	}
	s := &session{
		ctx: ctx, questions: questions, output: output, answers: bufio.NewReader(output),
		console:  newConsole(runner.Output),
		patience: runner.Patience, outputLimit: runner.Output,
	}
	s.process, err = runner.Start(Command{
		Path: program, Scratch: scratch, Read: p.modules, Stdin: stdin, Stdout: stdout, Stderr: s.console,
	})
	_ = stdout.Close()
	if err != nil {
		return nil, errors.Join(err, questions.Close(), output.Close())
	}
	context.AfterFunc(s.console.flooded, s.process.Kill)
	var greeting helper.Answer
	err = s.within(s.patience, func() error {
		if err := s.skipToMarker(); err != nil {
			return err
		}
		if err := json.NewEncoder(questions).Encode(p.manifest()); err != nil {
			return err
		}
		greeting, _, err = s.receive()
		return err
	})
	if err != nil {
		s.close()
		return nil, err
	}
	s.anchor = greeting.Addresses[0]
	return s, nil
}

// skipToMarker passes to the console what other packages print before the helper has taken its streams.
func (s *session) skipToMarker() error {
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
func (s *session) readLine() (line []byte, err error) {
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

func (p *Package) manifest() helper.Manifest {
	manifest := helper.Manifest{Folder: p.folder}
	for _, job := range p.Jobs {
		byKey := map[string][]helper.Static{}
		manifest.Statics = append(manifest.Statics, byKey)
		if job.Err != nil {
			continue
		}
		for _, instance := range job.all() {
			byKey[instance.Key] = job.helperStatics(instance)
		}
	}
	return manifest
}

func (s *session) close() {
	s.process.Kill()
	s.process.Wait()
	_ = s.questions.Close()
	_ = s.output.Close()
}

// ask returns the answer to a question, and its payload.
func (s *session) ask(question helper.Question, patience time.Duration) (helper.Answer, []byte, error) {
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

// next returns the answer that follows one which only showed progress.
func (s *session) next(patience time.Duration) (answer helper.Answer, err error) {
	err = s.within(patience, func() (err error) {
		answer, _, err = s.receive()
		return err
	})
	return answer, err
}

func (s *session) receive() (answer helper.Answer, payload []byte, err error) {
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
func (s *session) within(patience time.Duration, exchange func() error) error {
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
		return &death{how: "printed more than its output limit of " + humanize.IBytes(uint64(s.outputLimit))}
	case !inTime:
		return &death{how: fmt.Sprintf("did not finish in %v", patience), timedOut: true}
	}
	return &death{how: ending + s.console.cause()}
}
