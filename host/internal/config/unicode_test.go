package config_test

import (
	"strings"
	"testing"
)

// apart is an é whose accent is a character of its own.
const apart = "e\u0301"

func TestTextThatHCLWouldChangeIsNoStaticValue(t *testing.T) {
	const accent = `default = "\u0301"`
	for _, c := range []trial{
		{variable: `default = "` + apart + `"`},
		{variable: `default = "\u212b"`},
		{variable: `default = ["e\U00000301"]`},
		{variable: "default = <<E;" + apart + ";E"},
		{variable: `default = { "` + apart + `" = 1 }`},
		{variable: `default = { ` + apart + ` = 1 }`},
		{variable: `type = object({ a = optional(string, "` + apart + `") });default = {}`},
		{given: []string{"v=" + apart}},
		{given: []string{"v=caf\xe9"}},
		{variable: "type = list(string)", given: []string{`v=["e\u0301"]`}},
		{given: []string{`v.tfvars:v = "e\u0301"`}},
		{given: []string{`v.json:{"v": ["e\u0301"]}`}},
		{given: []string{`v.json:{"v": {"e\u0301": 1}}`}},
		{given: []string{`v.tfvars:v = 1 # ` + apart}, value: `file("v.tfvars")`},
		{given: []string{apart + `.tfvars:v = 1`}, value: `fileset(".", "*")`},
		{variable: `default = "\"e\\u0301\""`, value: `jsondecode(var.v)`},
		{variable: `default = "{\"e\\u0301\": 1}"`, value: `jsondecode(var.v)`},
		{variable: `default = "` + apart + `"`, more: "locals {;a = local.b;b = var.v;}", value: "local.a"},
		{variable: accent, value: `"e${var.v}"`},
		{variable: accent, value: `"${true}${var.v}"`},
		{variable: accent, value: `"e%{ if true }${var.v}%{ endif }"`},
		{variable: accent, value: `"%{ for s in ["e", var.v] }${s}%{ endfor }"`},
		{variable: accent, value: `try(join("", ["e", var.v]), "")`},
		{variable: accent, value: `join(var.v, toset(["e", "f"]))`},
		{variable: accent, value: `format("e%s", var.v)`},
		{variable: accent, value: `format("%q", "\n${var.v}")`},
		{variable: accent, value: `formatlist("%s%s", ["x", "e"], var.v)`},
		{variable: accent, value: `replace("e-", "-", var.v)`},
		{variable: accent, value: `replace("e-", "/-/", var.v)`},
		{variable: accent, value: `strrev("${var.v}e")`},
		{variable: accent, value: `jsonencode("\n${var.v}")`},
		{variable: `default = "i\u0307"`, value: `upper(var.v)`},
		{variable: `default = "i\u0307"`, value: `title(var.v)`},
		{variable: `default = "J\u030c"`, value: `lower(var.v)`},
		{variable: `default = "\u1161"`, value: `join("", ["\u1100", var.v])`},
		{variable: `default = "\u0323"`, value: `join("", ["q\u0307", var.v])`},
		{variable: `default = 1`, more: forEachOf(`["e\u0301"]`, `static = { a = each.key }`)},
		{variable: `default = 1`, more: forEachOf(`["e\u0301"]`, `go {;file = "a.go";func = "A";}`)},
		{variable: `default = 1`, more: forEachOf(`["a"]`, `stage "i" {;run = "a.b";inputs = { a = "e\u0301" };}`)},
	} {
		got := c.outcome(t)
		if !strings.Contains(got, "form NFC") || !strings.Contains(got, "static_file") {
			t.Errorf("%+v gives %s", c, got)
		}
	}
}

func forEachOf(keys, lines string) string {
	return `specialization "k" {;source = "a.nx";for_each = ` + keys + ";" + lines + ";}"
}

func TestTextThatHCLKeepsIsTaken(t *testing.T) {
	// These are NFC, though most have combining marks.
	const text = "\u00e9 g\u0303 \u0939\u093f\u0928\u094d\u0926\u0940 \u0e19\u0e49\u0e33 \u1eb9\u0301 \ud55c"
	const given = `default = "` + text + `"`
	for _, c := range []struct {
		trial
		want string
	}{
		{trial{variable: given}, text},
		{trial{variable: given, value: `"<${var.v}${1}"`}, text + "1"},
		{trial{variable: given, value: `"%{ for s in [var.v, var.v] }${s}%{ endfor }"`}, text + text},
		{trial{variable: given, value: `join("-", toset([var.v, "a"]))`}, "a-" + text},
		{trial{variable: given, value: `format("%.3s|%v", var.v, { a = var.v })`}, "\u00e9 g\u0303|"},
		{trial{variable: given, value: `formatlist("%s!", [var.v])`}, text + "!"},
		{trial{variable: given, value: `lower(upper(title(strrev(strrev(var.v)))))`}, text},
		{trial{variable: given, value: `jsondecode(jsonencode({ (var.v) = var.v }))`}, text},
		{trial{variable: given, value: `replace(var.v, "/g/", "q")`}, "q\u0303"},
		// What is changed here reaches no static value.
		{trial{variable: `default = "ok";description = "` + apart + `" # ` + apart}, "ok"},
		{trial{variable: `default = "ok"`, more: `locals { unused = "` + apart + `" }`}, "ok"},
		{trial{variable: `default = "` + apart + `"`, given: []string{"v=ok"}}, "ok"},
		{trial{given: []string{`v.json:{"v": "ok", "other": "e\u0301"}`}}, "ok"},
		{trial{variable: `default = "` + apart + `"`, value: `fileexists("${var.v}/` + apart + `")`}, "false"},
		{trial{variable: `default = "ok"`, more: forEachOf(`["e\u0301"]`, `static = { a = 7 }`)}, "7"},
	} {
		if got := c.outcome(t); !strings.Contains(got, c.want) || strings.Contains(got, "TextChanged") {
			t.Errorf("%+v gives %s", c.trial, got)
		}
	}
}

func TestALineThatHoldsASecretIsNeverQuoted(t *testing.T) {
	for _, value := range []string{`[sensitive("hunter2"), var.absent]`, `sensitive([;"hunter2", 1 + "x";])`} {
		got := trial{variable: "default = 1", value: value}.outcome(t)
		if !strings.Contains(got, "p.hcl:") || strings.Contains(got, "hunter2") {
			t.Errorf("%s gives %s", value, got)
		}
	}
	file, err := trial{variable: "default = 1", value: `sensitive("hunter2")`}.load(t)
	if err != nil || file.Specs[0].Place("static", "a").Snippet != "" || file.Specs[0].Place("source").Snippet == "" {
		t.Errorf("got %v, or the wrong lines are quoted", err)
	}
}
