package r1

import (
	"encoding/binary"

	"github.com/nauxflow/nauxflow/core"
)

// A variant is a copy of a source function for one set of known arguments.
type variant struct {
	function *function
	// args are the source function's arguments, in terms of params.
	args   []value
	params []*local
	body   block
	height int
	// calls has every residual call to the variant.
	calls []*call

	// A variant is emitted either in place of its one call or as a function.
	inlined, hasID bool
	id             core.FunctionID
}

// callVariant leaves the call whose arguments are in s.args to the residual.
func (s *specializer) callVariant(callee *function, depth int) (value, ending, error) {
	for i := range callee.params {
		if p := &callee.params[i]; p.widenedBy != nil {
			s.args[i] = s.widen(s.args[i], callee.Params[i].Type, p)
		}
	}
	key := s.key(callee, s.args)
	v := s.variants[string(key)]
	isNew := v == nil
	if isNew {
		if uint64(len(s.variants)) >= s.maxVariants {
			return value{}, closed, s.tooManyVariants()
		}
		v = &variant{function: callee, args: make([]value, len(s.args))}
		s.variants[string(key)] = v
	}
	c := &call{callee: v, unfolded: s.unfolded}
	for i, arg := range s.args {
		c.args = appendUnknowns(c.args, arg)
		if isNew {
			v.args[i] = v.abstract(arg, callee.Params[i].Type)
		}
	}
	s.unfolded = 0
	if depth == 0 {
		s.out.exit, s.out.call = core.TailCall, c
		return value{}, closed, nil
	}
	result := &local{typ: callee.Result, kind: core.Call, call: c, args: c.args}
	return s.split(s.keep(result)), returned, nil
}

// widen forgets all that is known of v, but for the fact that a tuple has fields.
func (s *specializer) widen(v value, t *core.Type, p *parameter) value {
	switch {
	case t.Kind() == core.KindUnit:
		return v
	case t.Kind() == core.KindTuple:
		fields := make([]value, len(t.Fields()))
		for i, field := range t.Fields() {
			fields[i] = s.widen(v.field(i), field, p)
		}
		return compound(t, 0, fields)
	case v.local != nil:
		return v
	}
	p.wasKnown = true
	held := s.build(v, t)
	if held.local == nil {
		// This Let is never kept: appendUnknowns passes its literal.
		held.local = &local{typ: t, kind: core.Use, args: []operand{held}}
	}
	held.local.widened = p
	return value{local: held.local}
}

// appendUnknowns appends the operand for each unknown in v.
func appendUnknowns(args []operand, v value) []operand {
	switch {
	case v.parts != nil:
		for _, field := range v.parts.fields {
			args = appendUnknowns(args, field)
		}
	case v.local != nil && v.local.kind == core.Use && len(v.local.args) == 1:
		args = append(args, v.local.args[0])
	case v.local != nil:
		args = append(args, operand{local: v.local})
	}
	return args
}

// abstract returns an argument as the variant sees it: each unknown is a new parameter.
func (v *variant) abstract(arg value, t *core.Type) value {
	switch {
	case arg.parts != nil:
		fields := make([]value, len(arg.parts.fields))
		for i, field := range t.FieldsOf(arg.parts.constructor) {
			fields[i] = v.abstract(arg.parts.fields[i], field)
		}
		return value{parts: &parts{arg.parts.constructor, fields}}
	case arg.local != nil:
		return value{local: v.addParameter(t, arg.local.widened)}
	}
	return arg
}

func (v *variant) addParameter(t *core.Type, widened *parameter) *local {
	param := &local{typ: t, owner: v, index: uint32(len(v.params)), widened: widened}
	v.params = append(v.params, param)
	return param
}

// key returns bytes that are equal for two calls exactly when the same is known of
// them. They are good until the next key is made.
func (s *specializer) key(callee *function, args []value) []byte {
	s.scratch = binary.AppendUvarint(s.scratch[:0], uint64(callee.ID))
	for _, arg := range args {
		s.scratch = s.appendShape(s.scratch, arg)
	}
	s.steps += uint64(len(s.scratch) / 64)
	return s.scratch
}

// appendShape need not mark where a value ends or what kind it has: the callee's
// parameter types say that.
func (s *specializer) appendShape(key []byte, v value) []byte {
	switch {
	case v.parts != nil:
		key = binary.AppendUvarint(append(key, '('), uint64(v.parts.constructor))
		for _, field := range v.parts.fields {
			key = s.appendShape(key, field)
		}
		return key
	case v.local != nil:
		return append(key, '_')
	}
	return binary.AppendUvarint(append(key, '='), s.number(v.known))
}

// number gives equal values of one type the same number, so that a large one costs
// no more in a key than a scalar does. Arrays go by address, since a program cannot
// make new ones.
func (s *specializer) number(v core.Value) uint64 {
	switch v.Kind() {
	case core.KindArray:
		return intern(s.arrays, v.Array())
	case core.KindTuple, core.KindSum:
		number, ok := s.numbers[v]
		if !ok {
			content := binary.AppendUvarint(nil, uint64(v.Constructor()))
			for _, field := range v.Fields() {
				content = binary.AppendUvarint(content, s.number(field))
			}
			number = intern(s.contents, string(content))
			s.numbers[v] = number
			s.steps += uint64(len(v.Fields()))
			s.kept++
		}
		return number
	default:
		return uint64(v.I64())
	}
}

func intern[K comparable](table map[K]uint64, key K) uint64 {
	number, ok := table[key]
	if !ok {
		number = uint64(len(table))
		table[key] = number
	}
	return number
}

// specializeAll makes the body of the entry, and of each variant that it comes to
// call. A call counts only once its body is whole, since until then it may be undone.
func (s *specializer) specializeAll() ([]*variant, error) {
	all := []*variant{s.entry}
	note := func(c *call) {
		if c == nil {
			return
		}
		if c.callee.calls = append(c.callee.calls, c); len(c.callee.calls) == 1 {
			all = append(all, c.callee)
		}
	}
	for i := 0; i < len(all); i++ {
		v := all[i]
		v.function.variants = append(v.function.variants, v)
		s.current, s.unfolded = v, 0
		c := s.enter(v.function, v.args, 0)
		var err error
		if v.height, err = s.complete(c, &v.body); err != nil {
			return nil, err
		}
		s.leave(&c)
		v.body.each(func(b *block) {
			for _, let := range b.lets {
				note(let.call)
			}
			note(b.call)
		})
	}
	return all, nil
}
