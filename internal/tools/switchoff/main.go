// Switchoff shows how far some tests pin down each rule of some code.
//
//	go run ./internal/tools/switchoff [-only REGEXP] [-sample N] [-seed N] [-p N] FOLDER...
//
// It makes one change at a time to the files that FOLDER/testdata/switchoff.txt names,
// and runs the tests. A change holds one condition at true or at false (each operand of
// && and || is a condition of its own), or skips one call whose result is not used.
// Switchoff fails if the tests pass after a change that is not listed as harmless:
//
//	# The files, which may be patterns, and may be of several packages. The other settings are optional.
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
// Each tests line names a package, which is run with -short. A long line names one that is run without.
// A run line selects among the tests of the package before it, or of FOLDER.
//
// The tests are built once, with every change in place behind a switch. A first run, with no change, finds which
// changes they reach: one that holds a condition at true is reached if that is ever false. Then each change is
// tried on the packages that reach it, in order, up to the first test that fails. So name the quickest first.
//
// Where the tests are too slow to try every change, or do not yet notice each, a list sets floors instead:
//
//	sample 40
//	noticed 60%
//	reached 80%
//
// That tries 40 changes, of which 60% must fail a test, and 80% of all the changes must be reached. The sample is
// chosen by a hash of each change's name, so most of it stays the same when the code is edited.
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

type options struct {
	// only selects changes by name.
	only *regexp.Regexp
	// sample, if it is not 0, takes the place of the list's.
	sample, seed int
	parallel     int
}

func main() {
	o := options{only: regexp.MustCompile("")}
	flag.Func("only", "try only the changes whose names match this `regexp`", func(pattern string) (err error) {
		o.only, err = regexp.Compile(pattern)
		return err
	})
	flag.IntVar(&o.sample, "sample", 0, "try at most this many changes, whatever the list says")
	flag.IntVar(&o.seed, "seed", 0, "choose another sample")
	flag.IntVar(&o.parallel, "p", runtime.NumCPU(), "how many runs of the tests go at once")
	flag.Parse()
	if flag.NArg() == 0 || o.parallel < 1 || o.sample < 0 {
		fmt.Fprintln(os.Stderr, "usage: switchoff [-only REGEXP] [-sample N] [-seed N] [-p N] FOLDER...")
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

// check tries the changes of one list, and prints those that no test notices.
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
	tests, err := buildAll(scratch, list.suites, sources, o.parallel)
	if err != nil {
		return err
	}

	unlisted := slices.DeleteFunc(slices.Clone(changes), list.isHarmless)
	tried, reached := o.choose(unlisted, list.sample), tests.shareReached(unlisted)
	if len(tried) < len(unlisted) {
		fmt.Fprintf(out, "%s: trying %d changes; the tests reach %v\n", folder, len(tried), reached)
		tests.printReach(out, unlisted)
	}
	missed, err := tests.unnoticed(tried, o.parallel)
	if err != nil {
		return err
	}
	for _, c := range missed {
		fmt.Fprintf(out, "%s: %s\n", c.place, c.name)
	}
	noticed := share{len(tried) - len(missed), len(tried)}
	fmt.Fprintf(out, "%s: %d changes fail a test, %d are listed as harmless, %d go unnoticed\n",
		folder, noticed.part, len(changes)-len(unlisted), len(missed))
	return errors.Join(list.checkUpToDate(changes), list.checkFloors(noticed, reached))
}

// choose returns the changes to try, in their order.
func (o options) choose(changes []change, sample int) []change {
	chosen := slices.DeleteFunc(slices.Clone(changes), func(c change) bool { return !o.only.MatchString(c.name) })
	if o.sample > 0 {
		sample = o.sample
	}
	if len(chosen) <= sample {
		return chosen
	}
	rank := func(c change) []byte {
		hash := sha256.Sum256(fmt.Append(nil, o.seed, c.name))
		return hash[:]
	}
	slices.SortFunc(chosen, func(a, b change) int { return bytes.Compare(rank(a), rank(b)) })
	chosen = chosen[:sample]
	slices.SortStableFunc(chosen, func(a, b change) int { return a.site - b.site })
	return chosen
}

// testBinaries are those of a list's suites, in order.
type testBinaries []*testBinary

func buildAll(scratch string, suites []suite, sources map[string][]byte, parallel int) (testBinaries, error) {
	overlay, err := writeOverlay(scratch, sources)
	if err != nil {
		return nil, err
	}
	tests := make(testBinaries, len(suites))
	// The suites are built one after another, so that what they share is compiled once. The last takes
	// longest to run, and so starts first.
	var group errgroup.Group
	group.SetLimit(parallel)
	for i, s := range slices.Backward(suites) {
		if tests[i], err = buildTests(scratch, overlay, s); err != nil {
			break
		}
		group.Go(tests[i].runUnchanged)
	}
	return tests, errors.Join(err, group.Wait())
}

func (tests testBinaries) shareReached(changes []change) share {
	reached := share{whole: len(changes)}
	for _, c := range changes {
		if slices.ContainsFunc(tests, func(b *testBinary) bool { return b.reaches(c) }) {
			reached.part++
		}
	}
	return reached
}

// printReach prints the share that is reached of each package's changes.
func (tests testBinaries) printReach(out io.Writer, changes []change) {
	byFolder := map[string][]change{}
	for _, c := range changes {
		byFolder[path.Dir(c.place)] = append(byFolder[path.Dir(c.place)], c)
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		fmt.Fprintf(out, "\t%s: %v\n", folder, tests.shareReached(byFolder[folder]))
	}
}

// unnoticed returns the changes after which all the tests still pass.
func (tests testBinaries) unnoticed(changes []change, parallel int) ([]change, error) {
	passed := make([]bool, len(changes))
	var group errgroup.Group
	group.SetLimit(parallel)
	for i, c := range changes {
		group.Go(func() (err error) {
			for _, b := range tests {
				if passed[i], err = b.passWith(c); !passed[i] {
					break
				}
			}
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
