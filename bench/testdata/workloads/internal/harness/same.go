// Package harness compares a generated function with its original, for
// behaviour (Same) and for speed (Gain), and helps to make inputs for both.
package harness

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

const (
	seed      = 0x5eed
	sameCalls = 20000
	// maxShare is the largest share of the calls that may have one outcome.
	maxShare = 0.95
)

// Same calls original and generated once each on 20,000 argument lists, and
// fails unless they agree on whether they panic, on their results, and on what
// they leave in their arguments, each slice up to its capacity. They must also
// agree on a panic's value, unless the original's is a runtime.Error.
//
// Values are compared deeply, unexported fields included, except that:
//   - floats are compared by their bits, and all NaNs are equal;
//   - errors are compared by their text, by their type if it is exported, by
//     which of the sentinels they are, and by what they wrap;
//   - a time.Time is its instant, its zone and its location;
//   - a netip.Addr or netip.Prefix is its text;
//   - a bytes.Buffer or strings.Builder is its contents;
//   - a function is the pointer to its code.
//
// It also fails if the original has fewer than distinct different outcomes, or
// one that is nearly universal, because agreement would then show little.
//
// Each side gets arguments of its own: args is called twice with the same
// random numbers, and must return fresh values that depend on nothing else.
// Each must be assignable to its parameter; nil stands for the zero value.
func Same[F any](t *testing.T, distinct int, original, generated F, args func(*rand.Rand) []any, sentinels ...error) {
	t.Helper()
	if *goroutines > 0 {
		sameAtOnce(t, original, generated, args, sentinels)
		return
	}
	counts := map[string]int{}
	commonest, errs, panics, failures := 0, 0, 0, 0
	for i := range uint64(sameCalls) {
		want := observe(original, args(rand.New(rand.NewPCG(seed, i))), sentinels)
		got := observe(generated, args(rand.New(rand.NewPCG(seed, i))), sentinels)
		if got.args != want.args {
			t.Fatalf("call %d: the arguments cannot be made twice:\n%s\n%s", i, want.args, got.args)
		}
		if !agree(got, want) {
			t.Errorf("call %d with (%s)\n got: %s %s\nwant: %s %s", i, want.args, got.outcome, got.panic, want.outcome, want.panic)
			if failures++; failures == 5 {
				t.FailNow()
			}
		}
		counts[want.outcome]++
		commonest = max(commonest, counts[want.outcome])
		if want.failed {
			errs++
		}
		if want.panic != "" {
			panics++
		}
	}
	t.Logf("%d calls, %d outcomes, the commonest %d times, %d errors, %d panics", sameCalls, len(counts), commonest, errs, panics)
	if len(counts) < distinct || commonest > maxShare*sameCalls {
		t.Errorf("the results are not varied: want at least %d outcomes, none more than %v times", distinct, maxShare*sameCalls)
	}
}

// Args collects the arguments of one call.
func Args(args ...any) []any { return args }

type observation struct {
	args    string // before the call
	outcome string // the results or "panic", then each argument that changed
	failed  bool   // a result is an error
	panic   string // the panic's value
	fault   bool   // the panic's value is a runtime.Error
}

func agree(got, want observation) bool {
	return got.outcome == want.outcome && (want.fault || got.panic == want.panic)
}

func observe(f any, args []any, sentinels []error) observation {
	in := make([]reflect.Value, len(args))
	before := make([]string, len(args))
	for i, arg := range args {
		in[i] = reflect.New(reflect.TypeOf(f).In(i)).Elem()
		if arg != nil {
			if !reflect.TypeOf(arg).AssignableTo(in[i].Type()) {
				panic(fmt.Sprintf("harness: argument %d is a %T, not a %v", i, arg, in[i].Type()))
			}
			in[i].Set(reflect.ValueOf(arg))
		}
		before[i] = describe(in[i], true, sentinels)
	}
	o := observation{args: strings.Join(before, ", ")}

	var parts []string
	results, recovered := call(reflect.ValueOf(f), in)
	if recovered != nil {
		parts, o.panic = []string{"panic"}, describe(reflect.ValueOf(&recovered).Elem(), false, sentinels)
		_, o.fault = recovered.(runtime.Error)
	}
	for _, result := range results {
		parts = append(parts, describe(result, false, sentinels))
		if _, ok := result.Interface().(error); ok {
			o.failed = true
		}
	}
	for i := range in {
		if after := describe(in[i], true, sentinels); after != before[i] {
			parts = append(parts, fmt.Sprintf("argument %d becomes %s", i, after))
		}
	}
	o.outcome = strings.Join(parts, ", ")
	return o
}

func call(f reflect.Value, in []reflect.Value) (results []reflect.Value, recovered any) {
	defer func() { recovered = recover() }()
	return f.Call(in), nil
}
