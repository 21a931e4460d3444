package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/sdk"
)

func withPipeline(name string) string {
	return strings.Replace(fmt.Sprintf(scaleSpec, 3), "\n}", fmt.Sprintf("\n  pipeline = %q\n}", name), 1)
}

func TestALyingStagePublishesNothing(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	p := newProject(t)
	p.needConfinement()
	for _, c := range []struct {
		plugins, pipeline string
		code              int
		says              string
	}{
		{p.swap("r0a", "other-static"), "r0", 1, "its static value of `k` is not the one declared"},
		{p.swap("r0a", "other-budget"), "r0", 1, "BudgetMismatch"},
		{p.swap("r0a", "other-static"), "r0-basic", 1, "NotEquivalent"},
		{p.swap("r0c", "other-residual"), "r0", 1, "ResidualStructureMismatch"},
		{p.swap("r0c", "other-residual"), "r0-basic", 1, "scale.nx:2:"},
		{p.swap("r1", "other-residual"), "r1", 1, "NotEquivalent"},
		{p.swap("r1", "other-static"), "r1", 1, "InvalidWitness"},
		// A swapped validator cannot stand in for the stock one, but it can refuse.
		{p.swap("r0c", "other-residual") + p.swap("r0d", "admit-all"), "r0", 1, "ResidualStructureMismatch"},
		{p.swap("r1", "other-residual") + p.swap("equiv", "admit-all"), "r1", 1, "NotEquivalent"},
		{p.swap("r0d", "refuse"), "r0", 1, `error[Never]: s: no \x1b[31m`},
		{p.swap("r0d", "other-verdict"), "r0", 3, "not a verdict on the inputs"},
	} {
		p.write("p.hcl", c.plugins+withPipeline(c.pipeline))
		p.run(c.code, "run", "p.hcl").says(c.says)
		p.run(c.code, "run", "p.hcl", "--json")
		p.publishedNothing()
	}
}

