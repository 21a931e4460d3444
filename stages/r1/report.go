package r1

import (
	"cmp"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// A fate is something that happened to a term while a variant was made.
type fate struct {
	term *term
	fate canon.Fate
}

func (s *specializer) note(t *term, what canon.Fate) {
	noted := &t.noted[what/canon.Kept]
	if *noted != s.current.evaluation {
		*noted = s.current.evaluation
		s.fates = append(s.fates, fate{t, what})
	}
}

// A lookup is a Let that reads static data at an unknown index.
type lookup struct {
	at     *term
	result *local
	offers *offer
}

// noteRead is for a read that is kept.
func (r *run) noteRead(array, index value, result *local) {
	readsStaticData := array.isKnownArray() && !index.isKnown() || array.isUnknown() && array.local.demoted != nil
	if readsStaticData {
		r.current.lookups = append(r.current.lookups, lookup{r.termOfRead(), result, r.offers})
	}
}

// termOfRead returns the term to name for a read. In profile X3 the read is within helpers that all lines of the
// source share. Those ask questions or only call others, so the first caller that does neither is likely the line.
func (r *run) termOfRead() *term {
	isInHelper := false
	for f := &r.frame; f != nil && r.inX3; f = f.caller {
		switch function := f.term().function; {
		case function.asksQuestions:
			isInHelper = true
		case isInHelper && !function.onlyCalls:
			return f.term()
		}
	}
	return r.term()
}

// A reporter gathers what became of each source function.
type reporter map[*function]*canon.R1Function

func (r reporter) of(f *function) *canon.R1Function {
	if r[f] == nil {
		r[f] = &canon.R1Function{ID: f.original.ID, Unfolded: f.unfolded, Fates: make([]canon.Fate, f.Body.NodeCount())}
	}
	return r[f]
}

// report says what became of each function that the residual's variants reach.
func (s *specializer) report(variants []*variant) *canon.R1Report {
	functions := reporter{}
	for _, v := range variants {
		functions.addVariant(v)
	}
	report := &canon.R1Report{Steps: s.steps}
	for i := range s.functions {
		f := &s.functions[i]
		if functions[f] != nil {
			report.Functions = append(report.Functions, finishReport(f, *functions[f]))
		}
	}
	return report
}

func (r reporter) addVariant(v *variant) {
	callee := r.of(v.stack.callee)
	arguments := make([]string, len(v.stack.callee.params))
	for i := range arguments {
		arguments[i] = v.values[i].describe(v.stack.types[i])
	}
	callee.Variants = append(callee.Variants, canon.R1Variant{Inlined: v.inlined, Residual: v.id, Arguments: arguments})

	for _, param := range v.params {
		if h := param.hole; h != nil && h.changedBy != nil && h.leaf.parameter != nil {
			callee.Widened = append(callee.Widened, canon.R1Widening{
				Position: uint32(h.leaf.root), Caller: h.changedBy.function.original.ID, Node: uint32(h.changedBy.node),
			})
		}
	}
	for _, f := range v.fates {
		r.of(f.term.function).Fates[f.term.node] |= f.fate
	}
	for _, l := range v.lookups {
		if l.result.live { // or else it was undone
			reader := r.of(l.at.function)
			reader.Lookups = append(reader.Lookups, l.report())
		}
	}
}

func (l lookup) report() canon.R1Lookup {
	report := canon.R1Lookup{Node: uint32(l.at.node)}
	if demoted := l.result.demoted; demoted != nil && demoted.parameter != nil {
		p := demoted.parameter
		report.TooManyValues, report.Function, report.Position = true, p.owner.original.ID, uint32(p.position)
	}
	return report
}

// finishReport gives each node the fate of its term, and lists each finding once.
func finishReport(f *function, report canon.R1Function) canon.R1Function {
	for number, n := range numberedNodes(&f.Function) {
		if n.Kind != core.TermNode {
			report.Fates[number] = report.Fates[number-1]
		}
	}
	report.Widened = firstOfEach(report.Widened, func(w canon.R1Widening) uint32 { return w.Position })
	report.Lookups = firstOfEach(report.Lookups, func(l canon.R1Lookup) uint32 { return l.Node })
	return report
}

// firstOfEach sorts items by a key, and keeps the first that has each.
func firstOfEach[T any](items []T, key func(T) uint32) []T {
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(key(a), key(b)) })
	return slices.CompactFunc(items, func(a, b T) bool { return key(a) == key(b) })
}
