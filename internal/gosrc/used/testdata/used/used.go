// Package used has declarations that entry depends on, and some whose names start with "idle".
package used

import "fmt"

type shape interface{ area() int }

type square struct{ side length }

type length int

func (s square) area() int { return int(s.side * s.side) }

func (s square) idleMethod() int { return 0 }

type label int

func (l label) String() string { return "label" }

const (
	first = iota
	second
)

const idleConstant = 3

var table = map[string]int{"a": seed}

var seed = 4

func register(name string) { table[name] = 1 }

func init() { register("b") }

var idleCopy = table["a"]

var live length = idleStart()

func idleStart() length { return 2 }

func build() shape { return square{length(len(fmt.Sprint(label(1))))} }

func entry(s shape, key string) int { return s.area() + table[key] + second + int(live) }

func idleCaller() int { return entry(square{}, "") + idleConstant }
