package variables

import (
	"encoding/json"
	"fmt"
	"hash/maphash"
	"maps"
	"math/rand"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
	"unsafe"

	"example.com/variables/lib"
)

type expanded string

func (e *expanded) UnmarshalText(text []byte) error {
	*e = expanded(os.ExpandEnv(string(text)))
	return nil
}

var (
	strict     = os.Getenv("STRICT") == "1"                                               // calls os.Getenv
	derived    = !strict                                                                  // reads strict
	twiceAway  = []bool{derived}                                                          // reads derived
	both       = number > 1 && os.Getpid() > 1                                            // calls os.Getpid
	shards     = runtime.GOMAXPROCS(0)                                                    // calls runtime.GOMAXPROCS
	started    = time.Now().Unix()                                                        // its initialization
	salt       = rand.Int()                                                               // its initialization
	seed       = maphash.MakeSeed()                                                       // its initialization
	arguments  = len(os.Args)                                                             // uses os.Args
	version    = "dev"                                                                    // -ldflags=-X
	parts      = strings.Split(version, ".")                                              // reads version
	order      = slices.Collect(maps.Keys(byName))                                        // ranges over a map
	address    = uintptr(unsafe.Pointer(new(int)))                                        // unsafe
	printed    = []string{fmt.Sprint(new(int))}                                           // formats an address
	printedAsP = []string{fmt.Sprintf("%p", []int{1})}                                    // formats an address
	settable   = lib.Limit                                                                // uses lib.Limit
	counted    = lib.Next()                                                               // uses lib.counter
	mapped     = []string{strings.Map(func(rune) rune { return rune(os.Getpid()) }, "a")} // calls os.Getpid
	hooked     = lib.Hook(0)                                                              // calls a function value
	homes      = expand()                                                                 // calls os.ExpandEnv
	decided    int                                                                        // calls os.Getenv
	inParallel int                                                                        // starts a goroutine
	selected   int                                                                        // selects
)

func expand() (list []struct{ Path expanded }) {
	json.Unmarshal([]byte(`[{"Path": "$HOME"}]`), &list)
	return list
}

func init() {
	if os.Getenv("DECIDED") != "" {
		decided = 1
	}
}

func init() { go func() { inParallel = 1 }() }

func init() {
	c := make(chan int, 1)
	select {
	case c <- 1:
		selected = 1
	case c <- 2:
	}
}
