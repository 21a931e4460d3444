package gosource

import (
	"cmp"
	"math"
	"time"

	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/internal/gosrc/session"
)

// defaultPatience is the time limit on init and on the constructors of one instance. It is
// shorter than a stage's, since they only read data.
const defaultPatience = 30 * time.Second

// helpers returns a runner of confined helper programs.
func (s *Sources) helpers(limits quota.Limits) (session.Runner, error) {
	scratch, err := s.Runner.Scratch()
	if err != nil {
		return session.Runner{}, err
	}
	return session.Runner{
		Patience: cmp.Or(limits.Time, defaultPatience),
		Output:   int(min(limits.Or(quota.DefaultLimits()).Output, math.MaxInt32)),
		Scratch:  scratch,
		Start: func(command session.Command) (session.Process, error) {
			return s.Runner.StartProgram(process.Program{
				Path: command.Path, Scratch: command.Scratch, Read: command.Read,
				Stdin: command.Stdin, Stdout: command.Stdout, Stderr: command.Stderr,
			}, limits.Or(quota.DefaultLimits()))
		},
	}, nil
}
