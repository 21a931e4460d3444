package goprograms

import (
	"fmt"
	"go/format"
	"math/rand/v2"
	"regexp"
	"strings"
)

// This file makes programs whose entry reads a package-level variable that other code writes. A reference into the
// variable travels along some routes, each of which hides it in another way, and is then written through.

// A Written is one file of the package "subject". Its entry is a func(x int64) int64.
type Written struct {
	Source string
	Entry  string
	// Change is a statement for an importer of the package. Given n, an int64 that is greater each time, it changes
	// what the entry returns.
	Change string
	// Variable is the one that is written. The entry also reads Constant, which has the same type and is never written.
	Variable, Constant string
}

// A holder is a type of variable. In its texts, $v is the variable.
type holder struct {
	// initial is its value, and leaf an int64 within it.
	initial, leaf string
	// references are ways to get at the memory that the leaf is in.
	references []reference
}

// A reference is an expression of one of the types in writes.
type reference struct{ text, typ string }

const (
	pointerToLeaf = "*int64"
	sliceOfLeaves = "[]int64"
	mapOfLeaves   = "map[string]int64"
	pointerToCell = "*Cell"
)

var holders = []holder{
	{"int64(1)", "$v", []reference{{"&$v", pointerToLeaf}}},
	{"Cell{1, 2}", "$v.B", []reference{{"&$v.B", pointerToLeaf}, {"&$v", pointerToCell}}},
	{"&Cell{1, 2}", "$v.B", []reference{{"&$v.B", pointerToLeaf}, {"$v", pointerToCell}}},
	{"[3]int64{1, 2}", "$v[1]", []reference{{"&$v[1]", pointerToLeaf}, {"$v[:]", sliceOfLeaves}}},
	{"[]int64{1, 2, 3}", "$v[1]", []reference{{"&$v[1]", pointerToLeaf}, {"$v", sliceOfLeaves}}},
	{"[][]int64{nil, {1, 2, 3}}", "$v[1][1]", []reference{{"$v[1]", sliceOfLeaves}}},
	{"[]Cell{{1, 2}}", "$v[0].B", []reference{{"&$v[0]", pointerToCell}}},
	{`map[string]int64{"k": 1}`, `$v["k"]`, []reference{{"$v", mapOfLeaves}}},
	{`map[string]*Cell{"k": {1, 2}}`, `$v["k"].B`, []reference{{`$v["k"]`, pointerToCell}}},
	{"any(&Cell{1, 2})", "$v.(*Cell).B", []reference{{"$v.(*Cell)", pointerToCell}}},
	{"struct{ list []int64 }{[]int64{1, 2, 3}}", "$v.list[1]", []reference{{"$v.list", sliceOfLeaves}}},
	{"NewCell(2)", "$v.B", []reference{{"$v", pointerToCell}, {"&$v.B", pointerToLeaf}}},
}

// writes has, for each type of reference, statements that change the leaf through r.
var writes = map[string][]string{
	pointerToLeaf: {
		"*r = n", "*r += n", "*r++", "*r, n = n, *r", "for *r = range n + 1 {\n}",
		"fmt.Sscan(fmt.Sprint(n), r)", "json.Unmarshal(strconv.AppendInt(nil, n, 10), r)",
		"reflect.ValueOf(r).Elem().SetInt(n)", "atomic.StoreInt64(r, n)", "atomic.AddInt64(r, n)",
		"unsafe.Slice(r, 1)[0] = n", "*(*uint64)(unsafe.Pointer(r)) = uint64(n)",
		"set := flag.NewFlagSet(\"\", 0)\nset.Int64Var(r, \"n\", 0, \"\")\nset.Set(\"n\", fmt.Sprint(n))",
		"binary.Read(bytes.NewReader(binary.BigEndian.AppendUint64(nil, uint64(n))), binary.BigEndian, r)",
		"(*Counter)(r).Add(n)", "c := make(chan int64, 1)\nc <- n\nselect {\ncase *r = <-c:\ndefault:\n}",
	},
	sliceOfLeaves: {
		"r[1] = n", "copy(r[1:], []int64{n})", "_ = append(r[:1], n)", "(*[2]int64)(r)[1] = n",
		"_ = slices.Insert(r[:1], 1, n)", "_ = slices.Replace(r, 1, 2, n)", "for i := range r {\nr[i] += n\n}",
		"reflect.Copy(reflect.ValueOf(r), reflect.ValueOf([]int64{0, n}))",
		"json.Unmarshal(fmt.Appendf(nil, \"[0, %d]\", n), &r)",
	},
	mapOfLeaves: {
		`r["k"] = n`, `r["k"]++`, `maps.Copy(r, map[string]int64{"k": n})`,
		"json.Unmarshal(fmt.Appendf(nil, `{\"k\": %d}`, n), &r)",
		`reflect.ValueOf(r).SetMapIndex(reflect.ValueOf("k"), reflect.ValueOf(n))`,
	},
	pointerToCell: {
		"r.B = n", "*r = Cell{B: n}", "r.Set(n)", "(*Cell).Set(r, n)", "set := r.Set\nset(n)", "defer r.Set(n)",
		"interface{ Set(int64) }(r).Set(n)", "struct{ *Cell }{r}.Set(n)", "_ = fmt.Sprint((*Ticking)(r))",
		"json.Unmarshal(fmt.Appendf(nil, `{\"B\": %d}`, n), r)", "sort.Sort(Unsorted{r})",
		`reflect.ValueOf(r).MethodByName("Set").Call([]reflect.Value{reflect.ValueOf(n)})`,
	},
}

