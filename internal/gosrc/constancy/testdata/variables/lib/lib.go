// Package lib stands for a dependency.
package lib

import (
	"errors"
	"os"
)

var (
	ErrPlain    = errors.New("plain")
	ErrDisabled = errors.New(os.Getenv("DISABLED"))
	ErrReplaced error
)

func Replace() { ErrReplaced = ErrPlain }

var (
	Limit    = 1
	counter  int
	primes   = []int{2, 3, 5}
	registry []*int
	hooks    = []func() int{os.Getpid}
)

func Nth(i int) int  { return primes[i] }
func Hook(i int) int { return hooks[i]() }

func Next() int {
	counter++
	return counter
}

func Register(p *int) *int {
	registry = append(registry, p)
	return p
}

type Tree struct {
	key  string
	next *Tree
}

func NewTree(keys ...string) *Tree {
	t := &Tree{}
	for _, key := range keys {
		t.Add(key)
	}
	return t
}

func (t *Tree) Add(key string) { t.next = &Tree{key, t.next} }

func (t *Tree) Count() int {
	if t == nil {
		return 0
	}
	return 1 + t.next.Count()
}
