package e2e

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// These tests specialize regexp and time to what their own tests use. They read that from the Go installation.

var (
	patternCount = flag.Int("patterns", 6, "how many of the patterns in regexp's tests to specialize")
	layoutCount  = flag.Int("layouts", 6, "how many of the layouts in time's tests to specialize")
)

// A corpus has the texts that go with each static string. The keys are Go expressions.
type corpus map[string][]string

func (c corpus) addPattern(pattern string, texts ...string) {
	if _, err := regexp.Compile(pattern); err == nil {
		c[strconv.Quote(pattern)] = append(c[strconv.Quote(pattern)], texts...)
	}
}

// sample returns up to n keys, the same ones on every run.
func (c corpus) sample(n int) []string {
	keys := slices.Sorted(maps.Keys(c))
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	return keys[:min(n, len(keys))]
}

// addRE2 reads lists of quoted texts, each followed by the quoted patterns to try on them.
func (c corpus) addRE2(file string) {
	var texts []string
	inTexts := false
	for line := range strings.SplitSeq(file, "\n") {
		unquoted, err := strconv.Unquote(line)
		switch {
		case line == "strings":
			texts, inTexts = nil, true
		case line == "regexps":
			inTexts = false
		case err == nil && inTexts:
			texts = append(texts, unquoted)
		case err == nil:
			c.addPattern(unquoted, texts...)
		}
	}
}

// addFowler reads lines of flags, a pattern and a text.
func (c corpus) addFowler(file string) {
	for line := range strings.SplitSeq(file, "\n") {
		fields := strings.FieldsFunc(line, func(r rune) bool { return r == '\t' })
		if len(fields) >= 4 && !strings.HasPrefix(line, "#") && fields[1] != "SAME" {
			c.addPattern(fields[1], strings.TrimPrefix(fields[2], "NULL"))
		}
	}
}

// tableRows returns, from the tables of a Go test, each value of a field, with the string literals beside it.
func tableRows(t *testing.T, path, field string) map[ast.Expr][]string {
	file := testenv.Must(parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution))(t)
	positions, rows := map[string]int{}, map[ast.Expr][]string{}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.TypeSpec:
			if record, ok := node.Type.(*ast.StructType); ok {
				isWanted := func(f *ast.Field) bool { return len(f.Names) == 1 && f.Names[0].Name == field }
				positions["[]"+node.Name.Name] = 1 + slices.IndexFunc(record.Fields.List, isWanted)
			}
		case *ast.CompositeLit:
			if node.Type == nil || positions[types.ExprString(node.Type)] == 0 {
				continue
			}
			position := positions[types.ExprString(node.Type)] - 1
			for _, row := range node.Elts {
				cells := row.(*ast.CompositeLit).Elts
				rows[cells[position]] = literalsAmong(cells[position+1:])
			}
		}
	}
	return rows
}

func literalsAmong(cells []ast.Expr) (texts []string) {
	for _, cell := range cells {
		if literal, ok := cell.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value) // the parser has checked it
			texts = append(texts, text)
		}
	}
	return texts
}

func (p *project) standardSource(path ...string) string {
	root := strings.TrimSpace(goCommand(p.T, p.dir, "env", "GOROOT"))
	return filepath.Join(root, "src", filepath.Join(path...))
}

const forEachStatic = `specialization %[1]q {
  for_each = toset([for i in range(%[2]d) : tostring(i)])
  source   = "."
  entry    = %[1]q
  static   = { static = gocall("nth", each.key) }
  go {
    file = "%[1]s_gen.go"
    func = "Fast%[1]s"
  }
}
`

// holdAgainstLibrary generates some entries for a sample of a corpus, and runs a program that prints each difference
// and then "done". The program is given statics and texts, and each generated file gets a few statics at a time.
func (p *project) holdAgainstLibrary(c corpus, count int, program string, entries ...string) {
	const inOneFile = 20
	keys, unspecialized := c.sample(count), 0
	for keys := range slices.Chunk(keys, inOneFile) {
		data := "\nvar statics = []string{" + strings.Join(keys, ", ") + "}\n\nvar texts = [][]string{\n"
		for _, key := range keys {
			data += fmt.Sprintf("%#v,\n", slices.Compact(slices.Sorted(slices.Values(c[key]))))
		}
		p.write("main.go", program+data+"}\n")
		var pipeline string
		for _, entry := range entries {
			pipeline += fmt.Sprintf(forEachStatic, entry, len(keys))
		}
		p.write("nauxflow.hcl", pipeline)
		if r := p.generate(0); strings.Contains(r.stderr, "[Fallback]") {
			p.Errorf("one of %v can fall back:\n%s", keys, r.stderr)
		}
		for _, entry := range entries {
			unspecialized += strings.Count(p.read(entry+"_gen.go"), " calls the original.\n")
		}
		if got := goCommand(p.T, p.dir, "run", "."); got != "done\n" {
			p.Errorf("these differ from the library:\n%s", got)
		}
	}
	p.Logf("%d of %d were tried; %d of their functions only call the library", len(keys), len(c), unspecialized)
	if len(keys) < min(count, 50) || 4*unspecialized > len(keys)*len(entries) {
		p.Error("that shows too little")
	}
}

