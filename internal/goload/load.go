// Package goload runs the user's Go toolchain on a source package. It loads the
// package with `go list`, takes snapshots of its static values, and compares
// generated functions with their originals.
//
// Both of the last two build one helper program: the package itself, with the
// package [helper] and a few more files laid over its folder by `go build -overlay`.
// Nothing is written to the user's folders.
//
// For a snapshot, the helper makes the static values and then only serves its
// memory. The walk is made here, in the types that go/types gives, so it reaches the
// unexported variables of any package. The program's debugging information says where
// those are, and where a closure keeps what it captured.
package goload

import (
	"cmp"
	"context"
	"fmt"
	"go/types"
	"go/version"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/goinput"
	"github.com/nauxflow/nauxflow/internal/gostale"
)

// A Job is one specialization of a package.
type Job struct {
	// Specialization has no snapshots until [Package.Snapshot] adds them.
	goinput.Specialization
	// File is the absolute path of the generated file, or "" if there is none.
	File string
	// KeepsComparison says that the comparison is kept as a test.
	KeepsComparison bool
	// Samples names the function that makes the user's own calls, if there is one.
	Samples string
	// ReadErrors are the exported errors that the generated function reads at run time.
	ReadErrors []*types.Var
	// Unchosen are instances that need no snapshot. They are here because init may call the generated function.
	Unchosen []goinput.Instance
	// Err says why the job as a whole cannot be done.
	Err error
	// Outcomes has one element for each instance, after [Package.Snapshot].
	Outcomes []Outcome
	// Comparison is set by [Package.Compare].
	Comparison Comparison

	entry *types.Func
	reach *reach
}

// An Outcome is what is known of an instance besides its snapshot.
type Outcome struct {
	// Err says why there is no snapshot. Parameter is the one at fault, if any is.
	Err       error
	Parameter string
	// Doc is what the static values say of themselves, in paragraphs.
	Doc []string
}

// A Package is a source package, loaded and checked.
type Package struct {
	Program *goinput.Program
	Jobs    []*Job

	toolchain *toolchain
	folder    string
	root      *packages.Package
	sources   []goinput.Package
	// paths gives the file on disk for each name in sources.
	paths map[string]string
	// standard has the names of the standard library's files.
	standard map[string]bool
	// modules are the folders of the main modules.
	modules []string
	// embeddings are the variables outside the standard library that embed files.
	embeddings []embedding
	// texts has the Go files outside the standard library, by their paths.
	texts map[string][]byte
	// listed has every package, by its path.
	listed map[string]*packages.Package
	// logsFiles says that the helper program is to report the files that it opens.
	logsFiles bool
}

// Load reads the package in a folder, as it is without the files that the jobs generate.
// A fault of one job alone is left in its Err.
func Load(ctx context.Context, folder string, jobs []*Job) (*Package, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	p := &Package{
		Jobs: jobs, folder: folder,
		paths: map[string]string{}, standard: map[string]bool{}, texts: map[string][]byte{},
	}
	if p.toolchain, err = findToolchain(ctx, folder); err != nil {
		return nil, err
	}
	listed, err := p.list(ctx)
	if err != nil {
		return nil, err
	}
	for _, one := range listed {
		if err := p.read(one); err != nil {
			return nil, err
		}
	}
	target := &p.sources[len(p.sources)-1]
	target.Files = p.withStubs(target.Files, declareOnly, nil)
	if p.Program, err = goinput.Check(p.Request()); err != nil {
		// The calls of a function whose entry is missing do not compile, which is not the news.
		if failed := slices.IndexFunc(jobs, (*Job).lacksStub); failed >= 0 && !isSyntaxError(err) {
			return nil, jobs[failed].Err
		}
		return nil, p.compileError(err)
	}
	for _, job := range jobs {
		if job.Err == nil {
			job.Err = p.bind(job)
		}
	}
	for _, job := range jobs {
		if job.Err == nil {
			job.Err = p.checkEmbedded(job)
		}
	}
	return p, nil
}

// Name returns the name in the package's clause.
func (p *Package) Name() string { return p.root.Name }

// Request returns the packages, with no specialization yet.
func (p *Package) Request() *goinput.Request {
	return &goinput.Request{GoVersion: p.toolchain.GOVERSION, GOARCH: p.toolchain.GOHOSTARCH, Packages: p.sources}
}

// IsOwn reports whether a file of the request is the user's own, which it is if it is in a main module.
func (p *Package) IsOwn(name string) bool {
	listed := p.listed[path.Dir(name)]
	return listed == p.root || listed != nil && listed.Module != nil && listed.Module.Main
}

// Path returns where on disk a file of the request is, or the name itself if it is no such file.
func (p *Package) Path(name string) string { return cmp.Or(p.paths[name], name) }

// blankFile takes a file's place in the overlay, and is in no build.
const blankFile = "//go:build ignore\n\npackage ignored\n"

