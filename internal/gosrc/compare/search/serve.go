package search

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/values"
)

// A Subject is what the host tells of one specialization in Go source, since reflection cannot find it.
type Subject struct {
	// Types has a nil pointer to each type that an interface may hold, by name.
	Types Named
	// Sentinels are the errors that count by identity.
	Sentinels Errors
	// Variables points to each package-level variable that either function may write.
	Variables Named
	// Zeroed points to those that the first round takes to be zero, so that it can read them and learn nothing.
	Zeroed Named
	// ReadErrors points to the exported errors that the generated function reads at run time.
	ReadErrors Named
	// Samples is the user's function of that name, or nil.
	Samples any
	// Loops returns a loop for each side, which calls it directly on a range of the rows.
	Loops func(statics Row, generated any, rows []Row) [2]Loop
}

// These let a Subject be written with no other import.
type (
	// Named are values by name.
	Named = map[string]any
	// Errors are errors by name.
	Errors = map[string]error
	// A Row is the arguments of one call.
	Row = []reflect.Value
	// A Loop calls a function on some rows.
	Loop = func(from, to int)
)

// A pair is the two functions of one key.
type pair struct {
	Subject
	request          Request
	entry, generated reflect.Value
	// statics are the entry's static arguments, by position.
	statics  map[int]reflect.Value
	shapes   *shapes
	scene    *values.Scene
	progress func(Progress)
}

// Answer is a helper.Comparer. It answers a [Request] with a [Report], and meanwhile sends each [Progress].
func (s Subject) Answer(
	entry, generated reflect.Value, statics map[int]reflect.Value, request []byte, progress func(any),
) (any, error) {
	p := &pair{
		Subject: s, entry: entry, generated: generated, statics: statics,
		progress: func(news Progress) { progress(news) },
	}
	if err := json.Unmarshal(request, &p.request); err != nil {
		return nil, err
	}
	p.scene = &values.Scene{Types: map[string]reflect.Type{}, Sentinels: s.Sentinels}
	p.scene.Show = p.scene.Describe
	if p.request.StandAlone {
		p.scene.TextOnly, p.scene.Sentinels = true, nil
	}
	for name, pointer := range s.Types {
		p.scene.Types[name] = reflect.TypeOf(pointer).Elem()
	}
	p.shapes = newShapes(generated.Type(), p.scene.Types, p.request.Standard)
	if p.request.Time > 0 {
		return p.time(), nil
	}
	return p.compare(), nil
}

// staticValues returns the static values in the order of their parameters.
func (p *pair) staticValues() (statics []reflect.Value) {
	for _, position := range slices.Sorted(maps.Keys(p.statics)) {
		statics = append(statics, p.statics[position])
	}
	return statics
}

// call calls one side with the dynamic arguments.
func (p *pair) call(side Side, dynamic []reflect.Value) (results []reflect.Value, panicked any) {
	if side == Generated {
		return values.Call(p.generated, dynamic)
	}
	all := make([]reflect.Value, p.entry.Type().NumIn())
	for i := range all {
		argument, static := p.statics[i]
		if !static {
			argument, dynamic = dynamic[0], dynamic[1:]
		}
		all[i] = argument
	}
	return values.Call(p.entry, all)
}

// compare makes both rounds of the search.
func (p *pair) compare() (report Report) {
	samples, mistake := p.samples()
	supplied, misfit := p.suppliedInputs()
	if mistake+misfit != "" {
		return Report{Mistake: cmp.Or(mistake, misfit)}
	}
	j := newJudge(p, &report)
	putBack := setAside(p.Zeroed)
	alone := newSearch(j, j.callAlone)
	alone.run()
	kept := alone.worthKeeping(p.request.Keep)
	putBack()
	clear(j.hanging)

	both := newSearch(j, j.callBoth)
	for _, static := range p.staticValues() {
		both.words.learnFrom(static)
	}
	for _, variable := range j.state.variables {
		both.words.learnFrom(variable.value)
	}
	staticTexts := both.words.texts.all
	both.words.addAll(alone.words)
	for _, input := range j.unsettled {
		both.try(input)
	}
	for _, input := range kept {
		if both.try(input).finished {
			report.Kept = append(report.Kept, p.shapes.format(input))
		}
	}
	j.deadline = time.Now().Add(p.request.Patience)
	both.trySamples(samples)
	for _, input := range slices.Concat(supplied, alone.inputs()) {
		both.try(input)
	}
	both.inherit(alone)
	both.tryTexts(staticTexts)
	both.run()
	both.sweep()
	j.audit()
	j.compareWithNilErrors(both)
	j.finish()
	if report.Difference == "" {
		report.Difference = p.consultOracles()
	}
	return report
}
