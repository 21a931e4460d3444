package snapshot

import (
	"errors"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// This file finds what a gocall changes besides making its value. A gocall runs only in the helper program, so a
// variable that it sets would not be set where the generated function runs. Each variable that an entry can reach
// is recorded before any static value is made, and compared after each.

// errMoreVariables is the error of a walk that came to a variable which was not recorded at the start.
var errMoreVariables = errors.New("the static values lead to more variables")

// recordVariables must be called before any static value is made.
func (s *subject) recordVariables() error {
	s.memory.forget()
	s.initial = map[*types.Var]*goinput.Snapshot{}
	for _, job := range s.source.Jobs {
		for _, variable := range s.watchedBy(job) {
			if s.initial[variable] != nil {
				continue
			}
			state, err := s.stateOf(variable)
			if err != nil {
				return err
			}
			s.initial[variable] = state
		}
	}
	return nil
}

// watchedBy lists the variables that no gocall may change, for one job. If that has no gocall of its own, another
// job's can still spoil a frozen variable. Any other that a gocall writes is read at run time.
func (s *subject) watchedBy(job *load.Job) []*types.Var {
	if job.Reach == nil {
		return nil
	}
	hasGocall := len(job.Constructors()) > 0
	return slices.DeleteFunc(slices.Clone(job.Reach.Variables), func(variable *types.Var) bool {
		isFrozen := slices.Contains(job.Frozen, variable.Pkg().Path()+"."+variable.Name())
		return !hasGocall && !isFrozen || s.isCache(variable)
	})
}

// isCache reports whether a variable can change with no effect on what code computes: a pool, a lock, or one that
// the standard library keeps to itself.
func (s *subject) isCache(variable *types.Var) bool {
	name := strings.TrimPrefix(variable.Type().String(), "*")
	return s.isStandard(variable) && !variable.Exported() ||
		slices.Contains([]string{"sync.Pool", "sync.Mutex", "sync.RWMutex"}, name)
}

func (s *subject) isStandard(variable *types.Var) bool {
	return s.source.StandardFiles[s.source.Program.Fset.File(variable.Pos()).Name()]
}

// stateOf records a variable and all that it leads to. Of the standard library's, it records the variable alone.
func (s *subject) stateOf(variable *types.Var) (*goinput.Snapshot, error) {
	if address, isLinked := s.addressOf(variable); isLinked && s.isStandard(variable) {
		data, err := s.memory.read(address, s.layouts.of(variable.Type()).size)
		return &goinput.Snapshot{Objects: []goinput.Object{{Data: slices.Clone(data)}}}, err
	}
	walk := newWalk(s, load.NewReach(s.source, s.declarations))
	walk.addVariable(variable)
	err := walk.scanAll()
	if _, cannotBeRecorded := errors.AsType[diag.Diagnostic](err); cannotBeRecorded {
		return &goinput.Snapshot{}, nil // and neither can the instance, which says why
	}
	if err != nil {
		return nil, err
	}
	walk.formBlocks()
	state, err := newNumbering(walk).snapshot()
	return &state, err
}

// checkVariables returns a diagnostic if a gocall has changed a variable that a job's entry can reach.
func (s *subject) checkVariables(job *load.Job) error {
	for _, variable := range s.watchedBy(job) {
		if s.initial[variable] == nil {
			return errMoreVariables
		}
		state, err := s.stateOf(variable)
		if err != nil {
			return err
		}
		if reflect.DeepEqual(state, s.initial[variable]) {
			continue
		}
		fault := diag.New("GocallWrites", "making the static values changed the variable %s, which %s can read; "+
			"a gocall does not run in your program, so there it would not be changed", variable.Name(), job.Entry).
			Try("return what the gocall finds as part of its value, or set the variable in init")
		position := s.source.Program.Fset.PositionFor(variable.Pos(), false)
		fault.Place = diag.Place{File: s.source.Path(position.Filename), Line: position.Line}
		return fault
	}
	return nil
}
