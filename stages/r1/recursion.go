package r1

import "slices"

// In profile X3, calls of interfaces and closures go through functions that can call any of their targets,
// so much of a program lies in one cycle. There a site counts as recursive only once it has been seen to
// wait for itself.

// noteRecursion looks at the frames that wait for a call, in this variant and outside it.
func (r *run) noteRecursion(waiting *frame) error {
	if !r.inX3 {
		return nil
	}
	sites := append(suspectSites(waiting), r.current.outerSites...)
	found := false
	for i, site := range sites {
		if site.recursive {
			continue
		}
		if distance := slices.Index(sites[i+1:], site); distance >= 0 {
			for _, between := range sites[i : i+1+distance] {
				between.recursive, between.function.cycle.recurs, found = true, true, true
			}
		}
	}
	// What has been made so far is right, if larger than it need be, so it goes only if that costs little.
	const cheapToRepeat = 200_000
	if found && r.steps < cheapToRepeat {
		return errStartAgain
	}
	return nil
}

// suspectSites returns the sites, from a frame outward, that may yet turn out to be recursive.
func suspectSites(waiting *frame) (sites []*callSite) {
	for f := waiting; f != nil; f = f.caller {
		if site := f.site(); site.inCycle && !site.recursive {
			sites = append(sites, site)
		}
	}
	return sites
}

// mostArgumentKeys is how many different calls show that the static data guides a recursion.
const mostArgumentKeys = 64

// noteArguments is for each call that the source makes.
func (r *run) noteArguments(c sourceCall) {
	site := c.at.site
	if !r.inX3 || site == nil || !site.inCycle || len(site.argumentKeys) == mostArgumentKeys {
		return
	}
	if site.argumentKeys == nil {
		site.argumentKeys = map[string]bool{}
	}
	site.argumentKeys[string(r.keyOf(c.callee, c.args))] = true
}

// followsInput reports whether a site waits in a stack more often than it has had different arguments. Two of
// those calls then look alike, so only the input can end the recursion, and inlining it would never end.
func (k *stack) followsInput(site *callSite) bool {
	waits := 0
	for at := k; at.site != nil; at = at.inner {
		if at.site == site {
			waits++
		}
	}
	keys := len(site.argumentKeys)
	return keys > 0 && keys < mostArgumentKeys && waits > keys
}

// repeats reports whether f is known to be part of a loop or a recursion.
func (f *function) repeats() bool { return f.loops || f.cycle.recurs }
