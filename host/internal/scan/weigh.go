package scan

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/scan/cpuprofile"
	"github.com/nauxflow/nauxflow/host/internal/scan/steering"
)

// This file shares a profile out among the functions. It goes by names and not by lines, so a profile stays of use
// while the source changes.

// A stack is one sample, with the [fullName] of each function from the outermost on.
type stack struct {
	functions []string
	share     float64
}

func shareOf(stacks []stack) (share float64) {
	for _, s := range stacks {
		share += s.share
	}
	return share
}

// weigh gives each entry its share, and each candidate the samples that it spends interpreting.
func (f *findings) weigh(profile string, samples []cpuprofile.Sample) error {
	byName := map[string]*entry{}
	for _, e := range f.entries {
		byName[fullName(e.code)], e.Share = e, new(0.0)
	}
	f.stacks = f.stacksOf(samples)
	isKnown := false
	for _, s := range f.stacks {
		isTaken, seen := false, map[*entry]bool{}
		for i, name := range slices.Backward(s.functions) {
			e := byName[name]
			if e == nil {
				continue
			}
			if !seen[e] {
				*e.Share += s.share
			}
			seen[e], isKnown = true, true
			if !isTaken && f.interprets(e.constants, s.functions[i+1:]) {
				e.stacks, isTaken = append(e.stacks, stack{s.functions[i:], s.share}), true
			}
		}
	}
	for _, e := range f.candidates {
		e.worth = shareOf(e.stacks)
		e.Interpreting = new(e.worth)
	}
	if !isKnown {
		return f.foreign(profile)
	}
	return nil
}

func (f *findings) foreign(profile string) error {
	shares := map[string]float64{}
	for _, s := range f.stacks {
		if len(s.functions) > 0 {
			shares[s.functions[len(s.functions)-1]] += s.share
		}
	}
	detail, most := "it names no function at all", 0.0
	for _, name := range slices.Sorted(maps.Keys(shares)) {
		if shares[name] > most {
			detail, most = "its busiest function is "+name, shares[name]
		}
	}
	return problem.Invalid.Wrap(diag.New("BadProfile", "%s has no sample in a function of these packages\n%.200s",
		profile, detail).Try("name the packages of the program that it is from; or %s", cpuprofile.HowToMake))
}

// interprets reports whether the calls beneath an entry are those that its constants are handed to.
func (f *findings) interprets(constants []steering.Reading, beneath []string) bool {
	return slices.ContainsFunc(constants, func(r steering.Reading) bool { return f.leadsTo(r.Step, beneath) })
}

func (f *findings) leadsTo(step *steering.Step, beneath []string) bool {
	if len(beneath) == 0 {
		return step.Branches > 0
	}
	isCalled := func(method string) bool { return strings.HasSuffix(beneath[0], "."+method) }
	isNext := func(next *steering.Step) bool {
		if next.Function.Parent() != nil { // a literal has the name of the function around it
			return f.leadsTo(next, beneath)
		}
		// All of a library's call serves the value, but a function of the user's may do much else.
		isLibrary := f.entryOf[next.Function] == nil
		return fullName(next.Function) == beneath[0] && (isLibrary || f.leadsTo(next, beneath[1:]))
	}
	// A loop over a table spends its time in the small functions that it calls on each row.
	isHanded := func(callee *ssa.Function) bool { return fullName(callee) == beneath[0] }
	isLoopBody := step.Branches > len(step.Methods) && slices.ContainsFunc(step.InLoop, isHanded)
	return isLoopBody || slices.ContainsFunc(step.Methods, isCalled) || slices.ContainsFunc(step.Next, isNext)
}

func (f *findings) stacksOf(samples []cpuprofile.Sample) []stack {
	inCommands := map[string][]*entry{}
	for _, e := range f.entries {
		if e.pkg.Name == "main" {
			inCommands["main."+e.Entry] = append(inCommands["main."+e.Entry], e)
		}
	}
	var stacks []stack
	for _, sample := range samples {
		s := stack{share: sample.Share}
		for _, frame := range sample.Stack {
			s.functions = append(s.functions, nameInCommand(frame, inCommands[frame.Function]))
		}
		stacks = append(stacks, s)
	}
	return stacks
}

// nameInCommand tells apart the functions that a profile calls "main.NAME", by how much of the file's path agrees.
func nameInCommand(frame cpuprofile.Frame, namesakes []*entry) string {
	name, best := frame.Function, 0
	for _, e := range namesakes {
		own := path.Join(filepath.ToSlash(e.pkg.Dir), filepath.Base(e.Place.File))
		if common := commonEnding(own, frame.File); common > best {
			name, best = fullName(e.code), common
		}
	}
	return name
}

// commonEnding counts the last elements that two paths share.
func commonEnding(a, b string) (count int) {
	first, second := strings.Split(a, "/"), strings.Split(b, "/")
	for count < min(len(first), len(second)) && first[len(first)-1-count] == second[len(second)-1-count] {
		count++
	}
	return count
}
