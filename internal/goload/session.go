package goload

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/nauxflow/nauxflow/internal/goload/helper"
)

// A Runner starts helper programs.
type Runner struct {
	Start func(Command) (Process, error)
	// Patience is how long init, or the constructors of one instance, may take.
	Patience time.Duration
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
	// anchor is the address of helper.Anchor.
	anchor uint64
}

// A death is the error of a helper program that ended, or was ended, before it answered.
type death struct {
	// how continues a sentence about the program.
	how string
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
		console: &console{}, patience: runner.Patience,
	}
	s.process, err = runner.Start(Command{
		Path: program, Scratch: scratch, Read: p.modules, Stdin: stdin, Stdout: stdout, Stderr: s.console,
	})
	_ = stdout.Close()
	if err != nil {
		return nil, errors.Join(err, questions.Close(), output.Close())
	}
	var greeting helper.Answer
	err = s.within(s.patience, func() error {
		if err := json.NewEncoder(questions).Encode(p.manifest()); err != nil {
			return err
		}
		for line := ""; !strings.HasSuffix(line, helper.Marker); {
			if line, err = s.answers.ReadString('\n'); err != nil {
				return err
			}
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
	err := s.within(patience, func() error {
		err := json.NewEncoder(s.questions).Encode(question)
		if err == nil {
			answer, payload, err = s.receive()
		}
		return err
	})
	return answer, payload, err
}

func (s *session) receive() (answer helper.Answer, payload []byte, err error) {
	line, err := s.answers.ReadBytes('\n')
	if err != nil {
		return answer, nil, err
	}
	if err := json.Unmarshal(line, &answer); err != nil {
		return answer, nil, err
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
	if err == nil && inTime {
		return nil
	}
	// A program that closed its output is about to end by itself, and says why.
	lastChance := time.AfterFunc(time.Second, s.process.Kill)
	defer lastChance.Stop()
	ending := s.process.Wait()
	switch {
	case s.ctx.Err() != nil:
		return s.ctx.Err()
	case !inTime:
		return &death{fmt.Sprintf("did not finish in %v", patience)}
	}
	return &death{ending + s.console.cause()}
}

// A console keeps the end of what a program prints.
type console struct {
	mutex sync.Mutex
	text  []byte
}

func (c *console) Write(text []byte) (int, error) {
	const kept = 256 << 10
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.text = append(c.text, text...)
	if len(c.text) > 2*kept {
		c.text = c.text[len(c.text)-kept:]
	}
	return len(text), nil
}

// cause returns the line that best says why the program ended, after a colon.
func (c *console) cause() string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	cause := ""
	for line := range strings.Lines(strings.TrimSpace(string(c.text))) {
		cause = fmt.Sprintf(": %.500s", strings.TrimSpace(line))
		if strings.Contains(line, "all goroutines are asleep") {
			return ": it would hang, because all its goroutines wait for ever"
		}
		if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
			break
		}
	}
	return cause
}
