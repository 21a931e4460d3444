package e2e

import (
	"strings"
	"testing"
)

const weighed = `package main

import ("fmt"; "hash/adler32"; "regexp"; "slices"; "strconv"; "strings"; "sync")

type node struct {
	next  [4]*node
	value int
}

func trie(depth int) *node {
	if depth == 0 {
		return nil
	}
	return &node{[4]*node{trie(depth - 1), nil, trie(depth - 1)}, depth}
}

func Walks(root *node, path []byte) int {
	for _, step := range path {
		if root = root.next[step%4]; root == nil {
			return -1
		}
	}
	return root.value
}

// Ends has a result that hides its type.
func Ends(root *node, path []byte) (node *node) {
	for node = root; len(path) > 0 && node != nil; path = path[1:] {
		node = node.next[path[0]%4]
	}
	return node
}

func PassesOn(data []byte) uint32 { return adler32.Checksum(data) }

var (
	mutex sync.Mutex
	total int
)

func Locks(n int) int {
	mutex.Lock()
	defer mutex.Unlock()
	total += n
	return total
}

func numerals(n int) (all []string) {
	for i := range n {
		all = append(all, strconv.Itoa(i*7919%n)+"#")
	}
	return all
}

var many, some = numerals(6000), numerals(400)

func Scans(s string) int {
	for i, numeral := range many {
		if s == numeral {
			return i
		}
	}
	return -1
}

func Calls(s string) int {
	for i, numeral := range some {
		if s < numeral && len(s) >= 0 {
			return i
		}
	}
	return -1
}

// thrice is sorted, and has each numeral three times.
func thrice(n int) []string { return slices.Sorted(slices.Values(slices.Repeat(numerals(n), 3))) }

func Searches(table []string, s string) int {
	if i, ok := slices.BinarySearch(table, s); ok {
		return i
	}
	return -1
}

var long, short = regexp.MustCompile(strings.Repeat("(a*b|c+)?", 14) + "d"), regexp.MustCompile("(ab|cd)+e")

func Loops(s string) bool { return long.MatchString(s) }

var anyCase = regexp.MustCompile("(?i)sk+|ask")

func Folds(s string) bool { return anyCase.MatchString(s) }

func Backtracks(s string) bool { return short.MatchString(s) }

// byLength has keys of every length up to 60, and some that differ from those in one byte.
func byLength() map[string]int {
	table := map[string]int{}
	for n := range 60 {
		key := strings.Repeat("k\xff", 30)[:n]
		table[key] = len(table) + 1
		for i := range n {
			table[key[:i]+"$"+key[i+1:]] = len(table) + 1
		}
	}
	return table
}

func Hashes(table map[string]int, key string) int { return table[key] }

var byArray = func() map[[2]int]int {
	table := map[[2]int]int{}
	for i := range 100 {
		table[[2]int{i, 1}] = i
	}
	return table
}()

func LooksUp(x, y int) int { return byArray[[2]int{x, y}] + 1 }

// bounds has a short and a long table for each type of Go's, with both ends of its range, and for one past each end.
func bounds() (tables [][]int64) {
	for _, bits := range []int{7, 8, 15, 16, 31, 32} {
		for _, ends := range [][]int64{{0, 1<<bits - 1}, {0, 1 << bits}, {-1 << bits, 1<<bits - 1}, {-1<<bits - 1, 0}} {
			tables = append(tables, ends, append(ends, make([]int64, 300)...))
		}
	}
	return tables
}

func Reads(tables [][]int64, i uint8) (sum int64) {
	for _, table := range tables {
		sum = 31*sum + table[i%2]
	}
	return sum
}

const path = "/a/long/path/with $0 and <os>"

func Glances(s string) (bool, bool) { return s == path, strings.HasPrefix(s, path) }

func main() {
	wrong := 0
	for key, value := range byLength() {
		if FastHashes(key) != value || FastHashes(key+"?") != 0 {
			wrong++
		}
	}
	for _, s := range []string{path, path + "/", path[1:], "?" + path[1:], path[:len(path)-1] + "?"} {
		if fmt.Sprint(FastGlances(s)) != fmt.Sprint(Glances(s)) {
			wrong++
		}
	}
	for i, s := range thrice(3000) {
		if FastSearches(s) != i-i%3 {
			wrong++
		}
	}
	tooLongToBacktrack := strings.Repeat("cd", 100_000) + "e"
	fmt.Println(wrong, FastReads(0) == Reads(bounds(), 0), FastReads(1) == Reads(bounds(), 1),
		FastBacktracks(tooLongToBacktrack), FastWalks([]byte{0, 2}), FastScans("0#"))
}
`

func TestWhatWouldBeNoFasterIsLeftToTheOriginal(t *testing.T) {
	p := newModule(t)
	p.write("main.go", weighed)
	statics := map[string]string{
		"Walks": `root = gocall("trie", 6)`, "Hashes": `table = gocall("byLength")`,
		"Reads": `tables = gocall("bounds")`, "Ends": `root = gocall("trie", 6)`,
		"Searches": `table = gocall("thrice", 3000)`,
	}
	left := []string{"Walks", "Ends", "PassesOn", "Locks", "Scans", "Calls", "Loops", "LooksUp", "Searches"}
	specialized := []string{"Backtracks", "Folds", "Hashes", "Reads", "Glances"}
	var pipeline string
	for _, entry := range append(left, specialized...) {
		pipeline += goBlock(entry, statics[entry])
	}
	p.write("nauxflow.hcl", pipeline)
	r := p.generate(0)
	for _, entry := range left {
		r.says("gained: nothing; Fast" + entry + " only calls " + entry + ",")
	}
	said := r.stdout + r.stderr
	if strings.Count(said, "only calls") != len(left) || strings.Contains(said, "Fallback") {
		t.Errorf("it says:\n%s", said)
	}
	if printed, _ := p.goIn("", "build", "-gcflags=-m", "."); !strings.Contains(printed, "can inline FastWalks\n") {
		t.Error("calling the original costs one more call")
	}
	if copies := strings.Count(p.read("Searches_gen.go"), "2999#"); copies != 1 {
		t.Errorf("the copy of the table has a string %d times", copies)
	}
	if !strings.Contains(p.read("Backtracks_gen.go"), "_failed {") {
		t.Error("the search has a copy of the library's other algorithm")
	}
	if strings.Contains(p.read("Folds_gen.go"), "SimpleFold") {
		t.Error("the search works out a known letter's other cases")
	}
	for _, narrow := range []string{"]uint8", "]int8", "]uint16", "]int16", "]uint32", "]int32", "]int64"} {
		if !strings.Contains(p.read("Reads_gen.go"), narrow+"{") {
			t.Errorf("no table is a [%s", narrow)
		}
	}
	if got := goCommand(t, p.dir, "run", "."); got != "0 true true true 4 0\n" {
		t.Errorf("the program prints %q", got)
	}
}
