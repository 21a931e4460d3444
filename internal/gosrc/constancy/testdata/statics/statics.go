// Package statics has functions whose first parameter is static, and constructors. Each name says what is expected.
package statics

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

type rule struct {
	Name string
	Used int32
}

func (r *rule) use() { r.Used++ }

type config struct {
	mutex   sync.Mutex
	rules   []*rule
	byName  map[string]int
	pattern *regexp.Regexp
	hook    func()
	names   []string
	key     []byte
	since   time.Time
	err     error
	value   any
	tally   fmt.Stringer
	test    func(int) bool
	count   func() int
	reveal  func() *int
}

type byName struct{ rules []*rule }

func (s *byName) Len() int           { return len(s.rules) }
func (s *byName) Less(i, j int) bool { return s.rules[i].Name < s.rules[j].Name }
func (s *byName) Swap(i, j int)      { s.rules[i], s.rules[j] = s.rules[j], s.rules[i] }

var (
	last     *rule
	promised = []int{1}
	calls    int
	weights  = []int{1, 2}
	pool     sync.Pool
)

func entry() {}

func writesDirectly(c *config)                  { c.rules[0].Used++ }
func writesAMap(c *config)                      { delete(c.byName, "a") }
func writesByMethodValue(c *config)             { defer c.rules[0].use() }
func writesBySorter(c *config)                  { sort.Sort(&byName{c.rules}) }
func writesBySwapper(c *config)                 { sort.Slice(c.rules, func(i, j int) bool { return i > j }) }
func writesByReflection(c *config)              { reflect.ValueOf(c.rules[0]).Elem().Field(1).SetInt(1) }
func writesByDecoding(c *config)                { json.Unmarshal(nil, c.rules[0]) }
func writesAtomically(c *config)                { atomic.AddInt32(&c.rules[0].Used, 1) }
func writesUnsafely(c *config)                  { *(*int8)(unsafe.Pointer(c.rules[0])) = 1 }
func writesSpareCapacity(c *config)             { _ = append(c.rules, nil) }
func writesByCallback(c *config, f func(*rule)) { f(c.rules[0]) }
func writesByVariable(c *config)                { last = c.rules[0] }
func writesByCaller(c *config, to **rule)       { *to = c.rules[0] }
func writesByPool(c *config)                    { pool.Put(c.rules[0]) }
func writesByUnknownHook(c *config)             { c.hook() }
func writesPromised(*config)                    { promised[0]++ }

func writesThroughChannel(c *config) {
	channel := make(chan *rule, 1)
	channel <- c.rules[0]
	(<-channel).Used++
}

func writesThroughKeys(c *config) {
	for r := range map[*rule]bool{c.rules[0]: true} {
		r.Used++
	}
}

func writesAfterRecovery(c *config) {
	defer func() { recover().(*rule).Used++ }()
	panic(c.rules[0])
}

func readsByFormatting(c *config, w io.Writer) { fmt.Fprintf(w, "%v", c.rules) }
func readsByEncoding(c *config)                { json.Marshal(c.rules) }
func readsAPattern(c *config, s string)        { c.pattern.FindAllString(s, -1) }
func readsACopy(c *config)                     { sort.Sort(&byName{slices.Clone(c.rules[:0:0])}) }
func readsAndCounts(c *config)                 { calls += len(c.rules) }
func readsAndReturns(c *config) *rule          { return c.rules[0] }

func readsUnderLock(c *config) int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	own := *c.rules[0]
	own.use()
	return c.byName[own.Name]
}

func repeatsScanning(text string) (n int, err error) {
	_, err = fmt.Fscan(strings.NewReader(text), &n)
	return n * weights[0] * promised[0], err
}

func repeatsRanging(m map[string]int) (keys []string) {
	for key := range m {
		keys = append(keys, key)
	}
	return keys
}

func variesByFile(name string) ([]byte, error) { return os.ReadFile(name) }
func variesByVariable() int                    { return calls }
