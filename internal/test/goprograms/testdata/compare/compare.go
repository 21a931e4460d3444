//go:build go1.26

// Package compare holds generated functions against their originals. It shares no code with the
// comparison that `nauxflow generate` makes.
package compare

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
)

// Entered counts the calls of the originals, which the test has made to do so.
var Entered int

// A Pair is a function and what was generated from it.
type Pair struct {
	Name                string
	Original, Generated any
	// Static is the original's first argument, as JSON or as its constructor, or nil.
	Static any
	// Words are likely to matter in a string.
	Words []string
	// Reset may be nil. It sets a package-level variable that the functions write, and returns its address.
	Reset func() any
}

// A Verdict is how a pair fared.
type Verdict struct {
	Calls, Panics int
	// Fallbacks counts the calls that reached the original.
	Fallbacks  int
	Difference string
}

// Run prints the verdicts as JSON, by the names of the pairs.
func Run(calls int, pairs ...Pair) {
	// Memory is told apart by its address, so none may be used again while a pair is compared.
	debug.SetGCPercent(-1)
	verdicts := map[string]Verdict{}
	for _, pair := range pairs {
		runtime.GC()
		verdicts[pair.Name] = pair.compare(calls)
	}
	must(json.NewEncoder(os.Stdout).Encode(verdicts))
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func (p Pair) staticArguments() []reflect.Value {
	switch static := p.Static.(type) {
	case nil:
		return nil
	case string:
		decoded := reflect.New(reflect.TypeOf(p.Original).In(0))
		must(json.Unmarshal([]byte(static), decoded.Interface()))
		return []reflect.Value{decoded.Elem()}
	}
	return reflect.ValueOf(p.Static).Call(nil)[:1]
}

func (p Pair) compare(calls int) (verdict Verdict) {
	static := p.staticArguments()
	for seed := range uint64(calls) {
		overlap := seed%4 == 3
		want := p.call(p.Original, static, seed, overlap)
		again := p.call(p.Original, static, seed, overlap)
		before := Entered
		got := p.call(p.Generated, nil, seed, overlap)
		verdict.Calls++
		if want.panicked {
			verdict.Panics++
		}
		if Entered > before {
			verdict.Fallbacks++
		}
		if got.text != want.text {
			verdict.Difference = fmt.Sprintf("given %s\nwant %s\n got %s", want.given, want.text, got.text)
			return verdict
		}
		// What two calls of the original both give is static, and all other memory is new in each call.
		gotAgain := p.call(p.Generated, nil, seed, overlap)
		for i, r := range want.regions {
			isStatic := r == again.regions[i]
			isCopied := isStatic && static == nil && r != got.regions[i]
			if isCopied || isStatic != (got.regions[i] == gotAgain.regions[i]) {
				verdict.Difference = fmt.Sprintf("given %s\nother memory is shared in %s", want.given, got.text)
				return verdict
			}
		}
	}
	return verdict
}

// An outcome is all that the caller can see of a call.
type outcome struct {
	given, text string
	panicked    bool
	regions     []region
}

func (p Pair) call(function any, static []reflect.Value, seed uint64, overlap bool) outcome {
	m := &maker{Rand: rand.New(rand.NewPCG(seed, 1)), words: p.Words, overlap: overlap}
	signature := reflect.TypeOf(p.Generated)
	var args []reflect.Value
	for i := range signature.NumIn() {
		args = append(args, m.value(signature.In(i), 0))
	}
	var variables []reflect.Value
	if p.Reset != nil {
		variables = append(variables, reflect.ValueOf(p.Reset()))
	}
	describe := func(values []reflect.Value) *describer {
		d := describer{showsBits: strings.HasPrefix(p.Name, "tryBits")}
		for _, v := range slices.Concat(m.arrays, args, variables) {
			d.describe(v)
		}
		d.WriteString("-> ")
		for _, v := range values {
			d.describe(v)
		}
		return &d
	}
	given := describe(nil).String()
	results, cause := attempt(reflect.ValueOf(function), slices.Concat(static, args))
	after := describe(results)
	panicked := cause != nil
	if panicked {
		after.describePanic(cause, strings.HasPrefix(p.Name, "tryPanics"))
	}
	// A function that is returned must share what it has captured with the other results.
	for _, result := range results {
		if function, ok := result.Interface().(func(int) int); ok && function != nil {
			answer, cause := attempt(result, []reflect.Value{reflect.ValueOf(1)})
			fmt.Fprintf(after, "then %v, %s", cause != nil, describe(append(answer, results...)))
		}
	}
	// A string must not change when the memory that it was made from does.
	for _, array := range m.arrays {
		array.Clear()
	}
	for _, result := range results {
		if result.Kind() == reflect.String {
			after.describe(result)
		}
	}
	return outcome{given, after.String(), panicked, after.regions}
}

func attempt(function reflect.Value, args []reflect.Value) (results []reflect.Value, cause any) {
	defer func() { cause = recover() }()
	if function.Type().IsVariadic() {
		return function.CallSlice(args), nil
	}
	return function.Call(args), nil
}
