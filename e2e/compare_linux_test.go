package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

const sampledSource = `package m

import "fmt"

type settings struct {
	Limit int
}

// Heavy does much that depends only on its static parameter.
func Heavy(k settings, x int) int {
	sum := 0
	for i := 0; i < k.Limit; i++ {
		sum = sum*31 + i
	}
	if x == 4242 {
		return -1
	}
	return sum + x
}

// Light leaves all its work to run time.
func Light(k int, data []byte) (sum int) {
	for _, b := range data {
		sum = sum*k + int(b)
	}
	return sum
}

func Half(k, x int) string {
	if x%2 == k {
		select { // which is outside the subset
		default:
			return fmt.Sprint(x)
		}
	}
	return "even"
}

// Listed gets a table, which is filled on first use.
func Listed(k []int, i int, s string) bool { return k[uint(i)%uint(len(k))] == 700 && s == "needle" }

func Odd(k, x int) string {
	if x%2 == k {
		go fmt.Print()
	}
	return "any"
}

func Misnamed(k, x int) int { return k + x }
func Mistyped(k, x int) int { return k + x }

func Token(k, s string) bool { return s == k }

type word string

func (w word) NauxflowCheck(any) error { return fmt.Errorf("%s is wrong", string(w)) }
func Checked(k word, s string) bool    { return s == string(k) }

func odd(call func(int)) { call(1); call(3) }
`

const sampledTests = `package m

func numbers(call func(x int)) {
	for x := range howMany {
		call(x)
	}
}

func blocks(call func(data []byte)) {
	block := make([]byte, 4000)
	for i := range 10 {
		block[i] = 1
		call(block)
	}
}
`

// measuredFiles are the files of a report, by path.
type measuredFiles map[string]struct {
	Compared []string
	Measured []struct {
		Function            string
		Inputs, Distinct    int
		Coverage, Fallbacks float64
		Gain                *float64
	}
}

func readMeasured(t *testing.T, report string) measuredFiles {
	var whole struct{ Files []json.RawMessage }
	testenv.Check(t, json.Unmarshal([]byte(report), &whole))
	files := measuredFiles{}
	for _, file := range whole.Files {
		var named struct{ Path string }
		figures := files[""]
		testenv.Check(t, json.Unmarshal(file, &named))
		testenv.Check(t, json.Unmarshal(file, &figures))
		files[named.Path] = figures
	}
	return files
}

func TestGenerateMeasuresOnSamples(t *testing.T) {
	p := newModule(t)
	p.write("m.go", sampledSource)
	p.write("m_test.go", sampledTests)
	p.write("more_test.go", "package m\n\nconst howMany = 100\n")
	block := func(entry, static, more string) string {
		return strings.Replace(goBlock(entry, static), "  go {\n", more+"\n  go {\n    test = true\n", 1)
	}
	good := block("Heavy", `k = { Limit = 500 }`, "samples = \"numbers\"\nmin_gain = var.gain") +
		block("Listed", "k = range(1000)", "") +
		block("Half", "k = 1", `samples = "numbers"`) + block("Token", "k = var.token", "") +
		"variable \"token\" {\ndefault = \"hunter2\"\nsensitive = true\n}\nvariable \"gain\" { default = 2 }\n"
	p.write("nauxflow.hcl", good+block("Light", "k = 31", "samples = \"blocks\"\nmin_gain = 50")+
		block("Odd", "k = 1", `samples = "odd"`)+block("Misnamed", "k = 1", `samples = "numbrs"`)+
		block("Mistyped", "k = 1", `samples = "blocks"`)+block("Checked", "k = var.token", ""))

	r := p.generate(2, "--json")
	r.says("error[TooLittleGain]", "min_gain is 50", "error[AlwaysFallsBack]", "error[BadSamples]", `"numbers"`,
		"must be a func(call func(int))", "FastChecked differs from Checked; the details are withheld")
	if strings.Contains(r.stdout+r.stderr, "hunter2") || strings.Contains(p.read("Token_gen_test.go"), "\n\"hunter2") {
		t.Error("the sensitive value is shown")
	}
	files := readMeasured(t, r.stdout)
	heavy, half := files["Heavy_gen.go"].Measured[0], files["Half_gen.go"].Measured[0]
	token := files["Token_gen.go"].Measured[0]
	if heavy.Function != "FastHeavy" || heavy.Gain == nil || heavy.Coverage != 1 || heavy.Fallbacks != 0 ||
		heavy.Inputs < 100 || heavy.Distinct < 100 || half.Fallbacks != 0.5 ||
		token.Gain != nil || token.Distinct != 2 {
		t.Errorf("the figures are %+v", files)
	}
	if !strings.Contains(files["Heavy_gen.go"].Compared[0], "FastHeavy agrees with Heavy on") {
		t.Errorf("the summary is %q", files["Heavy_gen.go"].Compared)
	}

	// A check times nothing, and finds the same inputs.
	p.write("nauxflow.hcl", good)
	p.generate(0, "--check", "--var", "gain=1000000").
		says("gained: not timed; 50% of the samples fall back", "to time FastToken, set samples")

	output := goCommand(t, p.dir, "test", "-v", "-run=Fuzz", "-bench=FastHeavy", "-benchtime=200x")
	for _, want := range []string{"PASS: FuzzFastHeavyGenerated", "BenchmarkFastHeavyGenerated/Original"} {
		if !strings.Contains(output, want) {
			t.Errorf("the output lacks %q:\n%s", want, output)
		}
	}
	for file, input := range map[string]string{"Heavy_gen_test.go": "\n4242", "Listed_gen_test.go": ` "needle"`} {
		if !strings.Contains(p.read(file), input) {
			t.Errorf("%s lacks the input %s, which takes a rare arm", file, input)
		}
	}
}
