package e2e

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/internal/test/vectors"
)

var sixFiles = []string{"source.core", "b0.request", "b0.certificate", "r0.request", "residual.core", "r0d.evidence"}

func TestNAUXsBundlesAreReproduced(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	p := newProject(t)
	for _, dir := range testenv.Glob(t, vectors.Path("bundles", "*")) {
		p.run(0, "run", filepath.Join(dir, "pipeline.hcl"))
		for _, name := range sixFiles {
			if p.read(filepath.Join("out", filepath.Base(dir), name)) != string(testenv.Read(t, dir, name)) {
				t.Errorf("%s of %s differs", name, dir)
			}
		}
		p.run(0, "verify", dir, "--against", filepath.Join(dir, "pipeline.hcl")).says("lies inside the bundle",
			"unchecked files: pipeline.hcl, r0b2.evaluation")
		p.run(0, "explain", dir).says("max_specialization_steps")
	}
}

func TestForgedBundlesAreRejected(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	p := newProject(t)
	for _, f := range vectors.Forgeries(t) {
		for name, content := range f.Files(t) {
			p.write("forged/"+name, string(content))
		}
		r := p.run(1, "verify", "forged")
		for _, code := range f.Codes {
			r.says("error[" + string(code) + "]")
		}
	}
}

func TestNAUXsWorkloadsGiveTheirEvidence(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	p := newProject(t)
	for name, want := range map[string]string{
		"loop": "df2287855ecb5c07cedf2d67d35563cfeb2ee144b4d6653e672e3a79a061abb4",
		"fib":  "b86d98f6aabc475cbc2c34a0df200a63f799e0705622d3a31657a8b2269bde5a",
		"wide": "f17d24c1a274651a2bfbfa9bd161afebaa4e05692c4f34da55821287e1f924cf",
	} {
		r := p.report(0, vectors.Path("bench", name, "pipeline.hcl"))
		if got := r.Specializations[0].Identities["r0d.evidence"]; got != want {
			t.Errorf("%s gives %s", name, got)
		}
	}
}

func TestAHundredMillionStepsTakeLittleMemory(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	p := newProject(t)
	p.write("source.core", string(testenv.Read(t, vectors.Path("bench", "loop", "source.core"))))
	pipeline := string(testenv.Read(t, vectors.Path("bench", "loop", "pipeline.hcl")))
	p.write("p.hcl", strings.Replace(pipeline, "250000", "4700000", 1))
	_, peak := p.measure(0, "run", "p.hcl")
	t.Logf("the largest process took %d MB", peak)
	if peak > 100 {
		t.Fail()
	}
	p.run(0, "show", "out/loop/r0d.evidence").says(" 98700011\n")
}

func TestTheLargestStaticArray(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	p := newProject(t)
	p.write("a.nx", "fn main(a: [F64], x: I64) -> I64 { len(a) + x }")
	p.write("p.hcl", "specialization \"s\" {\n source = \"a.nx\"\n static_file = \"a.json\"\n}")
	elements := strings.Repeat("0.5,", 1<<24-1)
	p.write("a.json", `{"a": [`+elements+`1]}`)
	_, peak := p.measure(0, "run", "p.hcl", "--no-cache")
	t.Logf("admitted with %d MB", peak)
	if p.run(0, "eval", "out/s", "--arg", "x=1").stdout != "16777217\n" {
		t.Error("the residual is wrong")
	}
	p.write("a.json", `{"a": [`+elements+`1, 2]}`)
	r, peak := p.measure(1, "run", "p.hcl")
	r.says("StaticArrayBudgetExceeded")
	t.Logf("refused with %d MB", peak)
	if peak > 512 {
		t.Fail()
	}
}

