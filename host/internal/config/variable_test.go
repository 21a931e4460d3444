package config_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty/json"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// A trial is a variable v and a specialization whose one static value uses it. Its texts
// have ; for the end of a line.
type trial struct {
	// variable is the body of the block. more is the rest of the file.
	variable, more string
	// value is var.v if it is empty.
	value string
	// given are each NAME=VALUE, or FILE:CONTENT for a file of variables.
	given []string
}

func (c trial) load(t *testing.T) (*config.File, error) {
	t.Chdir(t.TempDir())
	lines := strings.NewReplacer(";", "\n")
	var settings []config.Setting
	for _, given := range c.given {
		if name, value, _ := strings.Cut(given, "="); len(name) == 1 {
			settings = append(settings, config.Setting{Name: name, Text: value})
			continue
		}
		file, content, _ := strings.Cut(given, ":")
		testenv.Write(t, ".", file, lines.Replace(content))
		settings = append(settings, config.Setting{File: file})
	}
	if c.value == "" {
		c.value = "var.v"
	}
	const form = `variable "v" {;%s;};%s;specialization "s" {;source = "a.nx";static = { a = %s };}`
	return config.Parse("p.hcl", lines.Replace(fmt.Sprintf(form, c.variable, c.more, c.value)), settings)
}

// outcome gives the static value in JSON, or the error, and then any warnings.
func (c trial) outcome(t *testing.T) string {
	file, err := c.load(t)
	if err != nil {
		return describe(diag.From(err))
	}
	v, _ := file.Specs[0].Static["a"].UnmarkDeep()
	return string(testenv.Must(json.Marshal(v, v.Type()))(t)) + describe(file.Warnings)
}

func describe(list diag.List) (all string) {
	for _, d := range list {
		all += fmt.Sprintf("\n%v (%s) %s", d, d.Hint, d.Place.Snippet)
	}
	return all
}

func validation(condition, message string) string {
	return fmt.Sprintf(";validation {;condition = %s;error_message = %s;}", condition, message)
}

func TestVariablesHaveTheValuesThatTerraformGives(t *testing.T) {
	const pair = "type = object({ a = number, b = optional(list(string), [\"x\"]) })"
	for _, c := range []struct {
		trial
		want string
	}{
		{trial{variable: pair + `;default = { a = "1" }`}, `{"a":1,"b":["x"]}`},
		{trial{variable: pair, given: []string{"v={ a = 1, b = null }"}}, `{"a":1,"b":["x"]}`},
		{trial{variable: pair, given: []string{"v={ a = 1, b = [2] }"}}, `{"a":1,"b":["2"]}`},
		{trial{variable: "type = map(object({ a = bool, b = optional(any) }));default = {}"}, `{}`},
		{
			trial{variable: "type = list(object({ a = bool, b = optional(number) }));default = [{ a = true }]"},
			`[{"a":true,"b":null}]`,
		},
		{trial{variable: `type = tuple([string, number]);default = [1, "2"]`}, `["1",2]`},
		{trial{variable: `type = set(string);default = ["b", "a", "b"]`}, `["a","b"]`},
		{trial{variable: `type = list;default = [1, "a"]`}, `["1","a"]`},
		{trial{variable: `type = map;default = { a = 1 }`}, `{"a":1}`},
		{trial{variable: "type = any", given: []string{"v=3"}}, `3`},
		{trial{variable: "type = bool", given: []string{"v=1"}}, `true`},
		{trial{variable: "type = string", given: []string{"v=[null]"}}, `"[null]"`},
		{trial{variable: "type = number", given: []string{"v=9007199254740993"}}, `9007199254740993`},
		{trial{variable: "type = number", given: []string{"v=x", "v=2"}}, `2`},
		{trial{variable: "type = list(number);default = [1]", given: []string{"v=null"}}, `null`},
		{trial{variable: "type = list(number);default = [1];nullable = false", given: []string{"v=null"}}, `[1]`},
		{trial{variable: "default = 1;nullable = false", given: []string{"a.tfvars:v = null"}}, `1`},
		{trial{variable: `default = 1;sensitive = true;description = "one"`, value: "var.v + 1"}, `2`},
		{trial{variable: "default = 1;ephemeral = true" + validation("var.v > 0", `"No."`), value: "3"}, `3`},
		{trial{variable: "default = 3" + validation("var.v < local.most", `"No."`), more: "locals { most = 5 }"}, `3`},
		{
			trial{
				variable: "default = 3" + validation("local.both == 7", `"No."`),
				more:     `variable "w" { default = 4 };locals { both = var.v + var.w }`,
			},
			`3`,
		},

		{trial{variable: "type = number", given: []string{"a.tfvars:# one;v = 1;"}}, `1`},
		{trial{variable: "type = number", given: []string{"a.tfvars:\ufeffv = 1\r;"}}, `1`},
		{trial{variable: "type = number", given: []string{"v=1", "a.tfvars:v = 2"}}, `2`},
		{trial{variable: "type = number", given: []string{"a.tfvars:v = 2", "v=1"}}, `1`},
		{trial{variable: "type = number", given: []string{"a.tfvars:v = 2", "b.tfvars:v = 3"}}, `3`},
		{trial{given: []string{`a.json:{"//": "note", "v": ["${x}", 9007199254740993]}`}}, `["${x}",9007199254740993]`},
	} {
		if got := c.outcome(t); got != c.want {
			t.Errorf("%+v gives %s, want %s", c.trial, got, c.want)
		}
	}
}

