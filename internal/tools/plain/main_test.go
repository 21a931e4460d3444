package main

import (
	"strings"
	"testing"
)

func TestWhatIsDense(t *testing.T) {
	for statement, want := range map[string]int{
		"if x := f(); x > 0 {}":           0,
		"if x, err = f(); err != nil {}":  0,
		"if x = f(); x > 0 {}":            1,
		"if x++; x > 0 {}":                1,
		"if f(); x > 0 {}":                1,
		"switch f(); {}":                  1,
		"\t//" + strings.Repeat("é", 114): 0,
		"\t//" + strings.Repeat("é", 115): 1,
	} {
		findings, err := checkFile("x.go", "package x\nfunc f() {\n"+statement+"\n}\n")
		if err != nil || len(findings) != want {
			t.Errorf("%s: got %v, %v; want %d findings", statement, findings, err, want)
		}
	}
}
