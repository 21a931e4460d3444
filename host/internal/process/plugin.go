// Package process finds plugins and calls them, each call in a confined process of
// its own. Whatever a plugin does wrong ends as a failure, and never as a verdict.
package process

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/hashicorp/go-hclog"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/executable"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/sandbox"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// A Plugin is a loaded executable, with what it is given.
type Plugin struct {
	executable.Source
	// Digest is that of the executable.
	Digest func() (canon.Hash, error)
	// Fingerprint covers the arguments and all that it may read as well.
	Fingerprint func() (canon.Hash, error)

	image  *sandbox.Image
	runner *Runner
}

// A Runner owns every process of one command.
type Runner struct {
	log       hclog.Logger
	noSandbox bool
	scratch   func() (*folder.Temp, error)
	notice    sync.Once
	// starting keeps a great many starts from making one another miss their handshakes.
	starting chan struct{}
	running  sync.WaitGroup
	mutex    sync.Mutex
	cleanup  []func()
}

// NewRunner returns a runner, which must be closed.
func NewRunner(log hclog.Logger, noSandbox bool) *Runner {
	r := &Runner{log: log, noSandbox: noSandbox, starting: make(chan struct{}, 8*runtime.GOMAXPROCS(0))}
	r.scratch = sync.OnceValues(func() (*folder.Temp, error) {
		temp, err := folder.NewTemp(scratchParent(), "nauxflow-scratch-")
		if err != nil {
			return nil, diag.New("NoScratchFolder", "cannot make a scratch folder: %v", err).Try("set TMPDIR to a folder that you can write")
		}
		r.onClose(temp.Remove)
		return temp, nil
	})
	return r
}

func (r *Runner) onClose(f func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.cleanup = append(r.cleanup, f)
}

// Close waits for every process, all of which must have been closed, and cleans up.
func (r *Runner) Close() {
	r.running.Wait()
	for i := range r.cleanup {
		r.cleanup[len(r.cleanup)-1-i]()
	}
}

// Enforced returns the means of confinement, and the limits, that stages are under.
func (r *Runner) Enforced() (confinement, limits []string) {
	if !r.noSandbox {
		confinement, _ = sandbox.Available()
	}
	return confinement, sandbox.Limits()
}

// Load finds a plugin, copies it, and checks its pin.
func (r *Runner) Load(source executable.Source) (*Plugin, error) {
	p, err := r.load(source)
	return p, problem.Rewrite(err, func(d *diag.Diagnostic) { d.Place = source.Place })
}

func (r *Runner) load(source executable.Source) (*Plugin, error) {
	scratch, err := r.scratch()
	if err != nil {
		return nil, err
	}
	if source.Path == "" {
		if source.Path = executable.Installed(source.Name); source.Path == "" {
			return nil, diag.New("PluginMissing", "plugin %s is not installed: there is no nauxflow-%[1]s beside nauxflow or on PATH", source.Name).
				Try("install every binary with `go install ./cmd/...`, or keep together the files of a release archive")
		}
	}
	for _, path := range source.Read {
		if _, err := os.Stat(path); err != nil {
			return nil, text.Unreadable(path, err)
		}
	}
	image, err := sandbox.Load(source.Path, scratch.Path)
	if err != nil {
		return nil, diag.New("PluginMissing", "cannot run plugin %s from %s: %v", source.Name, source.Path, text.Cause(err)).
			Try("check the path, build the plugin, and make it executable with chmod +x")
	}
	r.onClose(image.Close)
	p := &Plugin{Source: source, Digest: image.Digest, image: image, runner: r}
	p.Fingerprint = sync.OnceValues(p.fingerprint)
	if err := p.checkPin(); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Plugin) checkPin() error {
	if p.Pin == "" {
		return nil
	}
	digest, err := p.Digest()
	if err != nil || digest.String() == p.Pin {
		return err
	}
	return problem.Refused.Wrap(diag.New("PluginDigestMismatch", "plugin %s was not started: it is pinned to sha256 %s, but %s has %s", p.Name, p.Pin, p.Path, digest).
		Try("if you trust the new file, run `nauxflow plugins pin` on the pipeline file"))
}

func (p *Plugin) fingerprint() (canon.Hash, error) {
	digest, err := p.Digest()
	if err != nil {
		return digest, err
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%s %q %q\n", digest, p.Args, p.Read)
	for _, root := range p.Read {
		root, err := filepath.EvalSymlinks(root)
		if err != nil {
			return canon.Hash{}, err
		}
		err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				target, _ := os.Readlink(path)
				fmt.Fprintf(hash, "%q %q\n", path, target)
				return err
			}
			file, size, err := text.Open(path, 1<<62)
			if err != nil {
				return err
			}
			defer file.Close()
			fmt.Fprintf(hash, "%q %d\n", path, size)
			_, err = io.Copy(hash, file)
			return err
		})
		if err != nil {
			return canon.Hash{}, err
		}
	}
	return canon.Hash(hash.Sum(nil)), nil
}

// confined says whether p's processes will be, or why p may not run at all.
func (p *Plugin) confined() (bool, error) {
	r := p.runner
	_, why := sandbox.Available()
	switch {
	case r.noSandbox:
		r.notice.Do(func() { r.log.Warn("stages are not confined, because of --no-sandbox") })
	case why == nil:
		return true, nil
	case p.Stock:
		r.notice.Do(func() { r.log.Warn("the stock stages run without confinement", "cause", why) })
	default:
		return false, diag.New("NoSandbox", "plugin %s is not a stock one and cannot be confined: %v", p.Name, why).
			Try("if you trust it with your files and network, pass --no-sandbox")
	}
	return false, nil
}
