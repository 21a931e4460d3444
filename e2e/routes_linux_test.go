package e2e

import (
	"strings"
	"testing"
)

const handsOut = `package main

import (
	"errors"
	"fmt"
	"strings"
)

type rule struct {
	Name   string
	Tags   []string
	Limits map[string]int
	err    error
	apply  func(int) int
}

type router struct{ byName map[string]*rule }

func (r *router) Find(name string) *rule { return r.byName[name] }

func load(names []string) *router {
	r := &router{byName: map[string]*rule{}}
	for i, name := range names {
		r.byName[name] = &rule{Name: name, Tags: strings.Split(name, ""), Limits: map[string]int{name: i}}
	}
	return r
}

func double(x int) int { return 2 * x }

var table = []rule{
	{Name: "a", Tags: []string{"x", "y", "z"}, err: errors.New("first"), apply: double},
	{Name: "b", Limits: map[string]int{"k": 7}, err: fmt.Errorf("second: %w", errors.ErrUnsupported), apply: adder(5)},
}

func adder(n int) func(int) int { return func(x int) int { return x + n } }

func Parts(i uint8) (name *string, tags []string, err error, apply func(int) int) {
	found := &table[i%2]
	return &found.Name, found.Tags[min(1, len(found.Tags)):], found.err, found.apply
}

func Limit(r *router, name string) map[string]int {
	if found := r.byName[name]; found != nil {
		return found.Limits
	}
	return nil
}

type cell struct{ Row, Square int }

// grid is long enough for its rows to be listed in leaps, and has a second array after the first.
func grid(n int) (all [2][]cell) {
	for i := range 2 * n {
		all[i/n] = append(all[i/n], cell{i, i * i})
	}
	return all
}

func Square(g [2][]cell, half, i int) *int { return &g[half][i].Square }

func main() {
	for i := range 2000 {
		if got := *FastSquare(i/1000, i%1000); got != i*i {
			fmt.Println("the square of", i, "is", got)
		}
	}
	fmt.Println(FastFind("bc").Tags, FastFind("bc") == FastFind("bc"), FastFind("a") == FastFind("bc"), FastFind(""))
	fmt.Println(FastLimit("bc"), FastLimit("") == nil)
	for i := range uint8(2) {
		name, tags, err, apply := FastParts(i)
		wantName, wantTags, wantErr, _ := Parts(i)
		fmt.Println(name == wantName, tags, len(tags) == 0 || &tags[0] == &wantTags[0], err == wantErr, apply(4))
	}
}
`

func TestStaticValuesAreHandedOutAsThemselves(t *testing.T) {
	p := newModule(t)
	p.write("main.go", handsOut)
	const static = `r = gocall("load", ["a", "bc"])`
	method := strings.Replace(goBlock("Find", static), `entry  = "Find"`, `entry  = "router.Find"`, 1)
	p.write("nauxflow.hcl", method+goBlock("Limit", static)+goBlock("Square", `g = gocall("grid", 1000)`)+
		withFrozen(goBlock("Parts", ""), "main.table"))
	if r := p.generate(0); strings.Contains(r.stderr, "[Fallback]") {
		t.Errorf("a function can fall back:\n%s", r.stderr)
	}
	const want = "[b c] true false <nil>\nmap[bc:1] true\ntrue [y z] true true 8\ntrue [] true true 9\n"
	if got := goCommand(t, p.dir, "run", "."); got != want {
		t.Errorf("the program prints %q, want %q", got, want)
	}
}

const hiddenFields = `package span

type Span struct{ low, high int }

func New(low, high int) Span { return Span{low: low, high: high} }

func (s Span) Has(x int) bool { return s.low <= x && x < s.high }
`

const usesHiddenFields = `package main

import "example.com/m/span"

func Count(points []int, s span.Span) (n int) {
	for _, x := range points {
		if s.Has(x) {
			n++
		}
	}
	return n
}

func main() { println(FastCount(span.New(2, 6))) }
`

func TestHiddenFieldsAreReadOnlyWhileTheyAreLaidOutAsBefore(t *testing.T) {
	p := newModule(t)
	p.write("span/span.go", hiddenFields)
	p.write("main.go", usesHiddenFields)
	p.write("nauxflow.hcl", goBlock("Count", "points = [1, 3, 5, 7]"))
	p.generate(0)
	// Only the original sees an edit to Has, which shows which of the two runs.
	edited := strings.Replace(hiddenFields, "x < s.high", "x <= s.high+1", 1)
	for library, want := range map[string]string{
		edited: "2\n",
		strings.Replace(edited, "struct{ low, high", "struct{ high, low", 1): "3\n",
	} {
		p.write("span/span.go", library)
		if got := goCommand(t, p.dir, "run", "."); got != want {
			t.Errorf("the program prints %q, want %q, with\n%s", got, want, library)
		}
	}
}
