// Package load runs the user's Go toolchain on a source package. It lists and checks the package, finds the
// entries, and builds the helper program that packages snapshot and compare run.
//
// The helper program is the package itself, with package helper and a few more files laid over its folder by
// `go build -overlay`. Nothing is written to the user's folders.
//
// It is trusted. It is right because the user's own go command chooses the files, under the flags that decide the
// files and the values of the user's program, and what the overlay adds does not change them: a stub calls the
// original, and no //go:embed line sees an added file.
package load

import (
	"cmp"
	"context"
	"fmt"
	"go/types"
	"go/version"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gostale"
)

// A Package is a source package, loaded and checked.
type Package struct {
	Program *goinput.Program
	Jobs    []*Job

	// Folder is the package's, and Root what `go list` says of it.
	Folder string
	Root   *packages.Package
	// Sources has the package and all that it imports, as in a request.
	Sources []goinput.Package
	// StandardFiles has the names of the standard library's files.
	StandardFiles map[string]bool
	// Modules are the folders of the main modules.
	Modules []string
	// Embeddings are the variables outside the standard library that embed files.
	Embeddings []Embedding
	// Texts has the Go files outside the standard library, by their paths.
	Texts map[string][]byte
	// Listed has every package, by its path.
	Listed map[string]*packages.Package
	// LogsFiles says that the helper program is to report the files that it opens.
	LogsFiles bool
	// Unoptimized has the packages whose closures a snapshot has had to read.
	Unoptimized []string

	toolchain *toolchain
	options   Options
	// paths gives the file on disk for each name in Sources.
	paths map[string]string
}

// Options describe the one build that a package is loaded for.
type Options struct {
	// Flags are for the go command, each in one word. They are treated as those of GOFLAGS are, and win over them.
	Flags []string
	// Tests says that the build has the tests of the main modules.
	Tests bool
}

// Load reads the package in a folder, as it is without the files that the jobs generate.
// A fault of one job alone is left in its Err.
func Load(ctx context.Context, folder string, jobs []*Job) (*Package, error) {
	return ForBuild(ctx, folder, jobs, Options{})
}

// ForBuild is [Load] for one build.
func ForBuild(ctx context.Context, folder string, jobs []*Job, o Options) (*Package, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	p := &Package{
		Jobs: jobs, Folder: folder, options: o,
		paths: map[string]string{}, StandardFiles: map[string]bool{}, Texts: map[string][]byte{},
	}
	if p.toolchain, err = findToolchain(ctx, folder, o.Flags...); err != nil {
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
	target := &p.Sources[len(p.Sources)-1]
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
func (p *Package) Name() string { return p.Root.Name }

// Request returns the packages, with no specialization yet.
func (p *Package) Request() *goinput.Request {
	return &goinput.Request{
		GoVersion: p.toolchain.GOVERSION, GOARCH: p.toolchain.GOHOSTARCH, Packages: p.Sources,
		TestsAreBuilt: p.options.Tests,
	}
}

// IsOwn reports whether a file of the request is the user's own, which it is if it is in a main module.
func (p *Package) IsOwn(name string) bool {
	listed := p.Listed[path.Dir(name)]
	return listed == p.Root || listed != nil && listed.Module != nil && listed.Module.Main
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
	own, ownErr := os.Stat(p.Folder)
	other, otherErr := os.Stat(filepath.Dir(file))
	if ownErr == nil && otherErr == nil && os.SameFile(own, other) {
		return filepath.Join(p.Folder, filepath.Base(file))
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
		if module.Main && !slices.Contains(p.Modules, module.Dir) {
			p.Modules = append(p.Modules, module.Dir)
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
		text, err := p.toolchain.replaced.ReadFile(path)
		if err != nil {
			return err
		}
		name := source.Path + "/" + filepath.Base(path)
		if !slices.Contains(listed.GoFiles, path) {
			// What cgo wrote is in the build cache, under a name that depends on the machine.
			name = fmt.Sprintf("%s/_cgo_%d.go", source.Path, i)
		}
		p.paths[name], p.StandardFiles[name] = path, source.Standard
		source.Files = append(source.Files, goinput.File{Name: name, Text: text})
	}
	for _, path := range listed.GoFiles {
		if source.Standard {
			break
		}
		text, err := p.toolchain.replaced.ReadFile(path)
		if err != nil {
			return err
		}
		p.Texts[path] = text
		p.readEmbeddings(listed, path, text)
	}
	if err := p.readUnbuilt(&source, listed); err != nil {
		return err
	}
	p.Sources = append(p.Sources, source)
	return nil
}

// lowerable reports whether a package of the standard library is worth reading. The
// others are built on the runtime or the system, so a call of them leaves the subset.
func lowerable(path string) bool {
	if below, ok := strings.CutPrefix(path, "internal/"); ok {
		return slices.Contains([]string{"bytealg", "byteorder", "itoa", "strconv", "stringslite"}, below)
	}
	closed := []string{
		"context", "crypto", "database", "encoding/gob", "encoding/json", "encoding/xml", "flag", "log",
		"net/http", "os", "plugin", "reflect", "runtime", "sync", "syscall", "testing", "unique", "vendor", "weak",
	}
	return !slices.ContainsFunc(closed, func(top string) bool { return strings.HasPrefix(path+"/", top+"/") })
}

// newerThanChecker reports whether a version of Go is past what the linked go/types knows.
func newerThanChecker(goVersion string) bool {
	own := version.Lang(runtime.Version())
	return own != "" && version.Compare(version.Lang(goVersion), own) > 0
}

// FunctionNames lists a package's functions, for a suggestion.
func FunctionNames(scope *types.Scope) []string {
	return slices.DeleteFunc(scope.Names(), func(name string) bool {
		_, isFunction := scope.Lookup(name).(*types.Func)
		return !isFunction
	})
}
