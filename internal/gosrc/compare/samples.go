package compare

import (
	"context"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// A testSource is one of the user's own test files in the source package.
type testSource struct {
	path   string
	text   []byte
	syntax *ast.File
	// declares has its top-level names, and those of the types that it declares methods of.
	declares []string
}

// testSources returns the package's test files that are in this build, but for those that are generated.
func testSources(ctx context.Context, p *load.Package) ([]*testSource, error) {
	output, err := p.GoList(ctx, "-find", "-json=TestGoFiles", ".")
	if err != nil {
		return nil, err
	}
	var listed struct{ TestGoFiles []string }
	if err := json.Unmarshal(output, &listed); err != nil {
		return nil, err
	}
	var tests []*testSource
	for _, name := range listed.TestGoFiles {
		test := &testSource{path: filepath.Join(p.Folder, name)}
		if test.text, err = p.ReadFile(test.path); err != nil {
			return nil, err
		}
		// The compiler reports a syntax error, if the file is needed.
		test.syntax, _ = parser.ParseFile(token.NewFileSet(), name, test.text, parser.SkipObjectResolution)
		test.declares = gofile.TopLevelNames(test.syntax)
		for _, declaration := range test.syntax.Decls {
			if method, ok := declaration.(*ast.FuncDecl); ok && method.Recv != nil {
				test.declares = append(test.declares, namesIn(method.Recv.List[0].Type)...)
			}
		}
		if !gofile.IsGenerated(test.text) {
			tests = append(tests, test)
		}
	}
	return tests, nil
}

func namesIn(root ast.Node) (names []string) {
	for node := range ast.Preorder(root) {
		if name, ok := node.(*ast.Ident); ok && name.Name != "_" && name.Name != "init" {
			names = append(names, name.Name)
		}
	}
	return names
}

// sampleSources returns the test files that a job's samples function needs: its
// own, and those that declare what these mention. It needs none if it is in the package itself.
func sampleSources(
	p *load.Package, job *load.Job, tests func() ([]*testSource, error),
) (needed []*testSource, err error) {
	scope := p.Program.Target().Types.Scope()
	if scope.Lookup(job.Samples) != nil {
		if _, err := p.FindFunction(job.Samples, codeSamples); err != nil {
			return nil, err
		}
		return nil, nil
	}
	all, err := tests()
	if err != nil {
		return nil, err
	}
	functions := load.FunctionNames(scope)
	for _, test := range all {
		for _, declaration := range test.syntax.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if !ok || function.Recv != nil || function.Type.TypeParams != nil {
				continue
			}
			functions = append(functions, function.Name.Name)
			if function.Name.Name == job.Samples {
				needed = []*testSource{test}
			}
		}
	}
	if needed == nil {
		return nil, diag.New(codeSamples, "package %s and its tests have no function %.80q", p.Root.Name, job.Samples).
			Try("%s; a test file must be in package %s itself, not %[2]s_test",
				diag.Suggest(job.Samples, functions), p.Root.Name)
	}
	for i := 0; i < len(needed); i++ {
		mentioned := namesIn(needed[i].syntax)
		for _, test := range all {
			isMentioned := func(name string) bool { return slices.Contains(mentioned, name) }
			if !slices.Contains(needed, test) && slices.ContainsFunc(test.declares, isMentioned) {
				needed = append(needed, test)
			}
		}
	}
	return needed, nil
}

// codeSamples is that of a mistake in a samples function.
const codeSamples diag.Code = "BadSamples"

// builtAs returns the path under which a test file is built into the helper program.
func (t *testSource) builtAs() string { return strings.TrimSuffix(t.path, ".go") + "_nauxflow.go" }