func TestMistakesInVariablesAreReportedInPlace(t *testing.T) {
	const plan = "type = object({ rate = optional(number, 7) })"
	const plans = "type = map(list(object({ rate = optional(number, 7) })))"
	for _, c := range []struct {
		trial
		want []string
	}{
		{trial{variable: "default = null;nullable = false"}, []string{"p.hcl:2:11: MistypedValue"}},
		{trial{variable: "type = any;nullable = false", given: []string{"v=null"}}, []string{"is not nullable"}},
		{trial{variable: "type = object({ a = bool, a = bool })"}, []string{"p.hcl:2:", "BadHCL"}},
		{trial{variable: "default = local.a", more: "locals { a = 1 }"}, []string{"UnknownName"}},
		{trial{variable: "default = 1" + validation("null", `"No."`)}, []string{"condition is null"}},
		{
			trial{variable: "default = 1" + validation("var.v > 1", `"A ${var.v}."`) + validation("var.v > 2", `"B."`)},
			[]string{"InvalidVariable: A 1.", "InvalidVariable: B."},
		},
		{
			trial{variable: "default = 5" + validation("var.v < 1", `"Too big."`), more: "locals { a = [1][var.v] }"},
			[]string{"InvalidVariable: Too big."},
		},
		{trial{variable: "default = 1;ephemeral = true", value: "[var.v]"}, []string{"EphemeralValue"}},
		{trial{variable: "default = 1", value: "1." + strings.Repeat("0", 200) + "1"}, []string{"would be rounded"}},

		{trial{variable: "default = 1", given: []string{"w=1"}}, []string{"--var w: UnknownVariable"}},
		{trial{variable: "type = number", given: []string{`a.tfvars:;v = "x"`}}, []string{"a.tfvars:2:5: Mistyped"}},
		{trial{given: []string{`a.tfvars:v = upper("x")`}}, []string{"a.tfvars:1:5: BadHCL"}},
		{trial{given: []string{`a.tfvars:v = 1;v = 2`}}, []string{"a.tfvars:2:1: BadHCL"}},
		{trial{given: []string{`a.tfvars:v = { a = 1, a = 2 }`}}, []string{"a.tfvars:1:14", "repeated"}},
		{trial{given: []string{`a.json:{"v": {"a": 1,;"a": 2}}`}}, []string{"a.json:2:1: BadJSON", "duplicate"}},
		{trial{given: []string{"a.json:" + strings.Repeat("[", 1<<20)}}, []string{"BadJSON", "depth"}},
		{trial{given: []string{"a.tfvars:v = " + strings.Repeat("[", 1000)}}, []string{"HCLLimit"}},

		// These are warnings, which follow the value.
		{trial{variable: "default = 1", given: []string{"a.vars:"}}, []string{"1\na.vars: EmptyFile"}},
		{trial{variable: "default = 1", given: []string{"a.vars:vv = 2"}}, []string{"1\na.vars:1:1: UnknownVariable"}},
		{
			trial{variable: plan + ";default = { raet = 9 }"},
			[]string{"{\"rate\":7}\np.hcl:3:13: UnknownKey", `"raet"`, `did you mean "rate"?`},
		},
		{trial{variable: plan, given: []string{"v={ raet = 9 }"}}, []string{"--var v: UnknownKey", `"raet"`}},
		{
			trial{variable: plans, given: []string{`a.json:{"v": {"gold": [{},;{"raet": 9}]}}`}},
			[]string{"a.json:2:2: UnknownKey", `"raet"`},
		},
	} {
		got := c.outcome(t)
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("%.200v gives %.300s, want %q", fmt.Sprint(c.trial), got, want)
			}
		}
	}
}

