package variables

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"regexp"
	"sort"
	"sync"
	_ "unsafe"

	"example.com/variables/lib"
)

type counter struct{ n int }

func (c *counter) String() string {
	c.n++
	return ""
}

type cause struct{ n int }

func (*cause) Error() string { return "" }

type hidden interface{ poke() }

// Poker is a type that an importer can make.
type Poker struct{}

func (Poker) poke() { byHiddenMethod++ }

var (
	bySetter       int                       // written here
	byFlag         = flag.Int("n", 1, "")    // calls flag.Int
	byFlagVar      int                       // flag.IntVar
	byDeadCode     int                       // written here
	byGeneric      int                       // written here
	byHiddenMethod int                       // written here
	byOnce         []int                     // written here
	byCallback     int                       // written here
	byString       = &counter{}              // written here
	bySort         = []int{2, 1}             // written here
	byAppend       = make([]int, 1, 2)       // written here
	byScan         int                       // written here
	byLongest      = regexp.MustCompile("a") // written here
	byLibrary      = lib.NewTree("a")        // written here
	byReader       = []byte{1}               // given to Read
	byUnwrap       = &cause{}                // taken out of an error
	byEntry        = []int{1}                // entry hands it to its callers
	byPanic        = &counter{}              // thrown by a panic
	handedOut      = []int{1}                // Table hands it to its callers
	registered     = lib.Register(new(int))  // lib.registry
	aliased        = []int{1}                // shares memory with Alias
	window         = backing[1:]             // written here
	backing        = []int{1, 2}             // written here
	once           sync.Once
)

var Alias = aliased // exported

//go:linkname byLinker
var byLinker int // linkname

func init() {
	flag.IntVar(&byFlagVar, "m", 1, "")
}

func init() {
	flag.Func("f", "", func(string) error { byCallback++; return nil })
}

func unused()        { byDeadCode++ }
func Set[T any](_ T) { byGeneric++ }
func Poke(h hidden)  { h.poke() }
func Table() []int   { return handedOut }
func entry() []int   { return byEntry }
func Throw()         { panic(byPanic) }

func Change(r io.Reader) {
	bySetter = 1
	backing[1]++
	once.Do(func() { byOnce = []int{1} })
	_ = fmt.Sprint([]any{byString})
	sort.Ints(bySort)
	_ = append(byAppend, 1)
	fmt.Sscan("1", &byScan)
	byLongest.Longest()
	byLibrary.Add("b")
	r.Read(byReader)
	errors.Unwrap(fmt.Errorf("%w", byUnwrap)).(*cause).n++
}

// These are mentioned in the files that are not built.
var (
	byOtherBuild    int                // written here
	byOtherFunction int                // written here
	leakedElsewhere = []int{1}         // outside this build
	readElsewhere   = []rule{{}}       // constant
	byTest          = []rule{{}}       // written here
	byTestMethod    = lib.NewTree("a") // written here
	byTestCall      = []int{1}         // written here
	exportedByTest  = []int{1}         // outside this build
	byVariant       = []int{1}         // another build has its own version
	readByTest      = lib.NewTree("a") // constant
)

func init() { setUp() }

func setUp() { byOtherFunction++ }

func zero(list []int) { list[0] = 0 }

func Tune() { tune(byVariant) }
