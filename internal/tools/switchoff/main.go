// Switchoff shows that a package's tests pin down each of its rules.
//
//	go run ./internal/tools/switchoff [-only REGEXP] [-p N] FOLDER...
//
// It makes one change at a time to the files that FOLDER/testdata/switchoff.txt names,
// and runs the tests. A change holds one condition at true or at false (each operand of
// && and || is a condition of its own), or skips one call whose result is not used.
// Switchoff fails if the tests pass after a change that is not listed as harmless:
//
//	# The files, which may be patterns. The other settings are optional.
//	files *.go
//	except explain.go
//	tests ./core
//	run ^TestVerifier
//
//	verifier.written: t.IsScalar() -> false
//	emptied: *
//		One or more changes, as switchoff prints them, and then, indented, why
//		they are harmless. A star stands for every change in a function.
//
// The tests are built once, with every change in place behind a switch, and each run
// is given -short and stops at its first failure. So name tests that take milliseconds.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"

	"golang.org/x/sync/errgroup"
)

type options struct {
	// only selects changes by name.
	only     *regexp.Regexp
	parallel int
}

func main() {
	o := options{only: regexp.MustCompile("")}
	flag.Func("only", "try only the changes whose names match this `regexp`", func(pattern string) (err error) {
		o.only, err = regexp.Compile(pattern)
		return err
	})
	flag.IntVar(&o.parallel, "p", runtime.NumCPU(), "how many runs of the tests go at once")
	flag.Parse()
	if flag.NArg() == 0 || o.parallel < 1 {
		fmt.Fprintln(os.Stderr, "usage: switchoff [-only REGEXP] [-p N] FOLDER...")
		os.Exit(2)
	}
	status := 0
	for _, folder := range flag.Args() {
		if err := check(os.Stdout, folder, o); err != nil {
			fmt.Fprintf(os.Stderr, "switchoff: %s: %v\n", folder, err)
			status = 1
		}
	}
	os.Exit(status)
}

// check tries the changes to one package, and prints those that no test notices.
func check(out io.Writer, folder string, o options) error {
	list, err := readList(folder)
	if err != nil {
		return err
	}
	changes, sources, err := instrument(list.files)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "switchoff")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	tests, err := buildTests(scratch, list, sources)
	if err != nil {
		return err
	}

	var tried []change
	harmless := 0
	for _, c := range changes {
		if list.isHarmless(c) {
			harmless++
		} else if o.only.MatchString(c.name) {
			tried = append(tried, c)
		}
	}
	missed, err := unnoticed(tests, tried, o.parallel)
	if err != nil {
		return err
	}
	for _, c := range missed {
		fmt.Fprintf(out, "%s: %s\n", c.place, c.name)
	}
	fmt.Fprintf(out, "%s: %d changes fail a test, %d are listed as harmless, %d go unnoticed\n",
		folder, len(tried)-len(missed), harmless, len(missed))

	err = list.checkUpToDate(changes)
	if len(missed) > 0 {
		err = errors.Join(err, fmt.Errorf("add a test for each unnoticed change, or a reason to %s", list.path))
	}
	return err
}

// unnoticed returns the changes after which the tests still pass.
func unnoticed(tests *testBinary, changes []change, parallel int) ([]change, error) {
	passed := make([]bool, len(changes))
	var group errgroup.Group
	group.SetLimit(parallel)
	for i, c := range changes {
		group.Go(func() (err error) {
			passed[i], err = tests.passWith(c)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var missed []change
	for i, c := range changes {
		if passed[i] {
			missed = append(missed, c)
		}
	}
	return missed, nil
}
