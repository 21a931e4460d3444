// Package gosource is the host's side of a Go source. For each package, it reads what the
// pipeline file declares, has the toolchain take snapshots, and has those lowered to Core,
// all once. Afterwards it judges each residual, and compares the generated Go with the original.
//
// It is trusted. The proof lets a residual bail anywhere, and the generated function then calls the original from
// the start. That is right because the review here refuses a residual in which a Bail can follow an effect, on any
// path, whether or not that path can be taken.
package gosource

import (
	"cmp"
	"context"
	"path/filepath"
	"sync"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/internal/gocommand"
	"github.com/nauxflow/nauxflow/internal/gosrc/compare"
	"github.com/nauxflow/nauxflow/internal/gosrc/complete"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// Sources holds the Go packages of one command. It is safe for concurrent use.
type Sources struct {
	// Chosen are the specializations that the command works on.
	Chosen []*config.Spec
	// Lower calls the stage that lowers Go.
	Lower  func(ctx context.Context, request []byte, limits quota.Limits) ([]byte, error)
	Runner *process.Runner
	// Limits are those of the command line.
	Limits quota.Limits
	// Options describe the build, if the functions are for only one.
	Options load.Options

	mutex    sync.Mutex
	packages map[string]*sourcePackage
}

// A sourcePackage is one folder, and every specialization of it.
type sourcePackage struct {
	once sync.Once
	// err is what stopped them all.
	err       error
	loaded    *load.Package
	limits    quota.Limits
	groups    []*group
	instances map[*config.Spec]*Instance
}

// A group is the keys of one block that have the same entry and static parameters.
type group struct {
	job *load.Job
	// instances matches the job's Instances.
	instances []*Instance
	lowered   *golowered.Specialization
	source    *declare.Source
	// assumed has what the user has promised.
	assumed []string
	// opened has the paths that are looked at while its values are made, if it knowsOpened.
	opened      []string
	knowsOpened bool
	openedMutex sync.Mutex
	// compared is set by [Sources.Compare].
	compared *compare.Comparison
}

// An Instance is one specialization of a Go source.
type Instance struct {
	// Doc is what its static values say of themselves, in paragraphs.
	Doc []string

	spec        *config.Spec
	owner       *sourcePackage
	group       *group
	declaration []byte
	// lowered is the rest of what the lowering gave for it.
	lowered golowered.Instance
	// needs and fallsBack are of its residual, once that has been reviewed.
	needs     *complete.Needs
	fallsBack bool
	// substitute, if there is one, is the program that is printed instead.
	substitute []byte
	err        error
}

// Declare returns the lowered source and the static values of a chosen specialization.
func (s *Sources) Declare(ctx context.Context, spec *config.Spec) (*declare.Declared, error) {
	p := s.packageOf(spec)
	p.once.Do(func() { p.err = s.load(ctx, p, spec) })
	instance := p.instances[spec]
	if err := cmp.Or(instance.err, p.err); err != nil {
		return nil, placed(err, spec.Place("source"))
	}
	return instance.declare()
}

// Instance returns a specialization that has been declared, or nil if its source is not Go.
func (s *Sources) Instance(spec *config.Spec) *Instance {
	if !spec.IsGo {
		return nil
	}
	return s.packageOf(spec).instances[spec]
}

func (s *Sources) packageOf(spec *config.Spec) *sourcePackage {
	folder := realPath(spec.Source)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.packages == nil {
		s.packages = map[string]*sourcePackage{}
	}
	if s.packages[folder] == nil {
		s.packages[folder] = &sourcePackage{}
	}
	return s.packages[folder]
}

// realPath returns one name for a folder, however it was written.
func realPath(folder string) string {
	absolute, _ := filepath.Abs(folder)
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	return absolute
}

// placed gives a place to the diagnostics that have none.
func placed(err error, at diag.Place) error {
	return problem.Rewrite(err, func(d *diag.Diagnostic) {
		if d.Place.File == "" {
			d.Place = at
		}
	})
}

// classified sorts an error of package load.
func classified(err error) error {
	faults := diag.From(err)
	if faults == nil {
		return err
	}
	if full := gocommand.FullDisk(err); full != nil {
		return full
	}
	class := problem.Invalid
	switch faults[0].Code {
	case "NoGoToolchain":
		class = problem.Failed
	case "StaticTooLarge", "GocallWrites", "Differs", "GeneratedGo":
		class = problem.Refused
	}
	return problem.Rewrite(class.Wrap(err), func(d *diag.Diagnostic) { d.Place = withSnippet(d.Place) })
}