// routes are the bodies of functions that return their parameter r, of type $T.
var routes = []string{
	"p := &r\nreturn *p",
	"return func() $T { return r }()",
	"return Same(r)",
	"var s struct{ a, b $T }\np := &s.b\n*p = r\nreturn s.b",
	"return [2]$T{1: r}[len(os.Args[:1])]",
	"return append([]$T(nil), r)[0]",
	"s := make([]$T, 1)\ncopy(s, []$T{r})\nreturn s[0]",
	"return slices.Clone([]$T{r})[0]",
	"return map[int]$T{0: r}[0]",
	"for key := range map[*$T]bool{&r: true} {\nreturn *key\n}\nreturn nil",
	"c := make(chan $T, 1)\nc <- r\nreturn <-c",
	"c := make(chan $T)\ngo func() { c <- r }()\nreturn <-c",
	"c := make(chan $T, 1)\nselect {\ncase c <- r:\ndefault:\n}\nselect {\ncase got := <-c:\nreturn got\n}",
	"return any(r).($T)",
	"switch got := any([]$T{r}).(type) {\ncase []$T:\nreturn got[0]\n}\nreturn nil",
	"return func() (got $T) {\ndefer func() { got = r }()\nreturn nil\n}()",
	"return func() (got $T) {\ndefer func() { got = recover().($T) }()\npanic(r)\n}()",
	"for got := range slices.Values([]$T{r}) {\nreturn got\n}\nreturn nil",
	"return Box[$T]{r}.Get()",
	"get := Box[$T]{r}.Get\nreturn get()",
	"return interface{ Get() $T }(&Box[$T]{r}).Get()",
	"pool := sync.Pool{New: func() any { return r }}\nreturn pool.Get().($T)",
	"var m sync.Map\nm.Store(1, r)\ngot, _ := m.Load(1)\nreturn got.($T)",
	"return sync.OnceValue(func() $T { return r })()",
	"var got $T\nnew(sync.Once).Do(func() { got = r })\nreturn got",
	"var v atomic.Value\nv.Store(r)\nreturn v.Load().($T)",
	"return context.WithValue(context.Background(), Cell{}, r).Value(Cell{}).($T)",
	"return reflect.ValueOf(r).Interface().($T)",
	"return *(*$T)(unsafe.Pointer(&r))",
	"l := list.New()\nl.PushBack(r)\nreturn l.Front().Value.($T)",
	"return errors.Unwrap(fmt.Errorf(\"%w\", &Box[$T]{r})).(*Box[$T]).Get()",
	"var got *Box[$T]\nerrors.As(errors.Join(&Box[$T]{r}), &got)\nreturn got.Get()",
	"s := []$T{nil, r}\nsort.Slice(s, func(i, j int) bool { return s[i] != nil })\nreturn s[0]",
}

// WrittenSupport is a file that the package of such programs must have too.
const WrittenSupport = `package subject

type Cell struct{ A, B int64 }

func NewCell(b int64) *Cell { return &Cell{B: b} }

func (c *Cell) Set(n int64) { c.B = n }

type Counter int64

func (c *Counter) Add(n int64) { *c += Counter(n) }

type Ticking Cell

func (t *Ticking) String() string {
	t.B++
	return ""
}

type Unsorted struct{ cell *Cell }

func (Unsorted) Len() int           { return 2 }
func (Unsorted) Less(i, j int) bool { return true }
func (u Unsorted) Swap(i, j int)    { u.cell.B++ }

type Box[T any] struct{ held T }

func (b Box[T]) Get() T        { return b.held }
func (b Box[T]) Error() string { return "" }

func Same[T any](value T) T { return value }
`

// A writer says who writes, and how the importer brings that about. In its texts, $P starts a name, $r is the
// reference after its routes, and $w the statements that write through r.
type writer struct{ declarations, change string }