func TestNoMessageShowsASensitiveValue(t *testing.T) {
	const secret = `sensitive = true;default = "hunter2"`
	uses := func(attribute string) string { return `specialization "t" {;source = "a.nx";` + attribute + ";}" }
	for _, c := range []trial{
		{variable: secret + ";type = number"},
		{variable: "sensitive = true;type = map(number);default = { hunter2 = true }"},
		{variable: "sensitive = true;type = object({});default = { hunter2 = 1 }"},
		{variable: "sensitive = true;type = number", given: []string{"v=hunter2"}},
		{variable: "sensitive = true;type = any", given: []string{"v=hunter2"}},
		{variable: "sensitive = true;type = any", given: []string{"v=hunter2(1)"}},
		{variable: "sensitive = true;type = any", given: []string{"v={ hunter2 = 1, hunter2 = 2 }"}},
		{variable: "sensitive = true", given: []string{`a.tfvars:v = "hunter2`}},
		{variable: "sensitive = true", given: []string{`a.json:{"v": "hunter2", "w": 1}`}},
		{variable: "sensitive = true", given: []string{`a.json:{"v": "hunter2",}`}},
		{variable: secret + validation("length(var.v) > 9", `"${var.v} is short."`)},
		{variable: secret, value: "parseint(var.v, 10)"},
		{variable: secret, value: "file(var.v)"},
		{variable: secret, value: "rawfile(var.v)"},
		{variable: secret, value: "lookup({}, var.v)"},
		{variable: secret, value: "{ (var.v) = 1, (var.v) = 2 }"},
		{variable: secret, value: `regex("(${local.a}", "")`, more: "locals { a = join(\"\", [var.v]) }"},
		{variable: secret, value: `[for part in split(",", var.v) : parseint(part, 10)]`},
		{variable: `default = "hunter2"`, value: "parseint(sensitive(var.v), 10)"},
		{variable: secret, more: uses("entry = var.v")},
		{variable: secret, more: uses("pipeline = var.v")},
		{variable: secret, more: uses("for_each = [var.v]")},
		{variable: secret, more: uses("for_each = { (var.v) = 1 }")},
		{variable: secret, more: uses("for_each = { a = var.v };static_file = each.value")},
		{variable: secret, more: uses("limits { time = var.v }")},
	} {
		file, err := c.load(t)
		said := diag.From(err)
		if err == nil {
			said = file.Warnings
		}
		got := describe(said)
		if got == "" || strings.Contains(got, "hunter2") || strings.Contains(got, "be evaluated") {
			t.Errorf("%+v gives %q", c, got)
		}
	}
}

func TestOnlyWhatComesFromASensitiveValueIsSensitive(t *testing.T) {
	for value, want := range map[string]bool{
		`var.v`:                                         true,
		`{ a = [format("%d", var.v)] }`:                 true,
		`coalesce(var.v, 1)`:                            true,
		`sum(toset([var.v]))`:                           true,
		`lookup({ a = var.v, b = 1 }, "a", 0)`:          true,
		`lookup({ a = var.v, b = 1 }, "b", 0)`:          false,
		`tolist([var.v, 1])[1]`:                         false,
		`length([var.v])`:                               false,
		`nonsensitive(var.v)`:                           false,
		`[sensitive(1), 2][issensitive(var.v) ? 1 : 0]`: false,
	} {
		file := testenv.Must(trial{variable: "sensitive = true;default = 7", value: value}.load(t))(t)
		if got := file.Specs[0].Sensitive("a"); got != want {
			t.Errorf("%s is sensitive: %v", value, got)
		}
	}
}

func TestAFileOfVariablesMustExist(t *testing.T) {
	_, err := config.Parse("p.hcl", "", []config.Setting{{File: t.TempDir() + string(os.PathSeparator) + "absent"}})
	if list := diag.From(err); len(list) != 1 || list[0].Code != "UnreadableFile" {
		t.Errorf("got %v", err)
	}
}
