package e2e

import (
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// In a script, "exits N ARGS" runs nauxflow, which must exit with that code.
func TestScripts(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	bin := testenv.Bin(t)
	goCache := testenv.Must(exec.Command("go", "env", "GOCACHE").Output())(t) // a script has no home
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+":"+env.Getenv("PATH"))
			env.Setenv("NAUXFLOW_CACHE", env.WorkDir+"/.cache")
			env.Setenv("NAUXFLOW_LOG", "warn")
			env.Setenv("GOCACHE", strings.TrimSpace(string(goCache)))
			env.Setenv("XDG_CONFIG_HOME", env.WorkDir+"/.config")
			env.Setenv("CHECKOUT", testenv.Path())
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				code, err := 0, ts.Exec("nauxflow", args[1:]...)
				if exit, ok := errors.AsType[*exec.ExitError](err); ok {
					code, err = exit.ExitCode(), nil
				}
				if err != nil || strconv.Itoa(code) != args[0] {
					ts.Fatalf("it exited with %d (%v)", code, err)
				}
			},
		},
	})
}

// In each file, » stands where the mistake must be reported.
func TestPlanShowsEachMistakeInItsLine(t *testing.T) {
	t.Parallel()
	spec := func(lines string) string {
		return "specialization \"s\" {\n  source = \"scale.nx\"\n  " + lines + "\n}\n"
	}
	stage := func(head, run, inputs string) string {
		return fmt.Sprintf("  %s {\n    run = %s\n    inputs = { %s }\n  }\n", head, run, inputs)
	}
	pipeline := func(stages string) string {
		return "pipeline \"p\" {\n" + stages + "  publish = { n = input.names }\n}\n"
	}
	certify := func(inputs string) string { return pipeline(stage(`stage "a"`, `"b0.certify"`, inputs)) }
	p := newProject(t)
	for _, c := range [][3]string{
		{pipeline(stage(`stage "a"`, `»"b0.certfy"`, "")), "UnknownOperation", `did you mean "b0.certify"?`},
		{pipeline(stage(`stage "a"`, `»"bo.certify"`, "")), "UnknownOperation", `did you mean "b0.certify"?`},
		{pipeline(stage(`»stage "a"`, `"b0.certify"`, "source = input.source")), "MissingInput", "input.b0_request"},
		{
			certify("source = input.source, »request = input.declaration"), "WrongKind",
			"input.declaration is of kind declaration",
		},
		{certify("source = input.source, »reqest = input.b0_request"), "UnknownInput", `did you mean "request"?`},
		{certify("»source = input.sorce, request = input.b0_request"), "UnknownOutput", `did you mean "source"?`},
		{certify("»source = stage.b.residual, request = input.b0_request"), "UnknownStage", "the choices are: a"},
		{certify("»source = 7"), "MistypedValue", "not an artifact"},
		{pipeline(stage(`»stage "a"`, `"r1.specialize"`, "source = stage.b.residual, declaration = input.declaration") +
			stage(`stage "b"`, `"r1.specialize"`, "source = stage.a.residual, declaration = input.declaration")),
			"Cycle", "a needs b needs a"},
		{
			"pipeline \"p\" {\n  publish = { »\"p.core\" = input.source }\n}\n" + spec(`pipeline = "p"`), "Unvalidated",
			"unvalidated = true",
		},
		{"pipeline \"p\" {\n  publish = { »\"../up\" = input.names }\n}\n", "BadName", "single path element"},
		{spec("static = { »kk = 1 }"), "UnknownParameter", `did you mean "k"?`},
		{spec("static = { »k = 1.5 }"), "MistypedValue", "not an I64"},
		{spec("static = { k = 1, »k = 2 }"), "BadHCL", "repeated"},
		{spec("static = { k = [for n in [\"a\"] : { a = 1, »(n) = 2 }] }"), "BadHCL", "repeated"},
		{
			spec("static = { k = »var.kay }") + "variable \"key\" { default = 1 }\n", "UnknownName",
			`did you mean "key"?`,
		},
		{spec("static = { k = »each.key }"), "UnknownName", "for_each"},
		{spec(`pipeline = »"r0-proofed"`), "UnknownPipeline", `did you mean "r0-proved"?`},
		{spec("»statc = {}"), "BadHCL", `Did you mean "static"?`},
		{spec("budget { »max_residual_node = 1 }"), "BadHCL", `Did you mean "max_residual_nodes"?`},
		{spec("budget { max_residual_nodes = »-1 }"), "MistypedValue", "not a count"},
		{spec(`limits { memory = »"lots" }`), "BadLimit", "512MiB"},
		{spec(`for_each = »{ "../up" = 1 }`), "BadName", "single path element"},
		{spec(`static_file = »"absent.json"`), "UnreadableFile", "absent.json"},
		{`specialization »".." { source = "scale.nx" }`, "BadName", "single path element"},
		{spec("") + "»" + spec(""), "DuplicateBlock", "on line 1"},
		{"»variable \"k\" {}\n", "MissingVariable", "--var k=VALUE"},
		{"variable \"k\" {\n  type = number\n  default = »\"many\"\n}\n", "MistypedValue", "number"},
		{"locals {\n  a = local.b\n  b = »local.a\n}\n", "Cycle", "local.a depends on itself"},
	} {
		before, after, _ := strings.Cut(c[0], "»")
		p.write("p.hcl", before+after)
		line, start := strings.Count(before, "\n")+1, strings.LastIndex(before, "\n")+1
		snippet, _, _ := strings.Cut((before + after)[start:], "\n")
		place := fmt.Sprintf("--> p.hcl:%d:%d\n", line, len(before)-start+1)
		quoted := fmt.Sprintf("%d | %s\n", line, snippet)
		p.run(2, "plan", "p.hcl").says("error["+c[1]+"]", c[2], place, quoted, "hint: ")
	}
}