var writers = []writer{
	{"func $PSet(n int64) {\nr := $r\n$w\n}", "subject.$PSet(n)"},
	{"func $PSet[N ~int64](m N) {\nr, n := $r, int64(m)\n$w\n_ = n\n}", "subject.$PSet(n)"},
	{"type $PSetter struct{}\nfunc ($PSetter) Set(n int64) {\nr := $r\n$w\n}", "subject.$PSetter{}.Set(n)"},
	{"var $PHook = func(n int64) {\nr := $r\n$w\n}", "subject.$PHook(n)"},
	{"var $PHooks []func(int64)\nfunc init() {\nr := $r\n$PHooks = append($PHooks, func(n int64) {\n$w\n})\n}",
		"subject.$PHooks[0](n)"},
	{"var alias$P = $r\nfunc $PSet(n int64) {\nr := alias$P\n$w\n}", "subject.$PSet(n)"},
	{"var alias$P $T\nfunc init() { alias$P = $r }\nfunc $PSet(n int64) {\nr := alias$P\n$w\n}", "subject.$PSet(n)"},
	{"func $PSet(n int64) {\ndone := make(chan bool)\ngo func() {\ndefer close(done)\nr := $r\n$w\n}()\n<-done\n}",
		"subject.$PSet(n)"},
	{"func init() {\nflag.Func(\"$P\", \"\", func(text string) error {\nn, _ := strconv.ParseInt(text, 10, 64)\n" +
		"r := $r\n$w\n_ = n\nreturn nil\n})\n}", `flag.Set("$P", fmt.Sprint(n))`},
	// In the rest, the importer gets the reference and hands it back.
	{"var $PAlias = $r\nfunc $PWrite(r $T, n int64) {\n$w\n}", "subject.$PWrite(subject.$PAlias, n)"},
	{"func $PGet() $T { return $r }\nfunc $PWrite(r $T, n int64) {\n$w\n}", "subject.$PWrite(subject.$PGet(), n)"},
	{"func $PLend(use func($T, int64), n int64) { use($r, n) }\nfunc $PWrite(r $T, n int64) {\n$w\n}",
		"subject.$PLend(subject.$PWrite, n)"},
}

// GenerateWritten returns the program for a seed.
func GenerateWritten(seed uint64) Written {
	random, turn := rand.New(rand.NewPCG(seed, 1)), int(seed)
	held, by := holders[random.IntN(len(holders))], writers[random.IntN(len(writers))]
	from := held.references[random.IntN(len(held.references))]
	prefix := fmt.Sprint("W", seed)
	program := Written{Entry: "entry" + prefix, Variable: "written" + prefix, Constant: "constant" + prefix}

	// Every other program writes directly, since a route that cannot be followed would hide a write that is missed.
	var path []string
	if turn%2 == 0 {
		path = append(path, routes[turn/2%len(routes)])
		for random.IntN(4) == 0 {
			path = append(path, routes[random.IntN(len(routes))])
		}
	}
	routed := strings.ReplaceAll(from.text, "$v", program.Variable)
	for _, route := range path {
		routed = fmt.Sprintf("func(r $T) $T {\n%s\n}(%s)", route, routed)
	}
	choices := writes[from.typ]
	body := strings.NewReplacer("$r", routed, "$w", choices[random.IntN(len(choices))]).Replace(by.declarations)
	body += fmt.Sprintf("\nvar %s = %[3]s\nvar %[2]s = %[3]s\nfunc %[4]s(x int64) int64 { return x*%[5]s + %[6]s }\n",
		program.Variable, program.Constant, held.initial, program.Entry,
		strings.ReplaceAll(held.leaf, "$v", program.Variable), strings.ReplaceAll(held.leaf, "$v", program.Constant))

	names := strings.NewReplacer("$P", prefix, "$T", from.typ)
	body, program.Change = names.Replace(body), names.Replace(by.change)
	source, err := format.Source([]byte("package subject\n" + importsOf(body) + body))
	if err != nil {
		panic(fmt.Sprintf("goprograms: seed %d: %v\n%s", seed, err, body))
	}
	program.Source = string(source)
	return program
}

// WrittenKinds is how many seeds it takes to use every route.
var WrittenKinds = uint64(2 * len(routes))

func importsOf(body string) (imports string) {
	const paths = `bytes container/list context encoding/binary encoding/json errors flag fmt maps os reflect slices
		sort strconv sync sync/atomic unsafe`
	for path := range strings.FieldsSeq(paths) {
		name := path[strings.LastIndexByte(path, '/')+1:]
		if regexp.MustCompile(`[^.\w]` + name + `\.[A-Z]`).MatchString(body) {
			imports += fmt.Sprintf("import %q\n", path)
		}
	}
	return imports
}
