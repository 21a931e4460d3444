package statics

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"iter"
	"log/slog"
	"maps"
	"os"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The static interfaces hold an error of errors.New, a *rule or a tally, and the function values one of these literals.

func above(limit int) func(int) bool { return func(n int) bool { return n > limit } }
func counting(n int) func() int      { return func() int { n++; return n } }
func revealing(n int) func() *int    { return func() *int { return &n } }

type tally int

func (tally) String() string { promised[0]++; return "" }

var later func()

func writesByCountingFunction(c *config, f func(func() int))   { f(c.count) }
func writesByRevealingFunction(c *config, f func(func() *int)) { f(c.reveal) }
func writesByInterface(c *config, f func(any))                 { f(c.value) }
func writesByMethodOfInterface(c *config, f func(any))         { f(c.tally) }
func writesByMethodOfOwnValue(_ *config, f func(any))          { f(tally(1)) }
func writesByClosure(c *config, f func(func()))                { f(func() { c.rules[0].Used++ }) }
func writesByResultOfClosure(c *config, f func(func() *rule))  { f(func() *rule { return c.rules[0] }) }
func writesByArgumentOfClosure(c *config, f func(func(**rule))) {
	f(func(to **rule) { *to = c.rules[0] })
}
func writesByPanicOfClosure(c *config, f func(func()))         { f(func() { panic(c.rules[0]) }) }
func writesByBoundMethod(c *config, f func(func()))            { f(c.rules[0].use) }
func writesByNameInClosure(*config)                            { sync.OnceFunc(func() { promised[0]++ })() }
func writesByStoredClosure(*config)                            { later = func() { promised[0]++ }; later() }
func writesInComparison(_ *config, list []int)                 { slices.SortFunc(list, countingCompare) }
func writesByReader(c *config, r io.Reader)                    { r.Read(c.key) }
func writesSealedValue(c *config)                              { *c.since.Location() = time.Location{} }
func writesWhatIsTrimmed(c *config)                            { bytes.TrimSpace(c.key)[0] = 0 }
func writesByWrappingError(c *config, f func(error))           { f(fmt.Errorf("%w", failure{c.rules[0]})) }
func writesByOwnWrite(c *config, w interface{ Write([]byte) }) { w.Write(c.key) }

func countingCompare(a, b int) int { promised[0]++; return a - b }

type failure struct{ by *rule }

func (failure) Error() string { return "" }

func writesInLoopBody(c *config, each iter.Seq[int]) {
	for i := range each {
		c.rules[i].Used++
	}
}

func writesThroughCapturedVariable(c *config, f func(func())) {
	var found *rule
	f(func() { found = c.rules[0] })
	found.Used++
}

func writesByClosureInClosure(c *config, f func(func() func())) {
	inner := func() { c.rules[0].Used++ }
	f(func() func() { return inner })
}

func writesInDeferredRecovery(c *config, f func()) {
	defer func() {
		if recover() != nil {
			c.rules[0].Used++
		}
	}()
	f()
}

func readsByHook(c *config, f func(int32, string, error, func(int) bool, time.Time, ...any)) {
	f(c.rules[0].Used, c.names[0], c.err, c.test, c.since, c.err, c.test, fmt.Errorf("in %s: %w", c.names, c.err))
}

func readsByErrors(c *config, err error) error {
	if errors.Is(err, c.err) || errors.Is(c.err, io.EOF) {
		panic(c.err)
	}
	var found failure
	errors.As(errors.Join(c.err, err), &found)
	return fmt.Errorf("%s %v %+v %q: %w", c.names[0], c.rules[0], *c.rules[1], c.names, c.err)
}

func readsByClosure(c *config, f func(func(int) bool)) {
	f(func(i int) bool { return c.rules[i].Used > 0 })
}

func readsInLoopBody(c *config, each iter.Seq[int]) (found *rule) {
	for i := range each {
		found = c.rules[i]
	}
	return found
}

func readsIntoOwnLists(c *config) (names []string, rules []*rule) {
	byName := map[string]*rule{}
	for _, r := range c.rules {
		names, rules, byName[r.Name] = append(names, r.Name), append(rules, r), r
	}
	sort.Slice(rules, func(i, j int) bool { return rules[i].Used < rules[j].Used })
	sort.SliceStable(rules, func(i, j int) bool { return rules[i].Used < rules[j].Used })
	slices.SortFunc(rules, func(a, b *rule) int { return cmp.Compare(a.Name, b.Name) })
	sort.Strings(names)
	slices.Reverse(slices.Clone(c.rules))
	return slices.Compact(append(names, c.names...)), slices.AppendSeq(rules, maps.Values(byName))
}

func readsByLibrary(c *config, s string, b []byte) []byte {
	_, _ = slices.BinarySearch(c.names, s)
	_ = sort.SearchStrings(c.names, s) + slices.IndexFunc(c.rules, func(r *rule) bool { return r.Name == s })
	_ = strings.Join(slices.Sorted(maps.Keys(c.byName)), c.pattern.ReplaceAllString(s, c.names[0]))
	_ = bytes.Contains(b, c.key) || bytes.EqualFold(b, c.key) || c.pattern.Match(c.key)
	_, _ = bytes.Fields(c.key), bytes.ReplaceAll(b, c.key, c.key)
	_, _ = bytes.TrimSpace(c.key), bytes.ToUpper(c.key)
	bytes.TrimSpace(b)[0] = 0
	bytes.Clone(c.key)[0] = 0
	b = c.since.In(c.since.Location()).AppendFormat(b, s)
	return strconv.AppendQuote(append(b, c.key...), c.names[0])
}

func readsByWriting(c *config, w io.Writer, buffered *bufio.Writer, buffer *bytes.Buffer) {
	var text strings.Builder
	text.Write(c.key)
	w.Write(c.key)
	buffered.Write(c.key)
	buffer.Write(c.key)
	os.Stdout.Write(c.key)
	hmac.New(sha256.New, c.key).Write(c.key)
	slog.Info("used", "rules", c.rules, slog.Any("names", c.names))
}