// blanks returns an overlay that takes the generated files out of the build. It also has those that are yet
// to be written, since //go:embed will find them.
func (p *Package) blanks() map[string][]byte {
	overlay := map[string][]byte{}
	for _, job := range p.Jobs {
		for _, file := range p.written(job) {
			if _, err := os.Stat(file); err != nil || !job.StandAlone {
				overlay[file] = []byte(blankFile)
			}
		}
	}
	return overlay
}

// written returns the paths of a job's generated file and of those that go with it.
func (p *Package) written(job *Job) []string {
	if job.File == "" {
		return nil
	}
	file := p.asListed(job.File)
	files := []string{file}
	companions := []string{gofile.OtherPath(file), gostale.Path(file, job.KeepsComparison)}
	if job.KeepsComparison {
		companions = append(companions, gofile.TestPath(file))
	}
	for _, companion := range companions {
		if text, err := os.ReadFile(companion); err != nil || gofile.IsGenerated(text) {
			files = append(files, companion)
		}
	}
	return files
}

// asListed returns a path as the go command would, which does not resolve a link on the way to the source's folder.
func (p *Package) asListed(file string) string {
	own, ownErr := os.Stat(p.folder)
	other, otherErr := os.Stat(filepath.Dir(file))
	if ownErr == nil && otherErr == nil && os.SameFile(own, other) {
		return filepath.Join(p.folder, filepath.Base(file))
	}
	return file
}

// read adds a package's files to the sources.
func (p *Package) read(listed *packages.Package) error {
	source := goinput.Package{Path: listed.PkgPath, Standard: listed.Module == nil}
	source.Bodies = !source.Standard || lowerable(source.Path)
	if module := listed.Module; module != nil {
		// Go takes this version for a module that states none.
		source.GoVersion = "go" + cmp.Or(module.GoVersion, "1.16")
		if newerThanChecker(source.GoVersion) {
			return diag.New("GoVersion", "the module %s needs %s, and this nauxflow reads Go only up to %s",
				module.Path, source.GoVersion, version.Lang(runtime.Version())).
				Try("%s", p.toolchain.rebuildHint())
		}
		if module.Main && !slices.Contains(p.modules, module.Dir) {
			p.modules = append(p.modules, module.Dir)
		}
	}
	for written, imported := range listed.Imports {
		if written != imported.PkgPath {
			if source.Imports == nil {
				source.Imports = map[string]string{}
			}
			source.Imports[written] = imported.PkgPath
		}
	}
	for i, path := range listed.CompiledGoFiles {
		text, err := p.toolchain.readFile(path)
		if err != nil {
			return err
		}
		name := source.Path + "/" + filepath.Base(path)
		if !slices.Contains(listed.GoFiles, path) {
			// What cgo wrote is in the build cache, under a name that depends on the machine.
			name = fmt.Sprintf("%s/_cgo_%d.go", source.Path, i)
		}
		p.paths[name], p.standard[name] = path, source.Standard
		source.Files = append(source.Files, goinput.File{Name: name, Text: text})
	}
	for _, path := range listed.GoFiles {
		if source.Standard {
			break
		}
		text, err := p.toolchain.readFile(path)
		if err != nil {
			return err
		}
		p.texts[path] = text
		p.readEmbeddings(listed, path, text)
	}
	if err := p.readUnbuilt(&source, listed); err != nil {
		return err
	}
	p.sources = append(p.sources, source)
	return nil
}

// lowerable reports whether a package of the standard library is worth reading. The
// others are built on the runtime or the system, so a call of them leaves the subset.
func lowerable(path string) bool {
	if below, ok := strings.CutPrefix(path, "internal/"); ok {
		return slices.Contains([]string{"bytealg", "byteorder", "itoa", "strconv", "stringslite"}, below)
	}
	closed := []string{
		"context", "crypto", "database", "encoding/gob", "encoding/json", "encoding/xml", "flag", "fmt", "log",
		"net/http", "os", "plugin", "reflect", "runtime", "sync", "syscall", "testing", "unique", "vendor", "weak",
	}
	return !slices.ContainsFunc(closed, func(top string) bool { return strings.HasPrefix(path+"/", top+"/") })
}

// newerThanChecker reports whether a version of Go is past what the linked go/types knows.
func newerThanChecker(goVersion string) bool {
	own := version.Lang(runtime.Version())
	return own != "" && version.Compare(version.Lang(goVersion), own) > 0
}

// functionNames lists a package's functions, for a suggestion.
func functionNames(scope *types.Scope) []string {
	return slices.DeleteFunc(scope.Names(), func(name string) bool {
		_, isFunction := scope.Lookup(name).(*types.Func)
		return !isFunction
	})
}

func (job *Job) all() []goinput.Instance { return slices.Concat(job.Instances, job.Unchosen) }

// constructors returns the functions that a job's static values call.
func (job *Job) constructors() []string {
	names := map[string]bool{}
	for _, instance := range job.all() {
		for _, static := range instance.Statics {
			if static.Call != "" {
				names[static.Call] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}
