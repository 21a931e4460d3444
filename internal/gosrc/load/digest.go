package load

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
)

// Ignored is what a digest leaves out.
type Ignored struct {
	// Files are the absolute paths of some that are to be generated, whether or not they are there yet.
	Files []string
	// LinkerFlags can only set strings.
	LinkerFlags bool
}

// Digest covers all that [ForBuild] and the helper program's build would read for the package in a folder: the go
// command's settings, and the files of the package and of all that it imports. It checks and compiles nothing, and
// so is quick.
func Digest(ctx context.Context, folder string, o Options, ignored Ignored) (canon.Hash, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return canon.Hash{}, err
	}
	t, err := findToolchain(ctx, folder, o.Flags...)
	if err != nil {
		return canon.Hash{}, err
	}
	settings, err := t.settings(ctx, folder)
	if err != nil {
		return canon.Hash{}, err
	}
	if !ignored.LinkerFlags {
		settings["-ldflags"] = t.linkerFlags
	}
	blanks := map[string][]byte{}
	for _, path := range ignored.Files {
		blanks[path] = []byte(blankFile)
	}
	listings, err := t.listOverlaid(ctx, folder, blanks)
	if err != nil {
		return canon.Hash{}, err
	}
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode([]any{o.Tests, t.flags, settings, listings}); err != nil {
		return canon.Hash{}, err
	}
	for _, listed := range listings {
		if err := t.writeFiles(hash, listed, ignored.Files); err != nil {
			return canon.Hash{}, err
		}
	}
	return canon.Hash(hash.Sum(nil)), nil
}

// settings returns what `go env` prints, less what differs from one run to the next.
func (t *toolchain) settings(ctx context.Context, folder string) (settings map[string]string, err error) {
	output, _, err := t.run(ctx, folder, "env", "-json")
	if err == nil {
		err = json.Unmarshal(output, &settings)
	}
	// Both name a temporary folder.
	delete(settings, "GOGCCFLAGS")
	delete(settings, "GOTMPDIR")
	return settings, err
}

// sourceEndings are those of the files that the go command builds a package from.
var sourceEndings = []string{
	".go", ".s", ".S", ".sx", ".syso", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".m",
	".f", ".F", ".for", ".f90", ".swig", ".swigcxx",
}

// writeFiles writes the name and the content of each file that matters in a package. Outside the standard library,
// that includes its tests and the files of other builds, which can write its variables, and its go.mod.
func (t *toolchain) writeFiles(to io.Writer, listed listing, ignored []string) error {
	paths := listed.absolute(slices.Concat(listed.GoFiles, listed.CgoFiles, listed.EmbedFiles))
	if listed.Module != nil && listed.Dir != "" {
		all, err := t.replaced.Files(listed.Dir)
		if err != nil {
			return err
		}
		isOther := func(path string) bool { return !slices.Contains(sourceEndings, filepath.Ext(path)) }
		paths = append(paths, slices.DeleteFunc(all, isOther)...)
		if listed.Module.Main {
			paths = append(paths, listed.Module.GoMod)
		}
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if slices.Contains(ignored, path) {
			continue
		}
		content, err := t.replaced.ReadFile(path)
		if err != nil {
			return err
		}
		fmt.Fprintf(to, "%q %d\n%s", path, len(content), content)
	}
	return nil
}
