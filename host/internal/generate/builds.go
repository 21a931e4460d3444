package generate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/gosource"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/gobuilds"
)

// An outputBuilds is what a generated file has for the builds that it is not right in.
type outputBuilds struct {
	// other is the file that calls the originals in those builds. It is nil if there is none.
	other []byte
	// exists is the build constraint under which the functions are declared at all, or "" if they always are.
	exists string
	// originals is a Go file for the kept test. For each block with test set, it declares the function
	// gofile.OriginalName(Func), which has the generated function's signature and calls the original.
	originals []byte
}

// A goFunction is a function of an output that has a Go source.
type goFunction struct {
	*gobuilds.Function
	block *config.GoBlock
	// requested is its part of the request for the output, and instances matches its programs.
	requested *gofile.Function
	instances []*gosource.Instance
	// exposed says why, for each gocall whose arguments one of its originals holds whole.
	exposed []string
}

// printOtherBuilds confines the request for an output to the builds that it is right in, and prints its companions.
func (g *Generation) printOtherBuilds(ctx context.Context, out *output, request *gofile.Request) error {
	functions := g.goFunctions(out, request)
	right, exists := gobuilds.Set{}, gobuilds.OfName(out.path)
	for _, f := range functions {
		right, exists = right.And(f.Right), exists.And(f.Exists)
	}
	others := exists.And(right.Not())
	request.Constraint, out.builds = right.String(), outputBuilds{exists: exists.String()}
	out.verdict.warnings = warnOfMissing(out, functions, exists)

	var err error
	if !others.IsEmpty() {
		other, warnings := otherRequest(request, functions, others)
		out.verdict.warnings = append(out.verdict.warnings, warnings...)
		if out.builds.other, err = g.printFile(ctx, out, other); err != nil {
			return err
		}
	}
	kept, err := keptRequest(request, functions, others)
	if err == nil && len(kept.Functions) > 0 {
		out.builds.originals, err = g.printFile(ctx, out, kept)
	}
	for _, f := range functions {
		f.guardUnicode()
		out.verdict.warnings = append(out.verdict.warnings, f.warnOfArguments()...)
	}
	return err
}

func (g *Generation) goFunctions(out *output, request *gofile.Request) (functions []*goFunction) {
	for i, block := range out.blocks {
		f := &goFunction{block: block, requested: &request.Functions[i]}
		for _, spec := range out.specs {
			if spec.Go == block && spec.IsGo {
				f.instances = append(f.instances, g.tools.Sources.Instance(spec))
			}
		}
		if len(f.instances) > 0 {
			f.Function, functions = f.instances[0].Builds(), append(functions, f)
		}
	}
	return functions
}

// callingOriginal returns the function with originals that are right in some builds, or says why it cannot.
func (f *goFunction) callingOriginal(builds gobuilds.Set, otherUnicode bool) (_ gofile.Function, whyNot string) {
	function := gofile.Function{Name: f.requested.Name, Keyed: f.requested.Keyed, CallsOriginal: true}
	function.Doc = f.requested.Doc
	var exposed []string
	for i, program := range f.requested.Programs {
		glue, whyNot := f.instances[i].GlueFor(f.Function, builds, otherUnicode, program.Core)
		if whyNot != "" {
			return function, whyNot
		}
		function.Programs = append(function.Programs, gofile.Program{Key: program.Key, Glue: glue.Go})
		exposed = append(exposed, glue.Exposed...)
	}
	f.exposed = append(f.exposed, exposed...)
	return function, ""
}

// warnOfArguments says so if a gocall is made again in the user's program, since that takes all its arguments.
func (f *goFunction) warnOfArguments() diag.List {
	for _, instance := range f.instances {
		f.exposed = append(f.exposed, instance.ExposedByFallBack()...)
	}
	if len(f.exposed) == 0 {
		return nil
	}
	warning := diag.New("ArgumentsCopied", "the generated files of %s hold all the arguments of a gocall, "+
		"also what is never read, to call the original with: %s", f.block.Func, f.exposed[0]).
		Try("keep secrets out of those arguments, or mark them sensitive; docs/go-builds.md has the rules")
	warning.Place = f.block.Place("func")
	return diag.List{warning}
}

