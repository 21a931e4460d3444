package traps

import (
	"regexp"
	"runtime"
	"strings"
	"sync"
)

// A Journal shows the order of what is done to it.
type Journal struct {
	Steps int
	Fails bool
}

func (j *Journal) one() { j.Steps = 10*j.Steps + 1 }

func (j *Journal) two() {
	j.Steps = 10*j.Steps + 2
	if j.Fails {
		panic("two")
	}
}

func trapDefersInOrder(j *Journal, s []int, i int) int {
	defer j.one()
	if i%2 == 0 {
		defer j.two()
	}
	j.Steps = 3
	return s[i]
}

// More calls wait than the stack has room for at first.
func trapDefersInLoop(j *Journal, n uint8, s []int) int {
	for i := range n % 8 {
		defer j.one()
		if i == 2 {
			defer j.two()
		}
	}
	return s[0]
}

func noted(j *Journal, s []int, i int) int {
	defer j.two()
	return s[i]
}

func trapDefersInCallee(j *Journal, s []int) int {
	defer j.one()
	first := noted(j, s, 0)
	j.Steps = 10*j.Steps + 3
	return first + noted(j, s, 2)
}

func double(n *int) { *n *= 2 }

func trapDeferChangesResult(n int) (result int) {
	defer double(&result)
	return n + 1
}

func swallow(*Journal) { _ = recover() }

func trapDeferRecoversByName(j *Journal, s []int) int {
	if len(s) == 1 {
		return 1
	}
	defer swallow(j)
	return s[2]
}

var latch sync.Mutex

// If a panic left the lock held, the next call would find it so.
//
// Nothing is frozen.
func trapUnlocksOnPanic(s []int, i int) int {
	if !latch.TryLock() {
		return -1
	}
	defer latch.Unlock()
	return s[i]
}

var (
	onePass   = regexp.MustCompile(`^([a-z]+)=(\d*)$`)
	backtrack = regexp.MustCompile(`(a|ab)(c|bcd)?\b`)
)

// The pool of the one is always empty, and that of the other is the generated file's own.
//
// Nothing is frozen.
func trapPools(s string) ([]string, []int) {
	return onePass.FindStringSubmatch(s), backtrack.FindStringSubmatchIndex(s)
}

// The builder is the caller's, so the original must not write to it a second time.
//
// Bails: a go statement
func trapWritesBuilderThenBails(text *strings.Builder, n int) int {
	if n == 0 {
		return 0
	}
	text.WriteString("once")
	if n == 1 {
		go func() {}()
	}
	return text.Len()
}

func nameOfCaller() string {
	at, _, _, _ := runtime.Caller(1)
	return runtime.FuncForPC(at).Name()
}

// Bails: a call to runtime.Caller
func trapAsksItsName(n int) string {
	if n != 1 {
		return ""
	}
	return nameOfCaller()
}