const matching = `package main

import ("fmt"; "regexp"; "slices"; "strconv"; "strings")

func nth(key string) *regexp.Regexp {
	i, _ := strconv.Atoi(key)
	return regexp.MustCompile(statics[i])
}

func Groups(static *regexp.Regexp, text string) []int { return static.FindStringSubmatchIndex(text) }

func main() {
	for _, key := range FastGroupsKeys {
		re, own := nth(key), texts[slices.Index(statics, nth(key).String())]
		groups, _ := FastGroups(key)
		all := slices.Concat(texts...)
		for _, text := range own {
			// The last is too long for the library to backtrack on.
			all = append(all, text+text, "x\n"+text+"\xff", text[len(text)/2:], strings.Repeat("~", 90_000)+text)
		}
		for _, text := range all {
			if got, want := groups(text), Groups(re, text); !slices.Equal(got, want) || (got == nil) != (want == nil) {
				fmt.Printf("%#q on %.50q gives %v, not %v\n", re, text, got, want)
			}
		}
	}
	fmt.Println("done")
}
`

func TestThePatternsOfRegexpsOwnTestsMatchAsTheyDo(t *testing.T) {
	p, c := newModule(t), corpus{}
	c.addRE2(string(testenv.Read(t, p.standardSource("regexp", "testdata", "re2-search.txt"))))
	for _, path := range testenv.Glob(t, p.standardSource("regexp", "testdata", "*.dat")) {
		c.addFowler(string(testenv.Read(t, path)))
	}
	for pattern, texts := range tableRows(t, p.standardSource("regexp", "find_test.go"), "pat") {
		for _, pattern := range literalsAmong([]ast.Expr{pattern}) {
			c.addPattern(pattern, texts...)
		}
	}
	p.holdAgainstLibrary(c, *patternCount, matching, "Groups")
}

const dating = `package main

import ("fmt"; "slices"; "strconv"; "time")

func nth(key string) string {
	i, _ := strconv.Atoi(key)
	return statics[i]
}

func Parse(static, text string) (time.Time, error) { return time.Parse(static, text) }

func Format(static string, at time.Time) string { return at.Format(static) }

func describe(at time.Time, err error) string { return fmt.Sprintf("%v in %v, %#v", at, at.Location(), err) }

func main() {
	zones := []*time.Location{time.UTC, time.Local, time.FixedZone("PST", -8*3600), time.FixedZone("", 2048)}
	for _, key := range FastParseKeys {
		layout, all := nth(key), slices.Concat(texts...)
		parse, _ := FastParse(key)
		format, _ := FastFormat(key)
		for i := range int64(1000) {
			at := time.Unix((i-300)*(i-300)*(i-300)*997, i*i*1000%1e9).In(zones[i%4])
			want := Format(layout, at)
			if got := format(at); got != want {
				fmt.Printf("%q formats %v as %q, not %q\n", layout, at, got, want)
			}
			all = append(all, want, want[:int(i)%(len(want)+1)])
		}
		for _, text := range all {
			if got, want := describe(parse(text)), describe(Parse(layout, text)); got != want {
				fmt.Printf("%q parses %q as %s, not %s\n", layout, text, got, want)
			}
		}
	}
	fmt.Println("done")
}
`

func TestTheLayoutsOfTimesOwnTestsParseAndFormatAsTheyDo(t *testing.T) {
	p, c := newModule(t), corpus{}
	for layout, texts := range tableRows(t, p.standardSource("time", "format_test.go"), "format") {
		key := "time." + types.ExprString(layout) // those tests import time with a dot
		if literal, ok := layout.(*ast.BasicLit); ok {
			key = literal.Value
		}
		c[key] = append(c[key], texts...)
	}
	p.holdAgainstLibrary(c, *layoutCount, dating, "Parse", "Format")
}
