package golower_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// requestFor asks for the function entry of a file that imports nothing. It needs no toolchain,
// and has no static values.
func requestFor(text string) *goinput.Request {
	file := goinput.File{Name: "example/a.go", Text: []byte("package example\n" + text)}
	return &goinput.Request{
		GOARCH:   "amd64",
		Packages: []goinput.Package{{Path: "example", GoVersion: "go1.26", Bodies: true, Files: []goinput.File{file}}},
		Specializations: []goinput.Specialization{
			{Name: "a", Entry: "entry", Func: "Fast", Package: "example", Instances: make([]goinput.Instance, 1)},
		},
	}
}

func TestRefusals(t *testing.T) {
	const plain = "func entry(n int) int { return n }"
	for _, c := range []struct {
		text   string
		change func(*goinput.Request)
		want   string
	}{
		{"func other() {}", nil, "no function entry"},
		{"func entry[T any](T) {}", nil, "entry is generic"},
		{"func entry()", nil, "not written in Go"},
		{plain, func(r *goinput.Request) { r.GOARCH = "386" }, "32 bits"},
		{
			"type Row []int\nfunc entry(Row) {}",
			func(r *goinput.Request) { r.Specializations[0].StandAlone = true }, "cannot name the type example.Row",
		},
	} {
		request := requestFor(c.text)
		if c.change != nil {
			c.change(request)
		}
		refusal := lower(t, request)[0].Refusal
		if refusal == nil || !strings.Contains(refusal.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.text, refusal, c.want)
		}
	}
}

func TestOneRefusalLeavesTheOthers(t *testing.T) {
	request := requestFor("func entry(n int) int { return n }")
	request.Specializations = slices.Repeat(request.Specializations, 2)
	request.Specializations[0].Entry = "absent"
	if lowered := lower(t, request); lowered[0].Refusal == nil || lowered[1].Refusal != nil {
		t.Errorf("got the refusals %v and %v", lowered[0].Refusal, lowered[1].Refusal)
	}
}

func TestSourceThatDoesNotCheck(t *testing.T) {
	job := inproc.Job{"request": requestFor("func entry() { x }").Encode()}
	_, err := job.Call("golower.lower")
	inproc.WantRefusal(t, err, canon.Malformed)
}

const withSiteAndWrite = `func entry(out []int, n int) {
	outer(n)
	out[0] = n
}
func outer(n int) { inner(n) }
func inner(n int) {
	if n > 0 {
		go outer(0)
	}
}`

func TestSitesAndWritesHaveTheirLines(t *testing.T) {
	lowered := lower(t, requestFor(withSiteAndWrite))[0]
	line := func(n int) golowered.Position { return golowered.Position{File: "example/a.go", Line: n} }
	calls := []golowered.Call{{Callee: "outer", Position: line(3)}, {Callee: "inner", Position: line(6)}}
	isTheSite := func(site golowered.Site) bool {
		return site.Reason == "a go statement" && site.Position == line(9) && slices.Equal(site.Calls, calls)
	}
	if !slices.ContainsFunc(lowered.Sites, isTheSite) {
		t.Errorf("got the sites %v", lowered.Sites)
	}
	if !slices.ContainsFunc(lowered.Writes, func(write golowered.Write) bool { return write.Position == line(4) }) {
		t.Errorf("got the writes %v", lowered.Writes)
	}

	for i, function := range testenv.Must(canon.DecodeProgram(lowered.Core))(t).Functions {
		terms := 0
		for block := range function.Body.Blocks() {
			terms += len(block.Lets) + 1
		}
		if got := len(lowered.Functions[i].Terms); got != terms {
			t.Errorf("function %d has %d terms and %d positions", i, terms, got)
		}
	}
}

// Core limits how deep branches nest, and Go does not.
func TestLongFunctions(t *testing.T) {
	var text strings.Builder
	text.WriteString("func entry(n int, a *[4]int) (sum int) {\nvar local [8]int\n")
	text.WriteString(strings.Repeat("local[n] += a[n]\n", 300))
	text.WriteString(strings.Repeat("if n--; n == 0 {\nreturn local[1]\n}\n", 300))
	text.WriteString("return local[n]\n}")
	specialize(t, lower(t, requestFor(text.String()))[0])
}

func TestSameBytesEachTime(t *testing.T) {
	request := requestFor(`type link struct{ next *link; value any }
func chain(n int) (last *link) {
	for i := range n {
		last = &link{last, &[]int{i}}
	}
	return last
}
func entry(n int) bool { return chain(n).value == chain(2).next.value }`)
	job := inproc.Job{"request": request.Encode()}
	first := testenv.Must(job.Call("golower.lower"))(t)["lowered"]
	for range 10 {
		if !bytes.Equal(first, testenv.Must(job.Call("golower.lower"))(t)["lowered"]) {
			t.Fatal("two runs differ")
		}
	}
}

// Types are shared between specializations, so the one that is met first must not be an alias.
func TestAliasIsMetFirst(t *testing.T) {
	request := requestFor(`type Row = []int
func first(n int) (any, Row) { return n, nil }
func entry(v any, row Row) bool { return v == row[0] }`)
	request.Specializations = slices.Repeat(request.Specializations, 2)
	request.Specializations[0].Entry = "first"
	lowered := lower(t, request)[1]
	residual := testenv.Must(canon.DecodeProgram(specialize(t, lowered)))(t)
	if sites := sitesLeft(lowered, residual); len(sites) > 0 {
		t.Errorf("got the sites %v", sites)
	}
}

// A copy for each call would take quadratic time in a loop over the slice.
func TestLibraryReadsWrittenBytesInPlace(t *testing.T) {
	request := requestFor(`import "bytes"
func entry(b []byte) int { b[0] = 1; return bytes.IndexByte(b, 2) }`)
	library := goinput.File{Name: "bytes/a.go", Text: []byte("package bytes\nfunc IndexByte([]byte, byte) int")}
	request.Packages = slices.Insert(request.Packages, 0,
		goinput.Package{Path: "bytes", GoVersion: "go1.26", Standard: true, Files: []goinput.File{library}})
	lowered := lower(t, request)[0]
	text := printFile(t, "example", "Fast", lowered, specialize(t, lowered))
	if bytes.Contains(text, []byte("string(")) || !bytes.Contains(text, []byte(".IndexByte(")) {
		t.Errorf("got\n%s", text)
	}
}

// SSA gives no type to the nil of such a case.
func TestNilAgainstNil(t *testing.T) {
	lowered := lower(t, requestFor("func entry() int {\nswitch []int(nil) {\ncase nil:\nreturn 1\n}\nreturn 2\n}"))[0]
	text := printFile(t, "example", "Fast", lowered, specialize(t, lowered))
	if bytes.Contains(text, []byte("nil")) {
		t.Errorf("got\n%s", text)
	}
}

// SSA folds this conversion to a constant, which is a number though its type is a pointer's.
func TestConstantAddressBails(t *testing.T) {
	request := requestFor("import \"unsafe\"\nfunc entry() bool { return unsafe.Pointer(uintptr(8)) != nil }")
	lowered := lower(t, request)[0]
	if sites := sitesLeft(lowered, testenv.Must(canon.DecodeProgram(specialize(t, lowered)))(t)); len(sites) != 1 {
		t.Errorf("got the sites %v", sites)
	}
}
