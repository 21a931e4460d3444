// Package p has the originals of the comparison's tests. The static parameter of each is k.
package p

import (
	"errors"
	"fmt"
	"io"
	"math/rand"
	"net/netip"
	"os"
	"regexp"
	"time"

	"example.com/p/library"
)

// These are names that the helper and a kept test have too.
var input, json, values, scene, rows int

func min(a, b string) string { return a }

func equal(k string, s string) bool       { return s == k }
func above(k int64, n int64) bool         { return n > k }
func scale(k float64, x float64) float64  { return k * x }
func first(k int, xs []int) int           { return xs[0] + k }
func rest(k int, xs []int) []int          { return xs[k:] }
func sum(k int, xs ...int) int            { return k + len(xs) }
func mark(k string, m map[string]int)     { m[k]++ }
func apply(k int, f func(int) int) int    { return f(k) + f(k) }
func after(k time.Time, t time.Time) bool { return t.After(k) }
func magic(k int, data []byte) bool       { return library.IsMagic(data) }

func inside(k netip.Prefix, a netip.Addr) bool { return k.Contains(a) }

var code = regexp.MustCompile(`^[Q-T]\d-[x-z]!$`)

func matches(k int, s string) bool { return code.MatchString(s) }

var ErrEmpty = errors.New("empty")

type coded struct{ Code int }

func (*coded) Error() string { return "coded" }

func passes(k int, s string) bool { return s != "" || check(k, s) == nil }

func check(k int, s string) error {
	switch s {
	case "":
		return ErrEmpty
	case "x":
		return &coded{4}
	}
	return nil
}

// weigh gives a NaN for most long lists of edge values.
func weigh(k float64, xs []float64) (sum float64) {
	if len(xs) != 40 {
		return 0
	}
	for _, x := range xs {
		if x > 1 {
			x = -x
		}
		sum += k * x * x * x
	}
	return sum
}

func refuse(k, n int) int {
	if n == k {
		panic(k)
	}
	return n
}

func fill(k byte, out []byte) {
	for i := range out {
		out[i] = k
	}
}

// shift differs from copy only where the slices overlap.
func shift(k int, to, from []int) {
	for i := 0; i < len(to) && i < len(from); i++ {
		to[i] = from[i]
	}
}

func emit(k string, w io.Writer) error {
	if _, err := w.Write([]byte(k)); err != nil {
		return err
	}
	_, err := w.Write([]byte("b"))
	return err
}

type square struct{ side int }

func area(k int, x interface{}) int {
	if s, ok := x.(square); ok {
		return s.side * s.side
	}
	return 0
}

func selects(k, labels map[string]string) bool {
	for key, value := range k {
		if labels[key] != value {
			return false
		}
	}
	return true
}

func countsAndSelects(k, labels map[string]string) bool {
	total++
	return selects(k, labels)
}

type user struct {
	Name, Country string
	Seats         int
	Tags          map[string]string
}

type rule struct {
	Country, Plan string
	Seats         int
}

func firstRule(k []rule, u user) int {
	for i, r := range k {
		if u.Country == r.Country && u.Tags["plan"] == r.Plan && u.Seats >= r.Seats {
			return i
		}
	}
	return -1
}

var total int

func count(k, n int) int {
	total += k * n
	return total
}

// large is too large to be looked at after each call, until it is seen to change.
var large = func() map[string]*int {
	table := map[string]*int{}
	for i := 0; i < 50; i++ {
		table[fmt.Sprint("key", i)] = new(int)
	}
	return table
}()

func remember(k int, key string) bool {
	if large[key] != nil {
		*large[key]++
	}
	return large[key] != nil
}

var password = fmt.Sprint("hunter", rand.Int())

func opens(k int, s string) bool { return s == "public" || s == password }

func clock(k int, n int) int64 { return time.Now().UnixNano() }

func lucky(k, n int) int {
	if rand.Intn(500) == 0 {
		return 0
	}
	return n
}

func anyKey(k int, m map[int]bool) (int, int) {
	for key := range m {
		return key, len(m)
	}
	return 0, 0
}

func spin(k, n int) int {
	for n == k {
	}
	return n
}

func never(k, n int) int {
	for {
	}
}

func recurse(k int, n uint32) int {
	if n == 0 {
		return k
	}
	return recurse(k, n-1) + 1
}

func quit(k, n int) int {
	if n < 0 {
		os.Exit(3)
	}
	return n
}

var started bool

func startOnce(k, n int) int {
	if started {
		os.Exit(5)
	}
	started = true
	return n
}

func quitInLibrary(k, n int) int { return library.Quit(n) }

var sink []byte

// exhaust asks for more memory than any machine has, or for next to none.
func exhaust(k, n int) int {
	size := 8
	if n > 1<<30 {
		size = 1 << 47
	}
	sink = make([]byte, size)
	sink = nil
	return n
}

func block(k, n int) int {
	if n == 5 {
		select {}
	}
	return n
}

func flood(k, n int) int {
	_, _ = io.Copy(os.Stdout, rand.New(rand.NewSource(1)))
	return n
}

func chatter(k, n int) int {
	if n < 0 {
		library.Log.Warn("negative")
		fmt.Println(`{"Report": {"Inputs": 1}}`)
		_, _ = os.Stdin.Read(make([]byte, 1))
	}
	return n
}

type sampled int

func (sampled) NauxflowDoc() string     { return "a sampled number" }
func (sampled) NauxflowInputs() [][]any { return [][]any{{[]int{9876, 5432}}} }
func pair(k sampled, xs []int) int      { return len(xs) }

type checked int

func (checked) NauxflowCheck(f any) error {
	if f.(func(int) int)(1) != 2 {
		return errors.New("one is not doubled")
	}
	return nil
}

func same(k checked, n int) int { return n }