func TestSmallInputsThatWouldBlowUpAreRefused(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	static := func(value string) string {
		return "specialization \"s\" {\n source = \"scale.nx\"\n static = { k = " + value + " }\n}\n"
	}
	chain := func(first, next string, count int) string {
		text := "locals {\n l0 = " + first + "\n"
		for i := range count {
			text += fmt.Sprintf(" l%d = %s\n", i+1, strings.ReplaceAll(next, "L", fmt.Sprint("local.l", i)))
		}
		return text + "}\n"
	}
	doubled := "fn main(a: [F64], x: I64) -> I64 {\n" + strings.Repeat("let a = (a, a, a, a);\n", 7) + "x }"
	for name, c := range map[string]struct {
		hcl, source string
		code        int
		says        string
	}{
		"nested parentheses": {
			hcl: static(strings.Repeat("(", 100_000) + "1" + strings.Repeat(")", 100_000)), says: "nest more than",
		},
		"a chain of minus":       {hcl: static(strings.Repeat("-", 1e6) + "1"), says: "HCLLimit"},
		"a chain of sums":        {hcl: static(strings.Repeat("1+", 1e6) + "1"), says: "HCLLimit"},
		"a chain of conditions":  {hcl: static(strings.Repeat("true?1:", 200_000) + "1"), says: "HCLLimit"},
		"a chain of indexes":     {hcl: static("[1]" + strings.Repeat("[*]", 100_000)), says: "HCLLimit"},
		"nested templates":       {hcl: static(`"` + strings.Repeat("%{if true}", 100_000) + `"`), says: "HCLLimit"},
		"a huge file":            {hcl: strings.Repeat("\n", 3<<20), says: "FileTooLarge"},
		"a vast exponent":        {hcl: static(`"a${1e10000000}"`), says: "HCLLimit"},
		"a vast computed number": {hcl: static(`"a${tonumber("1e100000000")}"`), says: "HCLLimit"},
		"doubled lists":          {hcl: chain("[1]", "[L, L]", 60), says: "HCLLimit"},
		"doubled strings":        {hcl: chain(`"ab"`, `"${L}${L}"`, 60), says: "template would give more"},
		"nested loops": {
			hcl:  static("[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : 1]]]"),
			says: "HCLLimit",
		},
		"a wide format": {
			hcl: static(`format("%2000000000s", "")`), says: "error[HCLLimit]: format would give more",
		},
		"a long fraction": {
			hcl: static(`format("%.2000000000f", 1)`), says: "error[HCLLimit]: format would give more",
		},
		"an argument used again": {
			hcl:  static(`format("` + strings.Repeat("%[1]s", 2000) + `", format("%1000000s", ""))`),
			says: "error[HCLLimit]: format would give more",
		},
		"many wide rows": {
			hcl: static(`formatlist("%2000000d", range(1000))`), says: "error[HCLLimit]: formatlist would give more",
		},
		"a deep indent": {
			hcl: static(`indent(2000000000, "\n")`), says: "error[HCLLimit]: indent would give more",
		},
		"a long separator": {
			hcl: static(`join(format("%2000000s", ""), range(1000))`), says: "error[HCLLimit]: join would give more",
		},
		"a long replacement": {
			hcl:  static(`replace(format("%50000s", ""), " ", format("%50000s", ""))`),
			says: "error[HCLLimit]: replace would give more",
		},
		"a vast product": {
			hcl:  static(`setproduct(range(1000), range(1000), range(1000))`),
			says: "error[HCLLimit]: setproduct would give more",
		},
		"deep JSON":            {hcl: static(`jsondecode("` + strings.Repeat("[", 1e6) + `")`), says: "depth"},
		"zero by zero":         {hcl: static("0 / 0"), says: "p.hcl:3"},
		"a device as a source": {hcl: `specialization "s" { source = "/dev/zero" }`, says: "not a regular file"},
		"a type of a million parts": {
			static("0"), strings.Replace(doubled, "\nx }", strings.Repeat("let a = (a, a, a, a);", 3)+"x }", 1), 2,
			"StructuralLimit",
		},
		"an array in every field": {static("0"), doubled, 1, "OutcomeTooLarge"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			if c.source != "" {
				p.write("scale.nx", c.source)
				c.hcl = strings.Replace(c.hcl, "k = 0", "a = ["+strings.Repeat("1,", 50_000)+"]", 1)
			}
			p.write("p.hcl", c.hcl)
			r, peak := p.measure(cmp.Or(c.code, 2), "run", "p.hcl")
			r.says(c.says, "hint:")
			t.Logf("it took %d MB", peak)
			if peak > 512 {
				t.Fail()
			}
		})
	}
}

func TestFunctionsThatAreSizedFirstStillWork(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("a.nx", "fn main(a: [I64]) -> [I64] { a }")
	p.write("p.hcl", `specialization "s" {
		source   = "a.nx"
		pipeline = "r1"
		static = { a = [
			tonumber(format("%d%03d%[1]d", 1, 2)), length(format("%v|%.2f|100%%", null, 1)),
			tonumber(join("0", formatlist("%s%d", "7", [1, 2]))), length(indent(3, "a\nb")),
			tonumber(replace("1x2x", "x", "00")), tonumber(replace("1x2y", "/[a-z]/", "5")),
			length(setproduct([1, 2], toset(["a", "b", "c"]))), length(setproduct([], [1])),
		] }
	}`)
	p.run(0, "run", "p.hcl")
	p.run(0, "eval", "out/s").says("[10021,14,71072,6,100200,1525,6,0]")
}

func TestALongTypedListIsRead(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("a.nx", "fn main(a: [F64]) -> I64 { len(a) }")
	p.write("p.hcl", "variable \"a\" {\n type = list(number)\n default = ["+strings.Repeat("1,", 40_000)+"]\n}\n"+
		"specialization \"s\" {\n source = \"a.nx\"\n static = { a = var.a }\n}")
	p.run(0, "run", "p.hcl")
	p.run(0, "eval", "out/s").says("40000\n")
}

func TestBundleFilesMustBePlainAndSmall(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.run(0, "run", "p.hcl")
	path, whole := p.path("out/s/residual.core"), p.read("out/s/residual.core")
	for says, plant := range map[string]func() error{
		"NotARegularFile":     func() error { return os.Symlink(p.write("elsewhere", whole), path) },
		"pipe":                func() error { return syscall.Mkfifo(path, 0o600) },
		"folder":              func() error { return os.Mkdir(path, 0o700) },
		"lacks residual.core": func() error { return nil },
		"BundleTooLarge":      func() error { return os.Truncate(p.write("out/s/residual.core", whole), 1<<40) },
		"ResidualRejected": func() error {
			return os.Truncate(p.write("out/s/residual.core", string(canon.ProgramDomain)), 100<<20)
		},
	} {
		if err := errors.Join(os.RemoveAll(path), plant()); err != nil {
			t.Fatal(err)
		}
		r, peak := p.measure(1, "verify", "out/s")
		r.says(says)
		if peak > 512 {
			t.Errorf("%s took %d MB", says, peak)
		}
	}
}
