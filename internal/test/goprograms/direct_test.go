package goprograms_test

import (
	"flag"
	"path/filepath"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/complete"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/loadtest"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// This file is a cheaper way to the generated file, for long runs. It calls the four stages in this
// process, and leaves out what the host adds: its own comparison, its test file and its other builds.

var direct = flag.Bool("direct", false, "take generated programs through the stages alone, which is faster")

func (m *module) generateDirectly() {
	const output = "all_gen.go"
	var specs []loadtest.Spec
	for _, e := range m.entries {
		spec := loadtest.Spec{Entry: e.name, Func: "Fast_" + e.name, File: filepath.Join(m.folder, output)}
		if e.json != "" {
			spec.Statics = append(spec.Statics, loadtest.JSON(e.staticName, e.json))
		} else if e.constructor != "" {
			spec.Statics = append(spec.Statics, loadtest.Call(e.staticName, e.constructor))
		}
		specs = append(specs, spec)
	}
	job := inproc.Job{"request": loadtest.Request(m, m.folder, specs...).Encode()}
	result := testenv.Must(golowered.Decode(testenv.Must(job.Call("golower.lower"))(m)["lowered"]))(m)

	request := gofile.Request{Package: "subject"}
	for i, e := range m.entries {
		if program, err := m.specialize(&result.Specializations[i]); err != nil {
			e.refusals = diag.From(err)
		} else {
			request.Functions = append(request.Functions, gofile.Function{Name: specs[i].Func, Programs: program})
		}
	}
	job = inproc.Job{"request": request.Encode()}
	m.write(output, string(testenv.Must(job.Call("gogen.file"))(m)["go"]))
}

// specialize refuses a residual that may fall back, since only the host can tell whether that is safe.
func (m *module) specialize(lowered *golowered.Specialization) ([]gofile.Program, error) {
	if lowered.Refusal != nil {
		return nil, lowered.Refusal
	}
	instance := &lowered.Instances[0]
	declaration := testenv.Must(canon.DecodeDeclaration(instance.Declaration))(m)
	declaration.R0 = canon.MaxDeclaredBudget()
	declaration.Proof = canon.ProofBudget{Variants: 1_000_000, ProofSteps: 1_000_000_000, TestInputs: 1, TestSteps: 1}
	job := inproc.Job{"source": inproc.Entered(m, lowered.Core), "declaration": declaration.Encode()}
	if err := job.Run("r1.specialize", "equiv.check"); err != nil {
		return nil, diag.New("StageFailed", "%v", err)
	}
	residual := job.Program(m, "residual")
	for _, function := range residual.Functions {
		for block := range function.Body.Blocks() {
			if block.Exit.Kind == core.Raise && block.Exit.Fault == core.Bail {
				site := lowered.Sites[block.Exit.Args[0].Value().I64()]
				return nil, diag.New("OutsideSubset", "it may fall back: %v", site)
			}
		}
	}
	glue := testenv.Must(complete.Glue(lowered, instance, residual))(m)
	return []gofile.Program{{Core: job["residual"], Names: lowered.Names, Glue: glue}}, nil
}
