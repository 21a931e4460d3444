package gate

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/sdk"
)

// Each example makes one change to a proved result, which passes without it.
func TestGateRejects(t *testing.T) {
	const unvalidated = " is not what a validator admitted"
	for _, c := range []struct {
		name   string
		change func(*fixture)
		class  problem.Class
		says   string
	}{
		{"the result of another plan", func(f *fixture) {
			f.result.Steps = append(f.result.Steps, plan.StepResult{})
		}, problem.Failed, "not that of the plan"},
		{"a step that did not succeed", func(f *fixture) {
			f.made(sdk.KindTestReport, nil)
			f.lastResult().Outputs = nil
		}, problem.Failed, "did not succeed"},
		{"a verdict from a cache", func(f *fixture) {
			f.lastResult().Reused = true
		}, problem.Failed, "is trusted, and was not run"},
		{"Go from a cache", func(f *fixture) {
			f.publish(bundle.Go, f.code(stock.PrintGo, f.residual()))
			f.lastResult().Reused = true
		}, problem.Failed, "is trusted, and was not run"},
		{"a swapped validator alone", func(f *fixture) {
			f.lastStep().Providers[0].Plugin.Stock = false
		}, problem.Failed, "not run by the stock equiv.check"},
		{"no verdict", func(f *fixture) {
			f.lastResult().Outputs[VerdictPort] = f.artifacts.Put([]byte("yes"))
		}, problem.Failed, "not a verdict"},
		{"the verdict of another validator", func(f *fixture) {
			f.replaceVerdict(func(v *canon.Verdict) { v.Validator = "r0d.validate" })
		}, problem.Failed, "not a verdict"},
		{"a verdict on other inputs", func(f *fixture) {
			f.replaceVerdict(func(v *canon.Verdict) { v.Inputs["residual"] = canon.Hash{} })
		}, problem.Failed, "not a verdict"},
		{"a published file that is missing", func(f *fixture) {
			f.publish("notes", plan.Ref{Digest: canon.Hash{1}})
		}, problem.Failed, "notes"},
		{"a validated file that is missing", func(f *fixture) {
			f.prove(source, plan.Ref{Digest: canon.Hash{1}}, f.residual())
		}, problem.Failed, "is missing"},
		{"a declaration that is missing", func(f *fixture) {
			f.replay(3, f.residual())
			f.plan.Inputs[plan.NamesPort] = canon.Hash{1}
		}, problem.Failed, "is missing"},
		{"a declaration that is none", func(f *fixture) {
			f.plan.Inputs[plan.DeclarationPort] = f.artifacts.Put(nil)
			f.plan.Steps, f.result.Steps = nil, nil
			f.replay(3, f.made(sdk.KindProgram, f.program("3")))
		}, problem.Failed, "Malformed"},

		{"a proof about another source", func(f *fixture) {
			f.prove(f.rawfile(f.program("k +% 1")), declared, f.residual())
		}, problem.Refused, "SourceMismatch"},
		{"a proof about another value", func(f *fixture) {
			f.prove(source, f.rawfile(declaration(4)), f.residual())
		}, problem.Refused, "its static value of `k` is not the one declared"},
		{"a replay of another value", func(f *fixture) {
			f.replay(4, f.residual())
		}, problem.Refused, "r0d.validate admitted an answer to another question"},

		{"another residual", func(f *fixture) {
			f.publish(bundle.Residual, f.made(sdk.KindProgram, f.program("4")))
		}, problem.Refused, "residual.core" + unvalidated},
		{"the source as the residual", func(f *fixture) {
			f.plan.Publish = map[string]plan.Ref{bundle.Residual: source}
		}, problem.Refused, "residual.core" + unvalidated},
		{"another witness", func(f *fixture) {
			f.publish("equiv.witness", f.rawfile([]byte("forged")))
		}, problem.Refused, "equiv.witness" + unvalidated},
		{"evidence for a validator that did not run", func(f *fixture) {
			f.publish("r0d.evidence", f.rawfile([]byte("forged")))
		}, problem.Refused, "r0d.evidence" + unvalidated},
		{"the evidence of a validator that took another residual", func(f *fixture) {
			files := f.replay(3, f.made(sdk.KindProgram, f.program("4")))
			f.publish("r0d.evidence", files["r0d.evidence"])
		}, problem.Refused, "residual.core" + unvalidated},
		{"a residual and no validator", func(f *fixture) {
			f.plan.Steps, f.result.Steps = nil, nil
			f.plan.Publish = map[string]plan.Ref{bundle.Residual: f.rawfile([]byte("anything"))}
		}, problem.Refused, "residual.core" + unvalidated},
		{"another program, by its kind", func(f *fixture) {
			f.publish("fast", f.made(sdk.KindProgram, []byte("of a later profile")))
		}, problem.Refused, "fast" + unvalidated},
		{"another program, by its content", func(f *fixture) {
			f.publish("fast", f.rawfile(f.program("4")))
		}, problem.Refused, "fast" + unvalidated},
		{"Go of another program", func(f *fixture) {
			f.publish(bundle.Go, f.code(stock.PrintGo, f.rawfile(f.program("4"))))
		}, problem.Refused, bundle.Go + unvalidated},
		{"Go of the residual and another program", func(f *fixture) {
			f.publish(bundle.Go, f.code("my.emit", f.residual(), f.rawfile(f.program("4"))))
		}, problem.Refused, bundle.Go + unvalidated},
		{"Go of no program", func(f *fixture) {
			f.publish(bundle.Go, f.code(stock.PrintGo, names))
		}, problem.Refused, bundle.Go + unvalidated},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := proved(t)
			c.change(f)
			verdict, err := Check(f.plan, f.result, f.artifacts)
			if problem.ClassOf(err) != c.class || !strings.Contains(fmt.Sprint(err), c.says) || verdict.Files != nil {
				t.Fatalf("got %v, want %q", err, c.says)
			}
			// The waiver lets such a file through, and then nothing is said to be admitted. It waives nothing else.
			f.plan.Unvalidated = true
			verdict, err = Check(f.plan, f.result, f.artifacts)
			waived := err == nil && verdict.Unvalidated == c.says && verdict.Validators == nil
			if strings.HasSuffix(c.says, unvalidated) != waived || err == nil && !waived {
				t.Errorf("with the waiver, got %+v and %v", verdict, err)
			}
		})
	}
}

