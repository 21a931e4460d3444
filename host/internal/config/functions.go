package config

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/nauxflow/nauxflow/host/internal/hclfunc"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// maxReadSize bounds what file() reads.
const maxReadSize = 16 << 20

var pureFunctions = sync.OnceValue(hclfunc.Library)

// library returns the functions, under Terraform's names.
func (l *loader) library() map[string]function.Function {
	if l.functions != nil {
		return l.functions
	}
	l.functions = map[string]function.Function{
		"abspath":    hclfunc.OfStrings(1, l.observed("abspath", absolutePath)),
		"basename":   hclfunc.OfStrings(1, baseName),
		"dirname":    hclfunc.OfStrings(1, folderName),
		"file":       hclfunc.OfStrings(1, l.observed("file", l.readFile)),
		"fileexists": hclfunc.OfStrings(1, l.observed("fileexists", l.fileExists)),
		"fileset":    hclfunc.OfStrings(2, l.observed("fileset", l.fileSet)),
		"rawfile":    hclfunc.OfStrings(1, l.rawFile),
		"gocall":     goCallFunction(),

		"issensitive":  hclfunc.OfMarkedValue(isSensitive),
		"nonsensitive": hclfunc.OfMarkedValue(makeNonsensitive),
		"sensitive":    hclfunc.OfMarkedValue(l.makeSensitive),
	}
	maps.Copy(l.functions, pureFunctions())
	hclfunc.WatchText(l.functions, func(name string) { l.noteChange("text that " + name + " gives") })
	return l.functions
}

func absolutePath(args []string) (cty.Value, error) {
	path, err := filepath.Abs(args[0])
	return cty.StringVal(filepath.ToSlash(path)), err
}

func baseName(args []string) (cty.Value, error)   { return cty.StringVal(filepath.Base(args[0])), nil }
func folderName(args []string) (cty.Value, error) { return cty.StringVal(filepath.Dir(args[0])), nil }

func (l *loader) fileExists(args []string) (cty.Value, error) {
	return cty.BoolVal(isFile(l.resolve(args[0]))), nil
}

func (l *loader) rawFile(args []string) (cty.Value, error) {
	l.noteRawFile(l.resolve(args[0]))
	return Input{File: l.resolve(args[0])}.value(), nil
}

func (l *loader) readFile(args []string) (cty.Value, error) {
	b, err := text.ReadBytes(l.resolve(args[0]), maxReadSize)
	if err != nil {
		return cty.NilVal, errors.New(problem.Diagnostics(err)[0].Message)
	}
	content := text.Of(b)
	if !utf8.ValidString(content) {
		return cty.NilVal, errors.New("the file is not UTF-8; rawfile() passes any bytes to a stage")
	}
	return l.textFrom("the text that file reads", content), nil
}

func (l *loader) fileSet(args []string) (cty.Value, error) {
	base, pattern := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(l.withoutModule(args[1]))))
	dir := l.resolve(filepath.Join(l.withoutModule(args[0]), base))
	var paths []cty.Value
	err := doublestar.GlobWalk(os.DirFS(dir), pattern, func(path string, entry fs.DirEntry) error {
		if entry.Type().IsRegular() || isFile(filepath.Join(dir, path)) {
			paths = append(paths, l.textFrom("a name that fileset finds", filepath.ToSlash(filepath.Join(base, path))))
		}
		return nil
	}, doublestar.WithFailOnIOErrors())
	if len(paths) == 0 {
		return cty.SetValEmpty(cty.String), err
	}
	return cty.SetVal(paths), err
}
