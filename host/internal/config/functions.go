package config

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// maxReadSize bounds what file() reads.
const maxReadSize = 16 << 20

// library returns the functions, under Terraform's names.
func (l *loader) library() map[string]function.Function {
	if l.functions != nil {
		return l.functions
	}
	l.functions = map[string]function.Function{
		"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "log": stdlib.LogFunc, "max": stdlib.MaxFunc,
		"min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc, "pow": stdlib.PowFunc, "signum": stdlib.SignumFunc,

		"format": bounded(stdlib.FormatFunc, formatShare), "formatlist": bounded(stdlib.FormatListFunc, formatListShare),
		"indent": bounded(stdlib.IndentFunc, indentShare), "join": bounded(stdlib.JoinFunc, joinShare),
		"chomp": stdlib.ChompFunc, "lower": stdlib.LowerFunc, "regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc,
		"split": stdlib.SplitFunc, "strrev": stdlib.ReverseFunc, "substr": stdlib.SubstrFunc, "title": stdlib.TitleFunc,
		"trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc,
		"trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc, "replace": bounded(ofStrings(3, replace), replaceShare),
		"startswith": ofStrings(2, func(a []string) (cty.Value, error) { return cty.BoolVal(strings.HasPrefix(a[0], a[1])), nil }),
		"endswith":   ofStrings(2, func(a []string) (cty.Value, error) { return cty.BoolVal(strings.HasSuffix(a[0], a[1])), nil }),

		"chunklist": stdlib.ChunklistFunc, "coalesce": stdlib.CoalesceFunc, "coalescelist": stdlib.CoalesceListFunc,
		"compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc,
		"element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc, "keys": stdlib.KeysFunc, "length": ofValue(length),
		"lookup": stdlib.LookupFunc, "merge": stdlib.MergeFunc, "range": stdlib.RangeFunc, "reverse": stdlib.ReverseListFunc,
		"setintersection": stdlib.SetIntersectionFunc, "setproduct": bounded(stdlib.SetProductFunc, productShare), "setsubtract": stdlib.SetSubtractFunc,
		"setunion": stdlib.SetUnionFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,

		"csvdecode": stdlib.CSVDecodeFunc, "jsondecode": ofStrings(1, jsonDecode), "jsonencode": stdlib.JSONEncodeFunc,
		"can": tryfunc.CanFunc, "try": tryfunc.TryFunc,
		"tobool": to(cty.Bool), "tonumber": to(cty.Number), "tostring": to(cty.String),
		"tolist": to(cty.List(cty.DynamicPseudoType)), "tomap": to(cty.Map(cty.DynamicPseudoType)), "toset": to(cty.Set(cty.DynamicPseudoType)),

		"basename": ofStrings(1, func(a []string) (cty.Value, error) { return cty.StringVal(filepath.Base(a[0])), nil }),
		"dirname":  ofStrings(1, func(a []string) (cty.Value, error) { return cty.StringVal(filepath.Dir(a[0])), nil }),
		"abspath": ofStrings(1, func(a []string) (cty.Value, error) {
			path, err := filepath.Abs(a[0])
			return cty.StringVal(filepath.ToSlash(path)), err
		}),
		"fileexists": ofStrings(1, func(a []string) (cty.Value, error) { return cty.BoolVal(isFile(l.resolve(a[0]))), nil }),
		"rawfile":    ofStrings(1, func(a []string) (cty.Value, error) { return Input{File: l.resolve(a[0])}.value(), nil }),
		"file":       ofStrings(1, l.readFile), "fileset": ofStrings(2, l.fileset),
	}
	return l.functions
}

func ofStrings(count int, f func([]string) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params: slices.Repeat([]function.Parameter{{Name: "text", Type: cty.String}}, count), Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			var texts []string
			for _, arg := range args {
				texts = append(texts, arg.AsString())
			}
			return f(texts)
		},
	})
}

func ofValue(f func(cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "value", Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true}},
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return f(args[0]) },
	})
}

func to(want cty.Type) function.Function {
	return ofValue(func(v cty.Value) (cty.Value, error) { return convertTo(v, want) })
}

func length(v cty.Value) (cty.Value, error) {
	switch {
	case v.Type() == cty.String:
		return stdlib.Strlen(v)
	case v.IsNull() || !v.CanIterateElements():
		return cty.NilVal, errors.New("it takes a string or a collection")
	}
	return cty.NumberIntVal(int64(v.LengthInt())), nil
}

// replace takes a pattern between slashes as a regular expression.
func replace(a []string) (cty.Value, error) {
	if pattern := a[1]; len(pattern) > 1 && pattern[0] == '/' && pattern[len(pattern)-1] == '/' {
		return stdlib.RegexReplace(cty.StringVal(a[0]), cty.StringVal(pattern[1:len(pattern)-1]), cty.StringVal(a[2]))
	}
	return cty.StringVal(strings.ReplaceAll(a[0], a[1], a[2])), nil
}

// jsonDecode first refuses repeated keys and deep nesting, which cty does not.
func jsonDecode(a []string) (cty.Value, error) {
	decoder := jsontext.NewDecoder(strings.NewReader(a[0]))
	if err := errors.Join(decoder.SkipValue(), json.Unmarshal([]byte(a[0]), &json.RawMessage{})); err != nil {
		return cty.NilVal, err
	}
	return stdlib.JSONDecode(cty.StringVal(a[0]))
}

func (l *loader) readFile(a []string) (cty.Value, error) {
	b, err := text.ReadBytes(l.resolve(a[0]), maxReadSize)
	if err != nil {
		return cty.NilVal, errors.New(problem.Diagnostics(err)[0].Message)
	}
	if content := text.Of(b); utf8.ValidString(content) {
		return cty.StringVal(content), nil
	}
	return cty.NilVal, errors.New("the file is not UTF-8; rawfile() passes any bytes to a stage")
}

func (l *loader) fileset(a []string) (cty.Value, error) {
	base, pattern := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(a[1])))
	var paths []cty.Value
	dir := l.resolve(filepath.Join(a[0], base))
	err := doublestar.GlobWalk(os.DirFS(dir), pattern, func(path string, entry fs.DirEntry) error {
		if entry.Type().IsRegular() || isFile(filepath.Join(dir, path)) {
			paths = append(paths, cty.StringVal(filepath.ToSlash(filepath.Join(base, path))))
		}
		return nil
	}, doublestar.WithFailOnIOErrors())
	if len(paths) == 0 {
		return cty.SetValEmpty(cty.String), err
	}
	return cty.SetVal(paths), err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// resolve returns the file that a path in the pipeline file names.
func (l *loader) resolve(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(l.dir, path)
	}
	return asStored(filepath.Clean(path))
}

// asStored undoes cty's normalization, for a name whose accents are stored apart.
func asStored(path string) string {
	if _, err := os.Lstat(path); err == nil || len(path) == utf8.RuneCountInString(path) || filepath.Dir(path) == path {
		return path
	}
	dir, name := asStored(filepath.Dir(path)), filepath.Base(path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if cty.NormalizeString(entry.Name()) == name {
			return filepath.Join(dir, entry.Name())
		}
	}
	return filepath.Join(dir, name)
}
