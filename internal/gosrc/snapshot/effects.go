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

// errMoreVariables is the error of a walk that came to a variable with no first state of its own.
var errMoreVariables = errors.New("the static values lead to more variables")

// A watch is the first state of some variables.
type watch struct {
	variables []*types.Var
	state     *goinput.Snapshot
}

// recordVariables must be called before any static value is made. A library's variables often lead to the same large
// heap, so they are recorded together until one is seen to change.
func (s *subject) recordVariables() error {
	s.memory.forget()
	s.watches, s.watchCounts = map[*load.Job][]watch{}, map[*load.Job]int{}
	for _, job := range s.source.Jobs {
		var together []*types.Var
		var groups [][]*types.Var
		for _, variable := range s.watchedBy(job) {
			if s.program.watchesApart || s.isStandard(variable) {
				groups = append(groups, []*types.Var{variable})
			} else {
				together = append(together, variable)
			}
			s.watchCounts[job]++
		}
		if together != nil {
			groups = append(groups, together)
		}
		for _, variables := range groups {
			state, err := s.stateOf(variables)
			if err != nil {
				return err
			}
			s.watches[job] = append(s.watches[job], watch{variables, state})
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

// stateOf records some variables and all that they lead to. Of the standard library's, it records the variable alone.
func (s *subject) stateOf(variables []*types.Var) (*goinput.Snapshot, error) {
	if address, isLinked := s.addressOf(variables[0]); isLinked && s.isStandard(variables[0]) {
		data, err := s.memory.read(address, s.layouts.of(variables[0].Type()).size)
		return &goinput.Snapshot{Objects: []goinput.Object{{Data: slices.Clone(data)}}}, err
	}
	walk := newWalk(s, load.NewReach(s.source, s.declarations))
	for _, variable := range variables {
		walk.addVariable(variable)
	}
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
	if len(s.watchedBy(job)) > s.watchCounts[job] {
		return errMoreVariables
	}
	for _, w := range s.watches[job] {
		state, err := s.stateOf(w.variables)
		if err != nil {
			return err
		}
		if reflect.DeepEqual(state, w.state) {
			continue
		}
		if len(w.variables) > 1 {
			s.program.watchesApart = true
			return errMoreVariables
		}
		variable := w.variables[0]
		fault := diag.New("GocallWrites", "making the static values changed the variable %s, which %s can read; "+
			"a gocall does not run in your program, so there it would not be changed", variable.Name(), job.Entry).
			Try("return what the gocall finds as part of its value, or set the variable in init")
		position := s.source.Program.Fset.PositionFor(variable.Pos(), false)
		fault.Place = diag.Place{File: s.source.Path(position.Filename), Line: position.Line}
		return fault
	}
	return nil
}
