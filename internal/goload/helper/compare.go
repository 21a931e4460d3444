package helper

import (
	"fmt"
	"hash/maphash"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Trial says which inputs to compare on.
type Trial struct {
	Hints Hints
	// Calls is how many inputs to make. Fewer are made if Time runs out.
	Calls int
	Time  time.Duration
	// Tame keeps the numbers small.
	Tame bool
	// StandAlone says that the generated function has errors of its own, so that only their text counts.
	StandAlone bool
}

// A comparison holds a generated function against its original.
type comparison struct {
	entry, generated reflect.Value
	// statics are the entry's static arguments, by position.
	statics   map[int]reflect.Value
	trial     Trial
	sentinels []error

	seed   maphash.Seed
	inputs []input
	// promising has the tapes that gave a result not seen before.
	promising [][]byte
}

// An input makes the same arguments afresh for each call, and has the hash of what the original did with them.
type input struct {
	arguments func() []reflect.Value
	outcome   uint64
}

func newComparison(entry reflect.Value, statics map[int]reflect.Value, generated reflect.Value, t Trial) *comparison {
	return &comparison{entry: entry, statics: statics, generated: generated, trial: t, seed: maphash.MakeSeed()}
}

// explore runs the original alone. Half of its inputs are new, and half are small
// changes to those that gave a result not seen before.
func (c *comparison) explore() (calls, outcomes int, err error) {
	seen := map[uint64]bool{}
	try := func(arguments func() []reflect.Value) (novel bool) {
		given := arguments()
		before := c.show(given, true)
		results, after := c.observe(c.original, given)
		outcome := maphash.String(c.seed, results+after)
		c.inputs = append(c.inputs, input{arguments, outcome})
		// Arguments count as a result only if the call has written to them.
		if after == before {
			outcome = maphash.String(c.seed, results)
		}
		novel = !seen[outcome]
		seen[outcome] = true
		return novel
	}
	rows, err := c.rows()
	if err != nil {
		return 0, 0, err
	}
	for _, row := range rows {
		try(row)
	}
	random, deadline := rand.New(rand.NewPCG(1, 2)), time.Now().Add(c.trial.Time)
	for i := 0; i < c.trial.Calls && (i == 0 || time.Now().Before(deadline)); i++ {
		var tape []byte
		if i%2 == 1 {
			tape = slices.Clone(c.promising[random.IntN(len(c.promising))])
			for n := 1 + random.IntN(4); n > 0 && len(tape) > 0; n-- {
				tape[random.IntN(len(tape))] = byte(random.Uint32())
			}
		}
		_, tape = c.arguments(tape, random)
		if try(c.fromTape(tape)) || len(c.promising) == 0 {
			c.promising = append(c.promising, tape)
		}
	}
	return len(c.inputs), len(seen), nil
}

// compare runs the generated function on all that explore tried.
func (c *comparison) compare() error {
	for _, input := range c.inputs {
		results, after := c.observe(c.callGenerated, input.arguments())
		if maphash.String(c.seed, results+after) == input.outcome {
			continue
		}
		if err := c.difference(input.arguments); err != nil {
			return err
		}
	}
	return c.consultOracles()
}

// difference describes how the functions differ on some arguments. It is nil if they
// agree, or if the original does not agree with itself, as when it reads a clock.
func (c *comparison) difference(arguments func() []reflect.Value) error {
	want, wantAfter := c.observe(c.original, arguments())
	got, gotAfter := c.observe(c.callGenerated, arguments())
	if got == want && gotAfter == wantAfter {
		return nil
	}
	for range 50 {
		again, againAfter := c.observe(c.original, arguments())
		if again != want || againAfter != wantAfter {
			return nil
		}
	}
	given := c.show(arguments(), true)
	if got != want {
		return fmt.Errorf("on (%.600s) the original gives %.300s, and the generated function %.300s", given, want, got)
	}
	return fmt.Errorf("on (%.600s) the original leaves its arguments as (%.600s), "+
		"and the generated function as (%.600s)",
		given, wantAfter, gotAfter)
}

// arguments makes the generated function's arguments from a tape, which random may extend.
func (c *comparison) arguments(tape []byte, random *rand.Rand) ([]reflect.Value, []byte) {
	maker := inputMaker{hints: &c.trial.Hints, tame: c.trial.Tame, tape: tape, more: random, room: 4096}
	arguments := make([]reflect.Value, c.generated.Type().NumIn())
	for i := range arguments {
		arguments[i] = reflect.New(c.generated.Type().In(i)).Elem()
		maker.fill(arguments[i], 0)
	}
	return arguments, maker.tape[:maker.used]
}

func (c *comparison) fromTape(tape []byte) func() []reflect.Value {
	return func() []reflect.Value {
		arguments, _ := c.arguments(tape, nil)
		return arguments
	}
}

func (c *comparison) original(dynamic []reflect.Value) []reflect.Value {
	return callWithSlice(c.entry, c.withStatics(dynamic))
}

func (c *comparison) withStatics(dynamic []reflect.Value) []reflect.Value {
	var all []reflect.Value
	for i := range c.entry.Type().NumIn() {
		argument, static := c.statics[i]
		if !static {
			argument, dynamic = dynamic[0], dynamic[1:]
		}
		all = append(all, argument)
	}
	return all
}

func (c *comparison) callGenerated(arguments []reflect.Value) []reflect.Value {
	return callWithSlice(c.generated, arguments)
}

// callWithSlice calls a function, with its variadic arguments as one slice.
func callWithSlice(function reflect.Value, arguments []reflect.Value) []reflect.Value {
	if function.Type().IsVariadic() {
		return function.CallSlice(arguments)
	}
	return function.Call(arguments)
}

// A caller calls the original or the generated function, given the dynamic arguments.
type caller func(dynamic []reflect.Value) []reflect.Value

// panicked is the results of a call that panics, whatever with.
const panicked = "a panic"

// observe makes a call, and describes its results and what it left in its arguments.
func (c *comparison) observe(call caller, arguments []reflect.Value) (results, after string) {
	defer func() {
		if recover() != nil {
			results = panicked
		}
		after = c.show(arguments, true)
	}()
	return "(" + c.show(call(arguments), false) + ")", ""
}

// show gives values the same text only if they count as equal. With spare, that includes
// what lies between a slice's length and its capacity.
func (c *comparison) show(values []reflect.Value, spare bool) string {
	var parts []string
	for _, value := range values {
		shower := shower{comparison: c, spare: spare, seen: map[uintptr]int{}}
		shower.value(value)
		parts = append(parts, string(shower.text))
	}
	return strings.Join(parts, ", ")
}

type shower struct {
	*comparison
	spare bool
	text  []byte
	// seen numbers the pointers that are shown, and depth counts open values, so that a cycle ends.
	seen  map[uintptr]int
	depth int
}

func (s *shower) write(text string) { s.text = append(s.text, text...) }

func (s *shower) value(v reflect.Value) {
	const deepest, longest = 100, 1 << 22
	s.depth++
	defer func() { s.depth-- }()
	switch {
	case s.depth > deepest || len(s.text) > longest:
		s.write("...")
	case v.CanInt():
		s.text = strconv.AppendInt(s.text, v.Int(), 10)
	case v.CanUint():
		s.text = strconv.AppendUint(s.text, v.Uint(), 10)
	case v.CanFloat():
		// This is exact and keeps the sign of zero, and all NaNs look alike.
		s.text = strconv.AppendFloat(s.text, v.Float(), 'g', -1, 64)
	case v.CanComplex():
		s.write(strconv.FormatComplex(v.Complex(), 'g', -1, 128))
	case v.Kind() == reflect.Bool:
		s.text = strconv.AppendBool(s.text, v.Bool())
	case v.Kind() == reflect.String:
		s.text = strconv.AppendQuote(s.text, v.String())
	case v.Kind() == reflect.Struct:
		s.list(v.NumField(), v.Field)
	case v.Kind() == reflect.Array:
		s.list(v.Len(), v.Index)
	case v.IsNil():
		s.write("nil")
	default:
		s.reference(v)
	}
}

func (s *shower) reference(v reflect.Value) {
	switch v.Kind() {
	case reflect.Slice:
		s.list(v.Len(), v.Index)
		if s.spare && v.Cap() > v.Len() {
			s.write(" and spare ")
			s.list(v.Cap()-v.Len(), v.Slice(v.Len(), v.Cap()).Index)
		}
	case reflect.Map:
		var entries []string
		for entry := v.MapRange(); entry.Next(); {
			inner := shower{comparison: s.comparison, spare: s.spare, seen: map[uintptr]int{}, depth: s.depth + 10}
			inner.value(entry.Key())
			inner.write(": ")
			inner.value(entry.Value())
			entries = append(entries, string(inner.text))
		}
		slices.Sort(entries)
		s.write("map{" + strings.Join(entries, ", ") + "}")
	case reflect.Pointer:
		if number, ok := s.seen[v.Pointer()]; ok {
			s.write("pointer " + strconv.Itoa(number))
			return
		}
		s.seen[v.Pointer()] = len(s.seen)
		s.write("&")
		s.value(v.Elem())
	case reflect.Interface:
		s.dynamic(v)
	default:
		s.write(v.Kind().String())
	}
}

// dynamic shows an interface. An error counts by its text, and by which sentinel it is.
func (s *shower) dynamic(v reflect.Value) {
	holdsNil := v.Elem().Kind() == reflect.Pointer && v.Elem().IsNil()
	if v.CanInterface() && !holdsNil {
		if err, ok := v.Interface().(error); ok {
			s.write("error " + strconv.Quote(err.Error()))
			if v.Elem().Comparable() && !s.trial.StandAlone && slices.Contains(s.sentinels, err) {
				s.write(" (sentinel " + strconv.Itoa(slices.Index(s.sentinels, err)) + ")")
			}
			return
		}
	}
	s.write(v.Elem().Type().String() + " ")
	s.value(v.Elem())
}

func (s *shower) list(n int, element func(int) reflect.Value) {
	s.write("{")
	for i := range n {
		if i > 0 {
			s.write(", ")
		}
		s.value(element(i))
	}
	s.write("}")
}
