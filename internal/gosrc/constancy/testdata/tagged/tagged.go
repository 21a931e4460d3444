// Package tagged calls its generated function during initialization, but only in another build.
package tagged

var literal = []int{1} // constant

var filled int // can be called before

func init() { filled = 1 }

func entry() int { return literal[0] + filled }
