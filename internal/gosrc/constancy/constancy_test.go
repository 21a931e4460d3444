package constancy_test

import (
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/constancy"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/test/loadtest"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// A subject is a package of testdata, whose function entry is specialized.
type subject struct {
	*constancy.Program
	loaded *load.Package
	pkg    *ssa.Package
}

func loadFolder(t *testing.T, name string) subject {
	testenv.SkipIfShort(t)
	folder := testenv.Must(filepath.Abs(filepath.Join("testdata", name)))(t)
	jobs := loadtest.Jobs(loadtest.Spec{Entry: "entry", Func: "Generated", File: filepath.Join(folder, "gen.go")})
	loaded := testenv.Must(load.Load(t.Context(), folder, jobs))(t)
	request := loaded.Request()
	request.Specializations = []goinput.Specialization{jobs[0].Specialization}

	built := ssa.NewProgram(loaded.Program.Fset, ssa.InstantiateGenerics)
	built.CreatePackage(types.Unsafe, nil, nil, true)
	for _, checked := range loaded.Program.Packages {
		built.CreatePackage(checked.Types, checked.Files, checked.Info, true)
	}
	pkg := built.Package(loaded.Program.Target().Types)
	pkg.Build()
	return subject{constancy.NewProgram(request, loaded.Program, built), loaded, pkg}
}

// commentOn returns the comment at the end of the line that declares something.
func (s subject) commentOn(t *testing.T, declared types.Object) string {
	position := s.loaded.Program.Fset.Position(declared.Pos())
	lines := strings.Split(string(testenv.Read(t, s.loaded.Path(position.Filename))), "\n")
	_, comment, _ := strings.Cut(lines[position.Line-1], " // ")
	return comment
}

func TestVariables(t *testing.T) {
	for _, name := range []string{"variables", "early", "tagged"} {
		s := loadFolder(t, name)
		for _, name := range s.pkg.Pkg.Scope().Names() {
			variable, isVariable := s.pkg.Pkg.Scope().Lookup(name).(*types.Var)
			if !isVariable || s.commentOn(t, variable) == "" {
				continue
			}
			want, doubt := s.commentOn(t, variable), s.WhyNotConstant(variable)
			switch {
			case doubt == nil && want != "constant":
				t.Errorf("%s is taken to be constant, want %q", name, want)
			case doubt != nil && (want == "constant" || !strings.Contains(doubt.Reason, want) || !doubt.Pos.IsValid()):
				t.Errorf("%s: %s (%v), want %q", name, doubt.Reason, s.loaded.Program.Fset.Position(doubt.Pos), want)
			}
		}
	}
}

// leadsToWrite reports whether a function has a write, or calls one that does.
func leadsToWrite(function *ssa.Function, writes constancy.Writes, seen map[*ssa.Function]bool) bool {
	seen[function] = true
	calleeDoes := func(callee *ssa.Function) bool { return !seen[callee] && leadsToWrite(callee, writes, seen) }
	for _, block := range function.Blocks {
		for _, instruction := range block.Instrs {
			if writes.At[instruction] || slices.ContainsFunc(writes.Callees[instruction], calleeDoes) {
				return true
			}
		}
	}
	return false
}

func TestStaticValues(t *testing.T) {
	s := loadFolder(t, "statics")
	promised := s.pkg.Pkg.Scope().Lookup("promised").(*types.Var)
	isPromised := func(variable *types.Var) bool { return variable == promised }
	contents := constancy.Contents{
		Unknown: []types.Type{types.NewSignatureType(nil, nil, nil, nil, nil, false)},
		Types: []types.Type{
			types.NewPointer(s.loaded.Program.Package("errors").Types.Scope().Lookup("errorString").Type()),
			types.NewPointer(s.pkg.Type("rule").Type()), s.pkg.Type("tally").Type(),
		},
	}
	for _, maker := range []string{"above", "counting", "revealing"} {
		literal := s.pkg.Func(maker).AnonFuncs[0]
		value := constancy.FunctionValue{Type: literal.Signature, Function: literal}
		contents.Functions = append(contents.Functions, value)
	}
	for name, member := range s.pkg.Members {
		function, _ := member.(*ssa.Function)
		switch {
		case strings.HasPrefix(name, "writes") || strings.HasPrefix(name, "reads"):
			writes := s.FindWrites(&constancy.Statics{
				Entry: function, Parameters: []int{0}, Promised: []*types.Var{promised}, Contents: contents,
			})
			isRight := len(writes.At) == 0
			if strings.HasPrefix(name, "writes") {
				isRight = leadsToWrite(function, writes, map[*ssa.Function]bool{})
			}
			if !isRight || writes.Unknown {
				t.Errorf("%s writes at %d places", name, len(writes.At))
				for at := range writes.At {
					t.Log(at, " in ", at.Parent(), " at ", s.loaded.Program.Fset.Position(at.Pos()))
				}
			}
		case strings.HasPrefix(name, "repeats") || strings.HasPrefix(name, "varies"):
			doubt := s.FollowConstructor(function, isPromised).NotRepeatable
			if (doubt != nil) != strings.HasPrefix(name, "varies") {
				t.Errorf("%s: %v", name, doubt)
			}
		}
	}
}