func TestGateNamesWhatIsUnchecked(t *testing.T) {
	report := (&canon.TestReport{}).Encode()
	for _, c := range []struct {
		name      string
		file      func(*fixture) plan.Ref
		unchecked bool
	}{
		{"the residual", (*fixture).residual, false},
		{"the source", func(*fixture) plan.Ref { return source }, false},
		{"the host's names", func(*fixture) plan.Ref { return names }, false},
		{"a report", func(f *fixture) plan.Ref { return f.made(sdk.KindTestReport, report) }, false},
		{"the printer's Go", func(f *fixture) plan.Ref { return f.code(stock.PrintGo, f.residual(), names) }, false},

		{"a rawfile", func(f *fixture) plan.Ref { return f.rawfile([]byte("package p")) }, true},
		{"plain bytes", func(f *fixture) plan.Ref { return f.made(sdk.KindBytes, report) }, true},
		{"an unknown kind", func(f *fixture) plan.Ref { return f.made("wasm", []byte("code")) }, true},
		{"a stage's names", func(f *fixture) plan.Ref { return f.made(sdk.KindNames, []byte("names")) }, true},
		{"a false report", func(f *fixture) plan.Ref { return f.made(sdk.KindTestReport, []byte("package p")) }, true},
		{"another stage's Go", func(f *fixture) plan.Ref { return f.code("my.emit", f.residual(), names) }, true},
		{"a swapped printer's Go", func(f *fixture) plan.Ref {
			code := f.code(stock.PrintGo, f.residual(), names)
			f.lastStep().Providers[0].Plugin.Stock = false
			return code
		}, true},
		{"Go with a stage's names", func(f *fixture) plan.Ref {
			return f.code(stock.PrintGo, f.residual(), f.made(sdk.KindNames, []byte("names")))
		}, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := proved(t)
			f.publish("file", c.file(f))
			verdict := testenv.Must(Check(f.plan, f.result, f.artifacts))(t)
			var want []string
			if c.unchecked {
				want = []string{"file"}
			}
			if !slices.Equal(verdict.Unchecked, want) || !slices.Equal(verdict.Validators, []string{stock.Prove}) {
				t.Errorf("got %+v", verdict)
			}
		})
	}
}

func TestGateCreditsEachAgreeingValidatorOnce(t *testing.T) {
	f := proved(t)
	f.result.Steps[0].Reused = true // the residual may come from anywhere
	f.prove(source, declared, f.residual())
	f.replay(3, f.made(sdk.KindProgram, f.program("4")))
	verdict := testenv.Must(Check(f.plan, f.result, f.artifacts))(t)
	if !slices.Equal(verdict.Validators, []string{stock.Prove}) || len(verdict.Files) != 4 {
		t.Errorf("got %+v", verdict)
	}
	f.publishAll(f.replay(3, f.residual()))
	verdict = testenv.Must(Check(f.plan, f.result, f.artifacts))(t)
	if !slices.Equal(verdict.Validators, []string{stock.Prove, "r0d.validate"}) {
		t.Errorf("got %+v", verdict)
	}
}

func TestGateNeedsNoValidatorWhereThereIsNoProgram(t *testing.T) {
	f := empty(t)
	f.publish(bundle.Certificate, f.made(sdk.KindCertificate, []byte("certificate")))
	verdict := testenv.Must(Check(f.plan, f.result, f.artifacts))(t)
	if verdict.Unvalidated != "no validator ran" || !slices.Equal(verdict.Unchecked, []string{bundle.Certificate}) {
		t.Errorf("got %+v", verdict)
	}
}

// A worker gets the plan, and the submitter the result, as JSON.
func TestGateJudgesAPlanThatHasTravelled(t *testing.T) {
	f := proved(t)
	f.publish("notes", f.rawfile([]byte("notes")))
	var p plan.Plan
	var result plan.Result
	testenv.Check(t, json.Unmarshal(testenv.Must(json.Marshal(f.plan))(t), &p))
	testenv.Check(t, json.Unmarshal(testenv.Must(json.Marshal(f.result))(t), &result))
	artifacts := plan.NewArtifacts()
	for _, digest := range slices.Concat(p.Digests(), result.Digests()) {
		content, _ := f.artifacts.Get(digest)
		artifacts.Put(content)
	}
	got, want := testenv.Must(Check(&p, &result, artifacts))(t), testenv.Must(Check(f.plan, f.result, f.artifacts))(t)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
