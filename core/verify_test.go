package core_test

import (
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// Each rule of the verifier has a smallest program here that breaks it and no other.
// testdata/switchoff.txt has what is needed to show that none is missing.

var done = returning(unit)

func TestVerifierRejectsBadPrograms(t *testing.T) {
	twoWithIDs := func(first, second core.FunctionID) *core.Program {
		p := program(function(done), function(done))
		p.Entry, p.Functions[0].ID, p.Functions[1].ID = first, first, second
		return p
	}
	withRegions := func(regions ...core.Region) *core.Program {
		return changed(single(done), func(_ *core.Program, f *core.Function) { f.Regions = regions })
	}
	wantFaults(t, "ids in order", twoWithIDs(3, 7))
	wantFaults(t, "ids out of order", twoWithIDs(7, 3), core.NonCanonicalOrder)
	wantFaults(t, "an id twice", twoWithIDs(3, 3), core.NonCanonicalOrder, core.DuplicateID)
	wantFaults(t, "no entry", &core.Program{}, core.MissingEntry)
	wantFaults(t, "regions in order", withRegions(1, 2))
	wantFaults(t, "regions out of order", withRegions(2, 1), core.NonCanonicalOrder)
	wantFaults(t, "a region twice", withRegions(1, 1), core.NonCanonicalOrder, core.DuplicateID)
	wantFaults(t, "effects out of order", withEffects(single(done), core.Bounds, core.Overflow), core.NonCanonicalOrder)
	wantFaults(t, "an effect twice", withEffects(single(done), core.Bounds, core.Bounds), core.NonCanonicalOrder)
}

func TestVerifierRejectsBadTypes(t *testing.T) {
	nested := func(depth int, wrap func(*core.Type) *core.Type) *core.Type {
		t := core.Unit
		for range depth {
			t = wrap(t)
		}
		return t
	}
	once := func(t *core.Type) *core.Type { return core.TupleOf(t) }
	twice := func(t *core.Type) *core.Type { return core.TupleOf(t, t) }
	vast := nested(60, twice)

	for _, good := range []*core.Type{
		floats, core.ArrayOf(core.I64, 0), core.ArrayOf(core.Byte, 0), core.Text, option, pair, core.ForeignOf(1),
		buffer, core.BufferOf(core.Byte), nested(core.MaxDepth, once), vast,
	} {
		wantFaults(t, good.String(), single(done, good))
	}
	for name, c := range map[string]struct {
		bad  *core.Type
		code diag.Code
	}{
		"too deep":               {nested(core.MaxDepth+1, once), core.StructuralLimit},
		"too large for X2":       {core.BufferOf(vast), core.StructuralLimit},
		"a bare Byte":            {core.Byte, core.InvalidType},
		"a buffer of Char":       {core.BufferOf(core.Char), core.InvalidType},
		"a buffer in a buffer":   {core.BufferOf(core.TupleOf(buffer)), core.InvalidType},
		"an undeclared region":   {core.ArrayOf(core.F64, 1), core.InvalidType},
		"an array of Bool":       {core.ArrayOf(core.Bool, 0), core.UnsupportedProfileFeature},
		"a bad field of a tuple": {core.TupleOf(core.Byte), core.InvalidType},
		"a bad field of a sum":   {core.SumOf("S", constructor("A", core.Byte)), core.InvalidType},
		"a sum with no name":     {core.SumOf("", constructor("A")), core.InvalidType},
		"a sum of nothing":       {core.SumOf("S"), core.InvalidType},
		"a nameless constructor": {core.SumOf("S", constructor("")), core.InvalidType},
		"a constructor twice":    {core.SumOf("S", constructor("A"), constructor("A")), core.InvalidType},
	} {
		wantFaults(t, name, single(done, c.bad), c.code)
	}
}

func TestVerifierChecksATypeWhereverItStands(t *testing.T) {
	bad := core.SumOf("", constructor("A"))
	result := changed(single(tailCall(0)), func(_ *core.Program, f *core.Function) { f.Result = bad })
	wantFaults(t, "a result", result, core.InvalidType)
	wantFaults(t, "a Let", single(lets(let(0, bad, use(unit)))), core.InvalidType, core.TypeMismatch)
	wantFaults(t, "a Construct", single(lets(let(0, option, construct(bad, 0)))), core.InvalidType, core.TypeMismatch)
}

func TestVerifierKeepsFunctionsApart(t *testing.T) {
	wantFaults(t, "one local in two functions", program(function(done, core.I64), function(done, core.F64)))
	wantFaults(t, "another's local", program(function(done, core.Unit), function(returning(v0))), core.UnboundLocal)

	noRegions := function(done, floats)
	noRegions.Regions = nil
	wantFaults(t, "another's region", program(function(done, floats), noRegions), core.InvalidType)

	noEffects := function(lets(let(0, core.I64, apply(core.I64AddChecked, one, one))))
	noEffects.Effects = nil
	wantFaults(t, "another's effect", program(function(done), noEffects), core.MissingEffect)
}

func TestVerifierRejectsBadLocals(t *testing.T) {
	bind := lets(let(1, core.Unit, use(unit)))
	wantFaults(t, "a parameter", single(returning(v0), core.Unit))
	wantFaults(t, "a Let", single(before(returning(v1), bind.Lets...)))
	wantFaults(t, "never bound", single(returning(v0)), core.UnboundLocal)
	wantFaults(t, "in its own Let", single(lets(let(0, core.Unit, use(v0)))), core.UnboundLocal)
	wantFaults(t, "from the other arm", single(branch(yes, bind, returning(v1))), core.UnboundLocal)
	wantFaults(t, "bound in both arms", single(branch(yes, bind, bind)), core.DuplicateID)
	wantFaults(t, "bound again with another type",
		single(before(returning(v0), let(0, core.I64, use(one))), core.Unit), core.DuplicateID)

	either := core.SumOf("Either", constructor("A", core.Unit), constructor("B"))
	wantFaults(t, "an arm's field", single(match(v0, arm(0, returning(v1), 1), arm(1, done)), either))
	wantFaults(t, "another arm's field",
		single(match(v0, arm(0, done, 1), arm(1, returning(v1))), either), core.UnboundLocal)
}

func TestVerifierRejectsBadRValues(t *testing.T) {
	const unbound = core.UnboundLocal
	v9 := core.Read(9)
	floatConstant := core.RValue{Kind: core.Constant, Array: &core.Array{Element: core.KindF64}}
	// Local 0 is a pair, 1 an array of F64 in region 1, and 2 a buffer. Function 1 takes an I64.
	for name, c := range map[string]struct {
		declared *core.Type
		value    core.RValue
		codes    []diag.Code
	}{
		"a use of another type":        {core.F64, use(one), mismatch},
		"a tuple":                      {pair, tuple(one, half), nil},
		"a tuple of other types":       {pair, tuple(half, one), mismatch},
		"a tuple for an array":         {floats, tuple(half), mismatch},
		"a tuple of nothing bound":     {pair, tuple(v9), []diag.Code{unbound}},
		"a field":                      {core.F64, project(v0, 1), nil},
		"a field past the last":        {core.F64, project(v0, 2), []diag.Code{core.InvalidType}},
		"a field of an array":          {core.F64, project(v1, 0), mismatch},
		"a field of nothing bound":     {core.F64, project(v9, 0), []diag.Code{unbound}},
		"a constructor":                {option, construct(option, 1, one), nil},
		"a constructor past the last":  {option, construct(option, 2), []diag.Code{core.InvalidType}},
		"a constructor's wrong field":  {option, construct(option, 1, half), mismatch},
		"a constructor's lost field":   {option, construct(option, 1), badCall},
		"an array in any region":       {core.I64, apply(core.ArrayLenF64, v1), nil},
		"an array of another element":  {core.I64, apply(core.ArrayLenI64, v1), mismatch},
		"a buffer for an array":        {core.I64, apply(core.ArrayLenI64, v2), mismatch},
		"an array for a number":        {core.F64, apply(core.F64Neg, v1), mismatch},
		"an extra operand":             {core.F64, apply(core.F64Neg, half, half), badCall},
		"an operand that is not bound": {core.F64, apply(core.F64Neg, v9), []diag.Code{unbound}},
		"a call":                       {core.Unit, call(1, one), nil},
		"a call of nothing":            {core.Unit, call(2), badCall},
		"a call's wrong argument":      {core.Unit, call(1, half), mismatch},
		"a call's lost argument":       {core.Unit, call(1), badCall},
		"a call's wrong result":        {core.I64, call(1, one), mismatch},
		"a constant":                   {floats, floatConstant, nil},
		"a constant of another type":   {core.Text, floatConstant, mismatch},
		"an operation":                 {core.Bool, operate(core.OpNot, yes), nil},
		"an operation's wrong operand": {core.Bool, operate(core.OpNot, one), mismatch},
		"an operation's wrong result":  {core.I64, operate(core.OpNot, yes), mismatch},
		"an operation on nothing":      {core.Bool, operate(core.OpNot, v9), []diag.Code{unbound}},
	} {
		f := function(lets(let(3, c.declared, c.value)), pair, core.ArrayOf(core.F64, 1), buffer)
		f.Regions = []core.Region{0, 1}
		wantFaults(t, name, program(f, function(done, core.I64)), c.codes...)
	}
}

var mismatch, badCall = []diag.Code{core.TypeMismatch}, []diag.Code{core.InvalidCall}

func TestVerifierRejectsBadForeignCalls(t *testing.T) {
	two := core.Literal(core.I64Value(2))
	first := let(1, core.I64, operate(core.OpForeign, one, half))
	after := func(t *core.Type, args ...core.Operand) *core.Program {
		return single(lets(first, let(2, t, operate(core.OpForeign, args...))), core.I64)
	}
	wantFaults(t, "one signature", after(core.I64, one, half))
	wantFaults(t, "another function", after(core.F64, two))
	wantFaults(t, "other arguments", after(core.I64, one, one), core.InvalidCall)
	wantFaults(t, "another result", after(core.F64, one, half), core.InvalidCall)
	wantFaults(t, "a function chosen at run time", after(core.I64, v0), core.InvalidCall)
}

func TestVerifierRejectsUndeclaredFaults(t *testing.T) {
	for name, body := range map[string]core.Block{
		"a primitive":  lets(let(1, core.F64, apply(core.ArrayGetF64, v0, one))),
		"an operation": lets(let(1, floats, operate(core.OpDrop, v0, one))),
		"a call":       lets(let(1, core.Unit, call(1))),
		"a tail call":  tailCall(1),
		"a Raise":      raiseBounds(one),
	} {
		p := program(function(body, floats), function(done))
		p.Functions[1].Effects = []core.Fault{core.Bounds}
		wantFaults(t, name, withEffects(p, core.Bounds))
		wantFaults(t, name, withEffects(p, core.Overflow), core.MissingEffect)
	}
}

func TestVerifierRejectsBadExits(t *testing.T) {
	none, some := arm(0, done), arm(1, done, 2)
	givesI64 := function(returning(one))
	givesI64.Result = core.I64
	wantFaults(t, "a tail call's wrong result", program(function(tailCall(1)), givesI64), core.TypeMismatch)

	// Local 0 is an Option, and 1 an I64.
	for name, c := range map[string]struct {
		body  core.Block
		codes []diag.Code
	}{
		"a wrong result":           {returning(one), mismatch},
		"a condition that is I64":  {branch(one, done, done), mismatch},
		"a wrong result in an arm": {branch(yes, done, returning(one)), mismatch},
		"a match":                  {match(v0, none, some), nil},
		"a match of a number":      {match(one, none, some), mismatch},
		"a match of nothing bound": {match(v3, none, arm(1, returning(v2), 2)), []diag.Code{core.UnboundLocal}},
		"a lost arm":               {match(v0, none), []diag.Code{core.InvalidCase}},
		"a lost binding":           {match(v0, none, arm(1, done)), []diag.Code{core.InvalidCase}},
		"an extra binding":         {match(v0, arm(0, done, 3), some), []diag.Code{core.InvalidCase}},
		"an arm twice":             {match(v0, none, none), []diag.Code{core.NonCanonicalOrder}},
		"an arm for nothing": {
			match(v0, none, arm(2, done)), []diag.Code{core.NonCanonicalOrder, core.InvalidCase},
		},
		"a wrong result in a case": {match(v0, none, arm(1, returning(v2), 2)), mismatch},
		"a Raise at a float":       {raiseBounds(half), mismatch},
		"a Raise at a local":       {raiseBounds(v1), mismatch},
	} {
		wantFaults(t, name, single(c.body, option, core.I64), c.codes...)
	}
}

func TestVerifierPlacesItsFaultsAndReportsFewOfEach(t *testing.T) {
	for want, p := range map[string]*core.Program{
		"":                        {},
		"function[0]":             single(done, core.Byte),
		"function[0].LetValue[0]": single(lets(let(0, core.Unit, use(v1)))),
		"function[0].IfElse[0]":   single(branch(yes, lets(let(0, core.Unit, use(unit))), returning(one))),
	} {
		if got := diag.From(core.Verify(p))[0].Place.Node; got != want {
			t.Errorf("got a fault at %q, want %q", got, want)
		}
	}
	manyUnbound := single(lets(let(0, pair, tuple(slices.Repeat([]core.Operand{v1}, 100)...))))
	wantFaults(t, "a hundred faults", manyUnbound, slices.Repeat([]diag.Code{core.UnboundLocal}, 5)...)
}

func TestVerifierLimitsDepthAndSize(t *testing.T) {
	body := done
	for range core.MaxDepth {
		body = branch(yes, body, done)
	}
	wantFaults(t, "the deepest branches", single(body))
	wantFaults(t, "deeper", single(branch(yes, body, done)), core.StructuralLimit, core.StructuralLimit)

	inX2 := func(p *core.Program, _ *core.Function) { p.Deep = true }
	wantFaults(t, "the most terms", single(treeOfTerms(core.MaxTerms)))
	wantFaults(t, "more", single(treeOfTerms(core.MaxTerms+1)), core.StructuralLimit)
	wantFaults(t, "more, in X2", changed(single(treeOfTerms(core.MaxTerms+1)), inX2))
	if !testing.Short() {
		wantFaults(t, "the most in X2", changed(single(treeOfTerms(core.MaxTermsX2)), inX2))
		wantFaults(t, "more than that", changed(single(treeOfTerms(core.MaxTermsX2+1)), inX2), core.StructuralLimit)
	}
}

// treeOfTerms returns a block of so many terms, which takes little memory since its arms are shared.
func treeOfTerms(terms int) core.Block {
	switch {
	case terms == 1:
		return done
	case terms%2 == 0:
		return before(treeOfTerms(terms-1), let(0, core.Unit, use(unit)))
	}
	// Only the root may bind a local, so both arms need an odd count.
	half := terms / 2
	if half%2 == 1 {
		arm := treeOfTerms(half)
		return branch(yes, arm, arm)
	}
	return branch(yes, done, treeOfTerms(terms-2))
}
