// Package lazy puts off work that a package would do when it is initialized. nauxflow starts itself again
// for every stage, and would pay for that work each time.
package lazy

import (
	"regexp"
	"sync"
)

// Pattern compiles a regular expression when it is first used.
func Pattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
