package hclfunc_test

import (
	"encoding/base64"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/nauxflow/nauxflow/host/internal/hclfunc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

var record = flag.Bool("record", false, "ask the terraform on PATH for the results in testdata/terraform.txt")

const arrow = "  =>  "

func evaluate(t *testing.T, source string) (cty.Value, error) {
	expr, diagnostics := hclsyntax.ParseExpression([]byte(source), "test", hcl.InitialPos)
	if diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if operation, ok := node.(*hclsyntax.BinaryOpExpr); ok {
			hclfunc.MakeExact(operation)
		}
		return nil
	})
	v, diagnostics := expr.Value(&hcl.EvalContext{Functions: hclfunc.Library()})
	if diagnostics.HasErrors() {
		return cty.NilVal, diagnostics
	}
	return v, nil
}

// asJSON wraps an expression so that it gives its value in JSON, or "error".
func asJSON(expression string) string { return `try(jsonencode(` + expression + `), "error")` }

// Each line of the file is an expression, and what Terraform 1.11.4 gave for it.
func TestFunctionsAgreeWithTerraform(t *testing.T) {
	const path = "testdata/terraform.txt"
	if *record {
		recordResults(t, path)
	}
	recorded := string(testenv.Read(t, path))
	for line := range strings.Lines(recorded) {
		expression, want, _ := strings.Cut(strings.TrimSpace(line), arrow)
		got := testenv.Must(evaluate(t, asJSON(expression)))(t)
		if !got.RawEquals(cty.StringVal(want)) {
			t.Errorf("%s gives %#v, and in Terraform %s", expression, got, want)
		}
	}
	for name := range hclfunc.Library() {
		if !strings.Contains("\n"+recorded, "\n"+name+"(") {
			t.Errorf("%s is not compared with Terraform's", name)
		}
	}
}

func recordResults(t *testing.T, path string) {
	var expressions, wrapped []string
	for line := range strings.Lines(string(testenv.Read(t, path))) {
		expression, _, _ := strings.Cut(strings.TrimSpace(line), arrow)
		expressions, wrapped = append(expressions, expression), append(wrapped, asJSON(expression))
	}
	cmd := exec.Command("terraform", "console")
	cmd.Dir, cmd.Env = t.TempDir(), []string{"CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE=" + os.DevNull}
	// In base 64, the console prints the results just as they are.
	cmd.Stdin = strings.NewReader(`base64encode(join("\t", [` + strings.Join(wrapped, ", ") + "]))\n")
	encoded := strings.Trim(string(testenv.Must(cmd.Output())(t)), "\"\n")
	results := testenv.Must(base64.StdEncoding.DecodeString(encoded))(t)
	var file strings.Builder
	for i, result := range strings.Split(string(results), "\t") {
		fmt.Fprintln(&file, expressions[i]+arrow+result)
	}
	testenv.Write(t, ".", path, file.String())
}

func TestAWholeNumberIsExactOrRefused(t *testing.T) {
	const refused = "error"
	almostOne := "1." + strings.Repeat("0", 200) + "1"
	for _, c := range [][2]string{
		{`pow(3, 39)`, "4052555153018976267"},
		{`pow(-3, 39)`, "-4052555153018976267"},
		{`pow(9, 19.5)`, "4052555153018976267"},
		{`pow(1/3, -39)`, "4052555153018976267"},
		{`pow(9007199254740993, 1)`, "9007199254740993"},
		{`pow(9007199254740993 * 9007199254740993, 0.5)`, "9007199254740993"},
		{`floor(pow(1.5, 100))`, "406561177535215237"},
		{`pow(1.5, 100) == floor(pow(1.5, 100))`, "false"},
		{`pow(2, 63) - pow(2, 0)`, "9223372036854775807"},
		{`pow(3, 100) % 1000`, "1"},
		{`tostring(pow(2, 62))`, `"4611686018427387904"`},
		{`format("%d", pow(7, 22))`, `"3909821048582988049"`},
		{`parseint("ffffffffffffffff", 16) + length("ab") - parseint("ffffffffffffffff", 16)`, "2"},
		{`parseint("ffffffffffffffffffffffff", 16) % length("abcdefghijk")`, "8"},
		{`sum([parseint("ffffffffffffffff", 16), length("ab"), parseint("-ffffffffffffffff", 16)])`, "2"},
		{`parseint("7fffffffffffffff", 16) / length("abcd") * 4`, "9223372036854775807"},
		{`1e300 + 1 - 1e300`, refused},
		{`1e300 % 7`, refused},
		{`1e300 - 5e299 > 4e299`, "true"},
		{`tonumber("` + almostOne + `")`, refused},
		{`abs("` + almostOne + `")`, refused},
		{`jsondecode("[` + almostOne + `]")`, refused},
		{`tonumber("1e100000000")`, refused},
		{`"1e100000000" + 0`, refused},
		{`max(["1e100000000"]...)`, refused},
	} {
		if got := testenv.Must(evaluate(t, asJSON(c[0])))(t).AsString(); got != c[1] {
			t.Errorf("%.80s gives %.80s, want %s", c[0], got, c[1])
		}
	}
}

// cty's own conversion would take over ten seconds for each of these.
func TestLongCollectionsAreConverted(t *testing.T) {
	if testing.Short() {
		t.Skip("makes 40,000 elements several times")
	}
	const keys = `flatten([for a in range(40) : [for b in range(1000) : "${a}-${b}"]])`
	for _, source := range []string{
		`sort(KEYS)`, `toset(KEYS)`, `split(",", join(",", KEYS))`, `tomap({ for k in KEYS : k => [k] })`,
	} {
		got := testenv.Must(evaluate(t, strings.ReplaceAll(source, "KEYS", keys)))(t)
		if got.LengthInt() != 40_000 {
			t.Errorf("%s has %d elements", source, got.LengthInt())
		}
	}
}