// guardUnicode keeps a function that used Unicode's tables from running with others.
func (f *goFunction) guardUnicode() {
	if f.Unicode == "" {
		return
	}
	original, whyNot := f.callingOriginal(f.Right, true)
	f.requested.Unicode, f.requested.NoOriginal = f.Unicode, whyNot != ""
	for i := 0; i < len(original.Programs) && whyNot == ""; i++ {
		f.requested.Programs[i].Glue = original.Programs[i].Glue
	}
}

// otherRequest asks for the file that takes a generated file's place in some builds.
func otherRequest(main *gofile.Request, functions []*goFunction, builds gobuilds.Set) (*gofile.Request, diag.List) {
	other := *main
	other.Constraint, other.Functions = builds.String(), slices.Clone(main.Functions)
	for _, f := range functions {
		if builds.Within(f.Right) && f.Unicode == "" {
			// It is only beside a function that is not right there.
			continue
		}
		original, whyNot := f.callingOriginal(builds, true)
		if whyNot != "" && f.Unicode != "" {
			// The Unicode tables then have to be the same, as they do for the main file.
			original, whyNot = f.callingOriginal(builds, false)
			original.Unicode, original.NoOriginal = f.Unicode, true
		}
		if whyNot == "" {
			other.Functions[slices.IndexFunc(other.Functions, f.is)] = original
			continue
		}
		other.Functions = nil
		other.Wrong = fmt.Sprintf("%s was generated for another build, and %s", f.block.Func, whyNot)
		if len(f.Reasons) > 0 {
			other.Wrong += ". It depends on the build because " + strings.Join(f.Reasons, "; ")
		}
		if f.instances[0].StandsAlone() && builds.IsOnly32Bit() {
			// That is so of nearly every such file.
			return &other, nil
		}
		warning := diag.New("OtherBuilds", "a build with %s will not compile: %s", builds, other.Wrong).
			Try("if you need such a build, see docs/go-builds.md")
		warning.Place = f.block.Place("func")
		return &other, diag.List{warning}
	}
	return &other, nil
}

func (f *goFunction) is(function gofile.Function) bool { return function.Name == f.requested.Name }

// keptRequest asks for the originals that the kept test compares with. They are those of the other builds if
// there are any, since the test runs there too.
func keptRequest(main *gofile.Request, functions []*goFunction, others gobuilds.Set) (*gofile.Request, error) {
	kept := &gofile.Request{Package: main.Package, Declared: main.Declared}
	for _, f := range functions {
		if !f.block.Test || f.instances[0].StandsAlone() {
			continue
		}
		original, whyNot := f.callingOriginal(others, true)
		if whyNot != "" {
			original, whyNot = f.callingOriginal(others, false)
		}
		if whyNot != "" {
			original, whyNot = f.callingOriginal(f.Right, false)
		}
		if whyNot != "" {
			fault := diag.New("NoOriginal", "the test of %s has to call the original, but %s", f.block.Func, whyNot).
				Try("leave test out, or see docs/go-builds.md")
			fault.Place = f.block.Place("test")
			return nil, problem.Refused.Wrap(fault)
		}
		original.Name, original.Doc = gofile.OriginalName(original.Name), ""
		kept.Functions = append(kept.Functions, original)
	}
	return kept, nil
}

// warnOfMissing warns of a function that some builds will lack only because it shares its file with another.
func warnOfMissing(out *output, functions []*goFunction, exists gobuilds.Set) diag.List {
	for _, block := range out.blocks {
		wanted := gobuilds.OfName(out.path)
		if at := slices.IndexFunc(functions, func(f *goFunction) bool { return f.block == block }); at >= 0 {
			wanted = wanted.And(functions[at].Exists)
		}
		if !wanted.Within(exists) {
			warning := diag.New("OtherBuilds", "%s will be declared only in builds with %s, since another function "+
				"of its file has no original in the rest", block.Func, exists).Try("give it a file of its own")
			warning.Place = block.Place("file")
			return diag.List{warning}
		}
	}
	return nil
}
