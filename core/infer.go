package core

import (
	"maps"
	"slices"
)

// Infer adds to each function of p the least regions and effects that let it verify.
// The functions must be in order, and every callee must exist.
func Infer(p *Program) {
	effects := make([]faultSet, len(p.Functions))
	callers := make([][]int, len(p.Functions))
	var changed []int
	for i, f := range p.Functions {
		regions := regionSet{}
		effects[i].add(f.Effects)
		regions.add(f.Result)
		for _, param := range f.Params {
			regions.add(param.Type)
		}
		calls := func(id FunctionID) {
			callee, _ := p.Index(id)
			callers[callee] = append(callers[callee], i)
		}
		for b := range f.Body.Blocks() {
			for j := range b.Lets {
				regions.add(b.Lets[j].Type)
				if r := &b.Lets[j].Value; r.Kind == Call {
					calls(r.Callee)
				} else {
					effects[i].add(r.Faults())
				}
			}
			if b.Exit.Kind == TailCall {
				calls(b.Exit.Callee)
			}
			if b.Exit.Kind == Raise {
				effects[i].add([]Fault{b.Exit.Fault})
			}
		}
		f.Regions = slices.AppendSeq(slices.Clone(f.Regions), maps.Keys(regions.found))
		slices.Sort(f.Regions)
		f.Regions = slices.Compact(f.Regions)
		changed = append(changed, i)
	}
	for len(changed) > 0 {
		callee := changed[len(changed)-1]
		changed = changed[:len(changed)-1]
		for _, caller := range callers[callee] {
			if effects[callee]&^effects[caller] != 0 {
				effects[caller] |= effects[callee]
				changed = append(changed, caller)
			}
		}
	}
	for i, f := range p.Functions {
		f.Effects = effects[i].list()
	}
}

type faultSet uint8

func (s *faultSet) add(faults []Fault) {
	for _, fault := range faults {
		*s |= 1 << fault
	}
}

func (s faultSet) list() (faults []Fault) {
	for fault := Overflow; fault < faultCount; fault++ {
		if s&(1<<fault) != 0 {
			faults = append(faults, fault)
		}
	}
	return faults
}

type regionSet struct {
	found map[Region]bool
	seen  map[*Type]bool
}

func (s *regionSet) add(t *Type) {
	if !t.hasArray || s.seen[t] {
		return
	}
	if s.seen == nil {
		s.found, s.seen = map[Region]bool{}, map[*Type]bool{}
	}
	s.seen[t] = true
	if t.kind == KindArray {
		s.found[t.region] = true
	}
	for _, field := range t.fields {
		s.add(field)
	}
	for _, c := range t.constructors {
		for _, field := range c.Fields {
			s.add(field)
		}
	}
}
