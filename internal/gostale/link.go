package gostale

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/nauxflow/nauxflow/internal/gofile"
)

//go:embed check.go check_go.go check_values.go check_writes.go check_flow.go check_hcl.go
var checkerFiles embed.FS

// A library is the checker's code, in pieces.
type library struct {
	pieces []piece
	// imports has the path of each package, by its name.
	imports map[string]string
}

// A piece is one declaration.
type piece struct {
	// names are those that it declares. A method's starts with a dot.
	names []string
	text  string
}

// readLibrary leaves out comments, and optional code that is not needed.
func readLibrary(needed map[string]bool) (*library, error) {
	l := &library{imports: map[string]string{"runtime": "runtime", "testing": "testing"}}
	entries, _ := checkerFiles.ReadDir(".")
	for _, entry := range entries {
		text, _ := checkerFiles.ReadFile(entry.Name())
		text = trim(text, needed)
		file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			l.imports[path.Base(imported)] = imported
		}
		// The first declaration is the imports.
		for i, top := range file.Decls[1:] {
			start, end := file.Decls[i].End()-file.FileStart, top.End()-file.FileStart
			l.pieces = append(l.pieces, piece{declaredBy(top), string(text[start:end])})
		}
	}
	return l, nil
}

// trim goes by the layout that gofmt gives: an if statement ends at the next brace that is indented as it is.
func trim(text []byte, needed map[string]bool) []byte {
	lines := slices.Collect(strings.Lines(strings.ReplaceAll(string(text), "\r", "")))
	var kept []string
	for i := 0; i < len(lines); i++ {
		code := strings.TrimSpace(lines[i])
		if _, feature, isMark := strings.Cut(code, ".need("); isMark {
			if !needed[strings.Trim(feature, `")`)] {
				indent, _, _ := strings.Cut(kept[len(kept)-1], "if ")
				kept = kept[:len(kept)-1]
				i += slices.Index(lines[i:], indent+"}\n")
			}
		} else if !strings.HasPrefix(code, "//") && !strings.HasPrefix(code, "needed ") {
			kept = append(kept, lines[i])
		}
	}
	return []byte(strings.Join(kept, ""))
}

func declaredBy(top ast.Decl) (names []string) {
	if method, ok := top.(*ast.FuncDecl); ok {
		return []string{"." + method.Name.Name}
	}
	for _, spec := range top.(*ast.GenDecl).Specs {
		for _, name := range gofile.NamesOf(spec) {
			names = append(names, name.Name)
		}
	}
	return names
}

// link returns a file with a function and the pieces that it needs. So that it can join any package,
// what it declares gets a prefix, and an import gets "nx" if the package has taken its name.
func (l *library) link(packageName, prefix, function string, taken map[string]bool) ([]byte, error) {
	needed, used := map[int]bool{}, map[string]bool{}
	note := func(text string) { rewrite(text, func(name string) string { used[name] = true; return name }) }
	note(function)
	for before := -1; before != len(needed); {
		before = len(needed)
		for i, piece := range l.pieces {
			if !needed[i] && slices.ContainsFunc(piece.names, func(name string) bool { return used[name] }) {
				needed[i] = true
				note(piece.text)
			}
		}
	}
	renamed := map[string]string{}
	var file bytes.Buffer
	fmt.Fprintf(&file, "package %s\n\nimport (\n", packageName)
	for _, name := range slices.Sorted(maps.Keys(l.imports)) {
		if used[name+"."] && !taken[name] {
			fmt.Fprintf(&file, "%q\n", l.imports[name])
		} else if used[name+"."] {
			renamed[name+"."] = "nx" + name + "."
			fmt.Fprintf(&file, "nx%s %q\n", name, l.imports[name])
		}
	}
	for i, piece := range l.pieces {
		if !needed[i] {
			continue
		}
		function += piece.text
		for _, name := range piece.names {
			if !strings.HasPrefix(name, ".") {
				renamed[name] = prefix + name
			}
		}
	}
	file.WriteString(")\n" + rewrite(function, func(name string) string { return cmp.Or(renamed[name], name) }) + "\n")
	return format.Source(file.Bytes())
}

// goWord matches a comment, a literal, an ellipsis, or a name with any dot before it.
var goWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`//.*|"(\\.|[^"\\])*"|'(\\.|[^'\\])'|` + "`[^`]*`" + `|\.{3}|\.?[\pL_][\pL\pN_]*`)
})

// rewrite replaces each name in Go text. A selector comes with its dot, as ".Name". A name that
// a selector follows comes twice: as "name.", which may be a package, and then by itself.
func rewrite(text string, replace func(name string) string) string {
	var result strings.Builder
	done := 0
	for _, at := range goWord().FindAllStringIndex(text, -1) {
		word := text[at[0]:at[1]]
		if strings.ContainsAny(word[:1], "/\"'`") {
			continue
		}
		if word[0] != '.' && strings.HasPrefix(text[at[1]:], ".") {
			word = strings.TrimSuffix(replace(word+"."), ".")
		}
		result.WriteString(text[done:at[0]] + replace(word))
		done = at[1]
	}
	return result.String() + text[done:]
}
