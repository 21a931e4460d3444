package process

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/sandbox"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// A Plugin is a loaded executable, with what it is given.
type Plugin struct {
	Source
	// Digest is that of the executable.
	Digest func() (canon.Hash, error)
	// Fingerprint covers the arguments and all that it may read as well.
	Fingerprint func() (canon.Hash, error)

	image  *sandbox.Image
	runner *Runner
}

// Load finds a plugin, copies it, and checks its pin.
func (r *Runner) Load(source Source) (*Plugin, error) {
	p, err := r.load(source)
	return p, problem.Rewrite(err, func(d *diag.Diagnostic) { d.Place = source.Place })
}

func (r *Runner) load(source Source) (*Plugin, error) {
	scratch, err := r.scratch()
	if err != nil {
		return nil, err
	}
	if source.Path == "" && source.Stock {
		if source.Path, err = Stock(source.Name); err != nil {
			return nil, err
		}
	} else if source.Path == "" {
		source.Path = Installed(source.Name)
	}
	if source.Path == "" {
		const message = "plugin %s is not installed: there is no nauxflow-%[1]s beside nauxflow or on PATH"
		return nil, diag.New("PluginMissing", message, source.Name).
			Try("install every binary with `go install ./cmd/...`, or keep together the files of a release archive")
	}
	for _, path := range source.Read {
		if _, err := os.Stat(path); err != nil {
			return nil, text.Unreadable(path, err)
		}
	}
	image, err := sandbox.Load(source.Path, scratch.Path)
	if err != nil {
		return nil, notLoaded(source, err)
	}
	r.onClose(image.Close)
	p := &Plugin{Source: source, Digest: image.Digest, image: image, runner: r}
	p.Fingerprint = sync.OnceValues(p.fingerprint)
	if err := p.checkPins(); err != nil {
		return nil, err
	}
	return p, nil
}

// notLoaded tells a plugin that is not there from a machine that will not load it.
func notLoaded(source Source, err error) diag.Diagnostic {
	what := fmt.Sprintf("cannot run plugin %s from %s", source.Name, source.Path)
	if text.OutOfDescriptors(err) {
		return text.TooManyOpenFiles(what)
	}
	if _, notCopied := errors.AsType[sandbox.CopyError](err); notCopied {
		return diag.New("PluginNotCopied", "%s: the machine refused to make a private copy of it: %v", what, err).
			Try("check that memory and disk are free; on Linux, that /proc is mounted, that the container or " +
				"service allows memfd_create, and that vm.memfd_noexec is below 2")
	}
	return diag.New("PluginMissing", "%s: %v", what, text.Cause(err)).
		Try("check the path, build the plugin, and make it executable with chmod +x")
}

func (p *Plugin) checkPins() error {
	if len(p.Pins) == 0 {
		return nil
	}
	digest, err := p.Digest()
	if err != nil || slices.Contains(p.Pins, digest.String()) {
		return err
	}
	const message = "plugin %s was not started: it is pinned to sha256 %s, but %s has %s"
	mismatch := diag.New("PluginDigestMismatch", message, p.Name, strings.Join(p.Pins, " or "), p.Path, digest).
		Try("if you trust the new file, run `nauxflow plugins pin` on the pipeline file")
	return problem.Refused.Wrap(mismatch)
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
			if err != nil {
				return err
			}
			return writeEntry(hash, path, entry)
		})
		if err != nil {
			return canon.Hash{}, err
		}
	}
	return canon.Hash(hash.Sum(nil)), nil
}

// writeEntry writes a path, and then a file's content or a link's target.
func writeEntry(hash io.Writer, path string, entry fs.DirEntry) error {
	if !entry.Type().IsRegular() {
		target, _ := os.Readlink(path) // empty for a folder
		fmt.Fprintf(hash, "%q %q\n", path, target)
		return nil
	}
	file, size, err := text.Open(path, math.MaxInt64)
	if err != nil {
		return err
	}
	defer file.Close()
	fmt.Fprintf(hash, "%q %d\n", path, size)
	_, err = io.Copy(hash, file)
	return err
}

// willBeConfined says whether p's processes will be, or why p may not run at all.
func (p *Plugin) willBeConfined() (bool, error) {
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
