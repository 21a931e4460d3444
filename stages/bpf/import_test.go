package bpf_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/bpf"
)

func importText(t *testing.T, text string) (value []byte, warnings diag.List, err error) {
	ctx, collected := sdk.CollectWarnings(t.Context())
	outputs, err := bpf.Operations()[0].Run(ctx, sdk.Artifacts{"program": []byte(text)})
	return outputs["value"], collected(), err
}

// counted writes instructions as tcpdump -ddd does, so instruction n is on line n+2.
func counted(instructions ...string) string {
	return fmt.Sprintf("%d\n%s\n", len(instructions), strings.Join(instructions, "\n"))
}

const accept = "6 0 0 262144"

func TestEveryFormGivesTheSameColumns(t *testing.T) {
	want := canon.EncodeValue(canon.Tuple{
		canon.ArrayI64{40, 21, 6, 6}, canon.ArrayI64{0, 0, 0, 0},
		canon.ArrayI64{0, 1, 0, 0}, canon.ArrayI64{12, 2048, 262144, 0},
	})
	plain := counted("40 0 0 12", "21 0 1 2048", accept, "6 0 0 0")
	braced := "{ 0x28, 0, 0, 0x0000000c },\n{ 0x15, 0, 1, 0x00000800 },\n" +
		"{ 0x6, 0, 0, 0x00040000 },\n{ 0x06,  0,  0, 0000000000 },\n"
	for name, text := range map[string]string{
		"-ddd":                plain,
		"-dd":                 braced,
		"-dd on one line":     strings.ReplaceAll(braced, "\n", " "),
		"-dd from Windows":    "\ufeff" + strings.ReplaceAll(braced, "\n", "\r\n\r\n"),
		"-ddd from Windows":   "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n\r\n"),
		"commas":              "4,40 0 0 12,21 0 1 2048,6 0 0 262144,6 0 0 0",
		"a comma at the end":  strings.ReplaceAll(plain, "\n", ","),
		"commas and spaces":   strings.ReplaceAll(plain, "\n", ", "),
		"commas and new line": strings.ReplaceAll(plain, "\n", ",\n"),
		"CR alone":            strings.ReplaceAll(plain, "\n", "\r"),
		"wide padding":        strings.Replace(plain, " 262144", strings.Repeat(" ", 248)+"262144", 1),
	} {
		got, warnings, err := importText(t, text)
		if err != nil || len(warnings) > 0 || !bytes.Equal(got, want) {
			t.Errorf("%s: got %x, %v, %v", name, got, warnings, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		text, want string
		line       int
	}{
		{counted("48 0 0 4294963248", accept), "Linux's ancillary loads (SKF_AD_OFF + 48)", 2},
		{counted("32 0 0 4294963200", accept), "Linux's ancillary loads (SKF_AD_OFF + 0)", 2},
		{"2,40 0 0 4294963244,6 0 0 1", "instruction 0: this is one of Linux's ancillary loads", 1},
		{"{ 0x6, 0, 0, 0 },\n{ 0x30, 0, 0, 0xfffff030 },\n{ 0x6, 0, 0, 0 },", "ancillary", 2},
		{counted("48 0 0 4293918729", accept), "SKF_NET_OFF", 2},
		{counted("80 0 0 4293918729", accept), "SKF_NET_OFF", 2},
		{counted("177 0 0 4292870144", accept), "SKF_LL_OFF", 2},
		{counted("5 0 0 4294967295", accept), "jumps to itself", 2},
		{counted("21 0 1 0", accept), "past the end", 2},
		{counted("2 0 0 16", accept), "no scratch word 16", 2},
		{counted("14 0 0 0", accept), "14 is not an opcode", 2},
		{counted(accept, "255 0 0 23", accept), "255 is not an opcode", 3},
		{"2\n" + accept, "2 instructions are announced", 1},
		{"3,6 0 0 1,6 0 0 0", "3 instructions are announced, but 2 follow", 1},
		{"1,6 0 0 1,6 0 0 0", "more than the 1", 1},
		{"1\n6,0,0,1", "four numbers", 2},
		{"1\n6 0 0 1 2", "four numbers", 2},
		{"1\n0x6 0 0 1", "not a decimal number", 2},
		{"{ 0x6, 0, 0 },", "four numbers", 1},
		{"{ 0x6, 0, 0x100, 0 },", "8 bits", 1},
		{"{ 0x28, 0, 0, 0x0000000c },", "past the end", 1},
		{strings.Repeat("{ 6, 0, 0, 0 },", 1<<16+1), "more than 65536", 1},
		{"(000) ldh [12]", "the first line", 1},
		{" \n", "empty", 0},
		{",", "commas", 0},
	} {
		_, _, err := importText(t, c.text)
		got := diag.From(err)
		if len(got) != 1 || !strings.Contains(got[0].Message, c.want) || got[0].Place.Line != c.line {
			t.Errorf("%.80q: got %+v, want %q on line %d", c.text, got, c.want, c.line)
		}
	}
}

func TestWarnings(t *testing.T) {
	for _, c := range []struct {
		text, want string
		line       int
	}{
		{counted("52 0 0 0", accept), "division by zero", 2},
		{counted("148 0 0 0", "52 0 0 0", accept), "the first of 2", 2},
		{counted("0 0 0 1", "100 0 0 33", "22 0 0 0"), "shift by 32 or more", 3},
		{counted("116 0 0 32", accept), "shift by 32 or more", 2},
		{counted("1 0 0 32", "108 0 0 0", accept), "modulo 32", 3},
		{counted("7 0 0 0", "124 0 0 0", accept), "modulo 32", 3},
		{counted("96 0 0 3", accept), "unwritten", 2},
		{counted("21 0 1 0", "2 0 0 3", "97 0 0 3", accept), "unwritten", 4},
		{counted("80 0 0 4294967292", accept), "negative offset", 2},
		{counted("21 1 0 0", "5 0 0 4294967294", accept), "backwards", 3},
		{counted("32 0 0 0", "6 0 0 2147418112"), "seccomp", 3},
		{"4097" + strings.Repeat("\n"+accept, 4097), "more than 4096", 4098},
	} {
		_, got, err := importText(t, c.text)
		if err != nil || len(got) != 1 || !strings.Contains(got[0].Message, c.want) || got[0].Place.Line != c.line {
			t.Errorf("%.80q: got %+v and %v, want %q on line %d", c.text, got, err, c.want, c.line)
		}
	}
}

func TestPortableFiltersHaveNoWarning(t *testing.T) {
	for _, text := range []string{
		counted("52 0 0 1", "60 0 0 0", "100 0 0 31", accept),
		counted("1 0 0 31", "108 0 0 0", accept),
		counted("21 0 2 0", "2 0 0 3", "5 0 0 1", "3 0 0 3", "96 0 0 3", accept),
		counted("0 0 0 4294963248", "48 0 0 4292870143", accept),
		"4096" + strings.Repeat("\n"+accept, 4096),
	} {
		if _, warnings, err := importText(t, text); err != nil || len(warnings) > 0 {
			t.Errorf("%.80q: got %v and %v", text, warnings, err)
		}
	}
}

func FuzzBPF(f *testing.F) {
	f.Add(testenv.Example(f, "bpf/ipv4-udp.txt"))
	f.Add("{ 0x60, 0, 0, 0x0000000f },\n{ 0x16, 0, 0, 0 },")
	f.Add("2,100 0 0 33,22 0 0 0")
	f.Fuzz(func(t *testing.T, text string) {
		if value, _, err := importText(t, text); err == nil {
			testenv.Must(canon.DecodeValue(value))(t)
		} else if diag.From(err) == nil {
			t.Fatal(err)
		}
	})
}