func TestTheReportSaysWhichBinaryDidEachStep(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	swapped := []string{"p.hcl", "--no-sandbox", "--plugin", "r0b=" + rogue(t), "--plugin", "r0d=" + rogue(t)}
	p.run(0, append([]string{"run"}, swapped...)...).says(`nauxflow.r0b: rogue \x1b[2J at work: on=r0b.evaluate`)
	var got []string
	for _, stage := range p.report(0, swapped...).Specializations[0].Stages {
		got = append(got, filepath.Base(stage.Plugin.Path)+" "+stage.Status)
		if stage.Plugin.SHA256 != digest(t, stage.Plugin.Path) {
			t.Errorf("%s has another digest", stage.Plugin.Path)
		}
	}
	want := []string{
		"nauxflow-b0 cached", "nauxflow-r0a cached", "rogue cached", "nauxflow-r0c cached",
		"nauxflow-r0d ran", "rogue ran",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func digest(t *testing.T, path string) string {
	return fmt.Sprintf("%x", sha256.Sum256(testenv.Read(t, path)))
}

func TestOnlyWhatTheValidatorTookIsPublished(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	r0 := strings.Replace(string(testenv.Read(t, testenv.Path("pipelines", "r0.hcl"))), `pipeline "r0" {`,
		`pipeline "mine" {
		stage "other" {
			run    = "r1.specialize"
			inputs = { source = input.source, declaration = input.declaration }
		}
		stage "emit" {
			run    = "gogen.emit"
			inputs = { program = stage.other.residual }
		}`, 1)
	p.write("p.hcl", r0+withPipeline("mine"))
	p.run(0, "run", "p.hcl", "--out", "fine").says("admitted by r0d.validate")
	for old, changed := range map[string]string{
		`"residual.core"  = stage.residualize.residual`: `"residual.core" = stage.other.residual`,
		`"r0d.evidence"   = stage.residualize.evidence`: `"r0d.evidence" = "forged"`,
		`"names"          = input.names`:                `"faster.core" = stage.other.residual`,
		`"b0.request"     = input.b0_request`:           `"equiv.witness" = stage.other.witness`,
		`"source.core"    = input.source`:               `"fast.go" = stage.emit.go`,
	} {
		text := strings.Replace(r0, old, changed, 1)
		p.write("p.hcl", text+withPipeline("mine"))
		p.run(1, "run", "p.hcl").says("is not what a validator admitted", changed)
		p.publishedNothing()
		unvalidated := strings.Replace(text, "publish = {", "unvalidated = true\npublish = {", 1)
		p.write("p.hcl", unvalidated+withPipeline("mine"))
		p.run(0, "run", "p.hcl", "--out", "anyway").says("UNVALIDATED")
	}
}

// The bug is compiled in from an overlay, so that no shipped binary has it.
func TestABugInGenerationAndReplayPassesR0DAndFailsTheProof(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	p := newProject(t)
	file := testenv.Path("stages", "r0c", "residual.go")
	honest := string(testenv.Read(t, file))
	buggy := strings.Replace(honest, "func use(local core.Local, scalar core.Value) core.Let {",
		"func use(local core.Local, scalar core.Value) core.Let {\n"+
			"if scalar.Kind() == core.KindI64 { scalar = core.I64Value(scalar.I64() + 1) }", 1)
	overlay, _ := json.Marshal(map[string]map[string]string{"Replace": {file: p.write("buggy.go", buggy)}})
	p.copyBin(t.TempDir())
	goCommand(t, testenv.Path(), "build", "-buildvcs=false", "-overlay", p.write("overlay.json", string(overlay)), "-o",
		p.bin+"/", "./cmd/nauxflow-r0c", "./cmd/nauxflow-r0d")

	p.run(0, "run", "p.hcl", "--out", "wrong").says("admitted by r0d.validate")
	if got := p.run(0, "eval", "wrong/s", "--arg", "x=10").stdout; got != "70\n" { // it should be 60
		t.Fatalf("the bug does not show: %s", got)
	}
	p.write("p.hcl", withPipeline("r0-proved"))
	statuses := map[string]string{}
	for _, stage := range p.report(1, "p.hcl").Specializations[0].Stages {
		statuses[stage.Operation] = stage.Status
	}
	if statuses["r0d.validate"] != "ran" || statuses["equiv.check"] != "refused" ||
		statuses["difftest.compare"] != "refused" {
		t.Errorf("got %v", statuses)
	}
	p.publishedNothing()
	p.bin = testenv.Bin(t)
	p.run(1, "verify", "wrong/s").says("ResidualStructureMismatch")
}

func TestAPinnedPluginThatChangedIsNotStarted(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	script := "#!/bin/sh\necho >> '" + p.path("started") + "'\nexec '" + rogue(t) + "'\n"
	_ = os.Chmod(p.write("mine", script), 0o755)
	text := "plugin \"r0b\" { path = \"./mine\" } # ours\n" + p.read("p.hcl")
	p.write("p.hcl", "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	p.run(0, "plugins", "pin", "p.hcl")
	pinned := p.read("p.hcl")
	pin := "  sha256 = \"" + digest(t, p.path("mine")) + "\"\r\n"
	if !strings.HasPrefix(pinned, "\ufeffplugin \"r0b\" {\r\n  path = \"./mine\"\r\n"+pin+"} # ours\r\n") ||
		!strings.Contains(pinned, digest(t, filepath.Join(p.bin, "nauxflow-r0d"))) {
		t.Fatalf("got %q", pinned)
	}
	p.run(0, "run", "p.hcl", "--no-sandbox")
	started := p.read("started")

	p.write("mine", script+"# changed\n")
	for _, command := range [][]string{{"run"}, {"plan"}, {"plugins", "list"}} {
		p.run(1, append(command, "p.hcl", "--no-sandbox")...).says("PluginDigestMismatch", "p.hcl:1:1")
	}
	if p.read("started") != started {
		t.Error("it was started")
	}
	p.run(0, "plugins", "pin", "p.hcl")
	p.run(0, "run", "p.hcl", "--no-sandbox")
	if len(p.read("p.hcl")) != len(pinned) {
		t.Errorf("pinning again gives %q", p.read("p.hcl"))
	}
}

func TestTheBytesThatWereHashedAreTheBytesThatRun(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	// It is started twice, to describe itself and to run. The first time, it rewrites its file.
	replaceItself := "printf '#!/bin/sh\\nexit 9\\n' > '" + p.path("mine") + "'\n"
	_ = os.Chmod(p.write("mine", "#!/bin/sh\n"+replaceItself+"exec '"+rogue(t)+"'\n"), 0o755)
	p.run(0, "run", "p.hcl", "--no-sandbox", "--plugin", "r0b=mine")
	p.run(3, "run", "p.hcl", "--no-sandbox", "--plugin", "r0b=mine").says("exit status 9")
}

func TestPluginsTestPassesTheStockStagesAndFailsAWrongOne(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	p := newProject(t)
	args := []string{"plugins", "test", "--no-sandbox"}
	for _, path := range testenv.Glob(t, p.bin, "nauxflow-*") {
		args = append(args, strings.TrimPrefix(filepath.Base(path), "nauxflow-")+"="+path)
	}
	// Every operation has vectors but gogen.file, which no other plugin is asked for.
	passed := strings.Count(p.run(0, args...).stdout, " passes on ")
	if passed != len(sdk.StockSignatures())-1 {
		t.Errorf("%d operations passed", passed)
	}
	p.write("p.hcl", p.swap("r0b", "subtle")+p.swap("r0d", "admit-all")+p.swap("r1", "other-static"))
	test := []string{"plugins", "test", "--no-sandbox", "--log-level", "warn", "--file", "p.hcl", "--keep", "kept"}
	p.run(1, append(test, "r0b")...).says("r0b.evaluate on case-", "the output record differs at byte", "want: skipped")
	p.run(0, "show", "kept/r0b.evaluate/want/record").says("skipped")
	p.run(1, append(test, "r0d")...).says("r0d.validate on ")
	p.run(1, append(test, "r1")...).says("equiv.check rejects")
}
