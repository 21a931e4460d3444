package r1

import "github.com/nauxflow/nauxflow/core"

// This file writes the Lets that make a reference real, just before the event that needs it.

// A demand says what references are being built for.
type demand struct {
	// offers are those around the use.
	offers *offer
	// hole is set for an argument of a residual call, and isResult for what a variant returns.
	hole     *hole
	isResult bool
}

// An obstacle is a wrap that the residual builds, although there is no such real reference. If it turns
// out to be needed, it calls for a remedy.
type obstacle struct {
	demand
	madeIn *offer
}

func (s *specializer) buildReference(p *parts, t *core.Type) operand {
	switch p.glue.Operation {
	case core.OpZero:
		return s.buildStep(core.OpZero, t, count(0))
	case core.OpNew:
		return operand{local: s.publish(p.object)}
	}
	args := append(make([]operand, 0, 1+len(p.fields)), p.glue.operand())
	for i, field := range p.fields {
		args = append(args, s.build(field, p.glue.Params[i]))
	}
	built := s.buildStep(p.glue.Operation, t, args...)
	if p.glue.Operation == core.OpWrap && !isBuildableSite(p.fields[0]) {
		built.local.obstacle = &obstacle{s.demand, p.madeIn}
	}
	s.steps += uint64(len(args))
	return built
}

// publish builds an object, unless this path already has. It is opaque from then on.
func (s *specializer) publish(o *object) *local {
	if !o.isVirtual() {
		return o.published
	}
	whole := o.reference.parts
	built := s.buildStep(core.OpNew, whole.glue.Result, whole.glue.operand(), count(int(whole.length)))
	o.published = built.local
	s.trail = append(s.trail, change{object: o})

	// A store to a full object is an event, and must be one for the residual too.
	isFull := len(o.cells) >= core.MaxCells
	for _, c := range o.cells {
		if c.value.isZero() && !isFull {
			continue
		}
		content := s.build(c.value, c.path.cellType())
		store := s.buildStep(core.OpStore, core.Unit, c.path.store.operand(), s.buildPlace(built, c.path), content)
		built.local.stores = append(built.local.stores, store.local)
	}
	s.steps += uint64(len(o.cells))
	return built.local
}

func (s *specializer) buildPlace(whole operand, p *path) operand {
	if p.parent == nil {
		return whole
	}
	last := count(int(p.index))
	if p.glue.Operation == core.OpField {
		last = literal(core.I64Value(p.glue.Length))
	}
	return s.buildStep(p.glue.Operation, p.glue.Result, p.glue.operand(), s.buildPlace(whole, p.parent), last)
}
