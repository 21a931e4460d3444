package gostale

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A Test is the test of one generated file.
type Test struct {
	// File is the path of the generated file, Package the name in the test's package clause,
	// and Func a function of the file.
	File, Package, Func string
	// Pipeline is the path of the pipeline file.
	Pipeline string
	Inputs   []Input
	// Unwatched describes inputs of which the test must hold no digest.
	Unwatched []string
}

// testText has the name of a function, that of its file, the expectations, and the pipeline file.
const testText = `
// TestUpToDate_%[1]s fails if anything has changed that %[2]s was generated from.%[6]s
func TestUpToDate_%[1]s(t *testing.T) {
	// go test sets PWD, which still names this folder if another test has left it.
	c := &checker{file: %[3]s, here: os.Getenv("PWD"), packages: map[string][]*declaration{}}
	if _, found := c.read(".", c.file); !found {
		c.here = "."
	}
	if _, found := c.read(".", c.file); !found {
		t.Skip("the sources are not here")
	}
%[4]s
	if len(c.changed) > 0 {
		t.Fatalf("%%s is stale, since this has changed:\n\t%%s\nRun go generate, or: nauxflow generate %%s",
			c.file, strings.Join(c.changed, "\n\t"), %[5]s)
	}
	if len(c.absent) > 0 {
		t.Skip("nothing else has changed, but this is not here to check: " + strings.Join(c.absent, ", "))
	}
}

// The rest is copied from github.com/nauxflow/nauxflow/internal/gostale, where it is explained.
`

// Print digests the inputs as they are now, and returns the test as a Go file with no header.
func (t Test) Print() ([]byte, error) {
	folder := filepath.Dir(t.File)
	var unwatched strings.Builder
	for _, what := range t.Unwatched {
		fmt.Fprintf(&unwatched, "\n// It does not watch %s.", inComment(what))
	}
	base, c := filepath.Base(t.File), newChecker(t.File)
	function := fmt.Sprintf(testText, t.Func, inComment(base), strconv.Quote(base), t.expectations(c),
		strconv.Quote(Relative(folder, t.Pipeline)), &unwatched)
	library, err := readLibrary(c.needed)
	if err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for _, d := range c.load(".") {
		taken[d.name] = taken[d.name] || d.file.Name.Name == t.Package
	}
	return library.link(t.Package, "nauxflow"+t.Func+"_", function, taken)
}

func inComment(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return '?'
		}
		return r
	}, text)
}

// expectations returns a statement for each input. One that is not there even now is left out.
func (t Test) expectations(c *checker) string {
	var all []string
	for _, input := range t.Inputs {
		digest := c.digestOf(input.Kind, input.Args)
		statement := fmt.Sprintf("c.expect(%q, %q, c.%s(%s))\n", digest, input.What, input.Kind, quoted(input.Args))
		if input.Release != "" {
			statement = fmt.Sprintf("if strings.HasPrefix(runtime.Version(), %q) {\n%s}\n", input.Release, statement)
		}
		if digest != "" && !slices.Contains(all, statement) {
			all = append(all, statement)
		}
	}
	return strings.Join(all, "")
}

// quoted writes arguments, on several lines if they are many.
func quoted(args []string) string {
	const width = 90
	var text strings.Builder
	column := width / 2
	for i, arg := range args {
		literal := strconv.Quote(arg)
		if strings.Contains(arg, `\`) && strconv.CanBackquote(arg) {
			literal = "`" + arg + "`"
		}
		if i > 0 {
			text.WriteString(", ")
		}
		if i > 0 && column+len(literal) > width {
			text.WriteString("\n")
			column = 0
		}
		text.WriteString(literal)
		column += len(literal) + len(", ")
	}
	return text.String()
}
