package variables

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"log/slog"
	"maps"
	"os"
	"slices"
	"sync"

	"example.com/variables/lib"
)

var logger = log.New(os.Stderr, "", 0)

var (
	served   = []rule{{Name: "a"}}          // constant
	banner   = []byte{1}                    // constant
	cloned   = map[string]int{"a": 1}       // constant
	searched = []string{"a"}                // constant
	checked  = mustDecode(raw)              // constant
	failures = []error{lib.ErrPlain}        // constant
	shallow  = map[string]*counter{"a": {}} // written here
	misread  = []int{1}                     // generic function
	off      = lib.ErrDisabled != nil       // uses lib.ErrDisabled
	replaced = lib.ErrReplaced != nil       // uses lib.ErrReplaced
	nonce    = fillAtRandom()               // reads memory that is not constant
	survives = tries()                      // calls flag.Parse
	logged   [2]int                         // constant
	second   int                            // reads first
	first    sync.Once
)

func Serve(w io.Writer) {
	json.NewEncoder(w).Encode(served)
	w.Write(banner)
	os.Stdout.Write(banner)
	slog.Info("serving", "rules", served, slog.Any("searched", searched))
	logger.Printf("%v", served)
	maps.Clone(cloned)["a"]++
	maps.Clone(shallow)["a"].n++
}

func Has[T ~string](name T) bool { return slices.Contains(searched, string(name)) }

func Misread[T any]() {
	len := func(list []int) { list[0]++ }
	len(misread)
}

func mustDecode(data []byte) (m map[string]int) {
	if err := json.Unmarshal(data, &m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	if len(m) == 0 {
		logger.Fatal(errors.New("empty"))
	}
	return m
}

func fillAtRandom() byte {
	var buffer [1]byte
	rand.Read(buffer[:])
	return buffer[0]
}

func tries() (ok bool) {
	defer func() { ok = recover() == nil }()
	flag.Parse()
	return false
}

func init() {
	logged[1] = 1
	log.SetFlags(0)
	slog.Info("loaded", "n", logged[1])
}

func init() {
	if os.Getenv("FIRST") != "" {
		first.Do(func() {})
	}
}

func init() { first.Do(func() { second = 1 }) }
