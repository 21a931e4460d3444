package search

import (
	"fmt"
	"hash/maphash"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/trace"
)

// A judge makes the calls of a search, and decides whether the two sides agree.
type judge struct {
	*pair
	report *Report
	state  *state
	// steps is how many a call of each side may make, and longest the most that a finished one has made.
	steps, longest [2]int
	// hanging has the hashes of the inputs that were skipped for making too many.
	hanging map[uint64]bool
	// unsettled are inputs on which the generated function did not finish, when it was called alone.
	unsettled []*node
	// unaudited were compared since the last audit of the variables.
	unaudited []*node
	// previous is the last input that was compared, and writer the last that changed a variable.
	previous, writer *node
	// inSeries says that the call under way is not the first of an observation.
	inSeries bool

	// taken has the arms of compared inputs, and survived those of all calls that came back.
	taken, survived []bool
	compared        map[uint64]bool
	results         map[uint64]bool
	seed            maphash.Seed

	deadline, lastProgress time.Time
}

const (
	// usualSteps bounds a call at first. A call that passes it while the other side finishes gets mostSteps.
	usualSteps, mostSteps = 500_000, 100_000_000
	// callCost is the work of a call, besides its steps, and nodeCost that of each node of its input.
	callCost, nodeCost = 60, 6
)

func newJudge(p *pair, report *Report) *judge {
	trace.Prepare(p.request.Sites)
	slots := p.request.Sites * trace.SlotsPerSite
	return &judge{
		pair: p, report: report, state: saveState(p.Variables), steps: [2]int{usualSteps, usualSteps},
		taken: make([]bool, slots), survived: make([]bool, slots),
		hanging:  map[uint64]bool{},
		compared: map[uint64]bool{}, results: map[uint64]bool{}, seed: maphash.MakeSeed(),
		// What is kept must not depend on the load, so the first round is given far longer than it can need.
		deadline: time.Now().Add(10 * p.request.Patience),
	}
}

func (j *judge) isOver() bool { return j.report.Difference != "" || j.report.Untried != "" }

// A run is one traced call.
type run struct {
	trace.Call
	arguments, results []reflect.Value
	panicked           any
}

func (j *judge) run(side Side, input *node, call trace.Call) *run {
	r := &run{Call: call, arguments: j.scene.Arguments(j.generated.Type(), input)}
	j.announce(side, input, &r.Call)
	trace.Start(&r.Call)
	r.results, r.panicked = j.call(side, r.arguments)
	trace.Stop()
	if r.Ending == trace.NotEnded {
		j.longest[side] = max(j.longest[side], r.Steps)
	}
	if j.request.Careful && r.Ending != trace.Trapped {
		for _, touch := range trace.Recorded().Touches {
			j.survived[touch.Slot] = true
		}
	}
	return r
}

// announce shows the host that the program is alive. After a death it does so for each call, and each new arm.
func (j *judge) announce(side Side, input *node, call *trace.Call) {
	if now := time.Now(); now.Sub(j.lastProgress) > 100*time.Millisecond {
		j.lastProgress = now
		j.progress(Progress{})
		if now.After(j.deadline) {
			j.report.Untried = "the calls were too slow for the time limit"
		}
	}
	if !j.request.Careful {
		return
	}
	news := Progress{Calling: true, Side: side, Input: hashOf(input), NumberBits: j.shapes.treeOf(input).numberBits()}
	news.Alone, news.InSeries = call.Confined, j.inSeries
	j.progress(news)
	call.OnArm = func(arm trace.Slot) bool {
		if !j.survived[arm] {
			news.NewArm = arm
			j.progress(news)
		}
		return !slices.Contains(j.request.Traps, arm)
	}
}

// summary returns what a search needs to know of a run.
func (r *run) summary(input *node) result {
	made := result{
		finished: r.Ending == trace.NotEnded || r.Ending == trace.LeftFile, fellBack: r.FellBack,
		cost: callCost + r.Steps + nodeCost*sizeOf(input),
	}
	made.class = r.class()
	if fault, ok := r.panicked.(runtime.Error); ok && strings.Contains(fault.Error(), "out of range") {
		for _, digits := range strings.FieldsFunc(fault.Error(), func(c rune) bool { return c < '0' || c > '9' }) {
			number, _ := strconv.ParseUint(digits, 10, 64)
			made.outOfRange = append(made.outOfRange, number)
		}
	}
	return made
}

// These are classes of result of their own. A NaN or an infinity hides most of what was computed on the way to it.
const notFiniteClass, panicClass = 6, 7

// class sorts a run by which of its results are zero.
func (r *run) class() (class uint8) {
	if r.panicked != nil {
		return panicClass
	}
	for _, value := range r.results {
		if value.CanFloat() && !isOrdinary(value.Float()) {
			return notFiniteClass
		}
		class *= 2
		if !value.IsZero() {
			class++
		}
		class %= notFiniteClass
	}
	return class
}

// isHopeless reports whether an input has already hung, or has integers such as have killed the program.
func (j *judge) isHopeless(input *node) bool {
	if len(j.hanging) > 0 && j.hanging[hashOf(input)] {
		return true
	}
	return j.request.NumberBits > 0 && j.shapes.treeOf(input).numberBits() > j.request.NumberBits
}

// callAlone calls the generated function, as far as it keeps to its own file.
func (j *judge) callAlone(input *node) result {
	const mostUnsettled = 16
	made := result{cost: callCost}
	death, dies := j.deathOn(input)
	dies = dies && death.Alone
	if !dies && j.isHopeless(input) {
		return made
	}
	if !dies {
		trace.Reset()
		j.zeroVariables()
		made = j.run(Generated, input, trace.Call{Steps: j.steps[Generated], Confined: true}).summary(input)
	}
	if !made.finished && !dies {
		j.noteHang(input)
	}
	if !made.finished && (dies || len(j.unsettled) < mostUnsettled) {
		j.unsettled = append(j.unsettled, input)
	}
	return made
}

// noteHang makes the next hang cheaper, by allowing calls not many more steps than they have needed.
func (j *judge) noteHang(input *node) {
	const fewestSteps = 5000
	j.hanging[hashOf(input)] = true
	for side, longest := range j.longest {
		if longest > 0 {
			j.steps[side] = min(j.steps[side], max(fewestSteps, 4*longest))
		}
	}
}

func (j *judge) deathOn(input *node) (Death, bool) {
	if len(j.request.Deaths) == 0 {
		return Death{}, false
	}
	death, dies := j.request.Deaths[hashOf(input)]
	return death, dies
}

// An observation is what one side did on some inputs in turn.
type observation struct {
	result
	ending trace.Ending
	steps  int
	// parts has three for each call, as values.Scene.Outcome gives them, and then one for each variable.
	parts []string
}

const partsPerCall = 3

// observe starts from the first state of the variables, and ends there.
func (j *judge) observe(side Side, steps int, inputs ...*node) (o observation) {
	cost := j.state.cost
	for i, input := range inputs {
		j.inSeries = i > 0
		r := j.run(side, input, trace.Call{Steps: steps})
		j.inSeries = false
		o.result, o.ending, o.steps = r.summary(input), r.Ending, r.Steps
		cost += o.cost
		if !o.finished {
			break
		}
		o.parts = append(o.parts, j.scene.Outcome(r.arguments, r.results, r.panicked)...)
	}
	o.parts = append(o.parts, j.state.restore(j.scene)...)
	for _, part := range o.parts {
		cost += len(part) / 4
	}
	o.cost = cost
	return o
}

// callBoth compares the two sides on an input, and leaves the record of both calls.
func (j *judge) callBoth(input *node) result {
	if death, dies := j.deathOn(input); dies {
		return j.settleDeath(input, death)
	}
	if j.isHopeless(input) {
		return result{cost: callCost}
	}
	const auditEvery = 1024
	if len(j.unaudited) >= auditEvery {
		j.audit()
	}
	j.unaudited = append(j.unaudited, input)

	trace.Reset()
	want := j.observe(Original, j.steps[Original], input)
	if want.ending == trace.Trapped {
		j.report.Skipped++
		return want.result
	}
	originalEvents := len(trace.Recorded().Events)
	got := j.observe(Generated, j.steps[Generated], input)
	made := got.result
	made.originalEvents = originalEvents
	made.cost += want.cost
	if !want.finished || !got.finished {
		return j.settleHang(input, [2]observation{want, got})
	}
	isFirst := j.count(input, want, &made)
	wrote := slices.ContainsFunc(want.parts[partsPerCall:], func(left string) bool { return left != "" })
	if isFirst && (wrote || !slices.Equal(want.parts, got.parts)) {
		made.cost += j.lookCloser(input, want, got)
		// The search wants this input's own record.
		trace.Reset()
		j.observe(Original, j.steps[Original], input)
		j.observe(Generated, j.steps[Generated], input)
	}
	j.previous = input
	return made
}

// count adds a compared input to the report. It reports whether that is new, or has given values that no hash sees.
func (j *judge) count(input *node, want observation, made *result) bool {
	for _, touch := range trace.Recorded().Touches {
		j.taken[touch.Slot] = true
	}
	// A few results of each function are worth going on from. Most have no end of them.
	const fewResults = 256
	outcome := maphash.String(j.seed, want.parts[0]+want.parts[2]+strings.Join(want.parts[partsPerCall:], ""))
	if j.generated.Type().NumOut() == 0 || strings.Trim(want.parts[0], "()") == "nil" {
		// What such a function gives is in its arguments.
		outcome += j.written(input, want.parts[1])
	}
	made.isNew = !j.results[outcome] && len(j.results) < fewResults
	j.results[outcome] = true

	identity := mix(hashOf(input), maphash.String(j.seed, want.parts[1]))
	if j.compared[identity] {
		return j.report.Varied == 0
	}
	j.compared[identity] = true
	j.report.Inputs++
	if j.Samples == nil {
		j.report.countCall(made.fellBack)
	}
	return true
}

// written returns a hash of what a call left in its arguments, or 0 if it left them as they were.
func (j *judge) written(input *node, left string) uint64 {
	if j.scene.Outcome(j.scene.Arguments(j.generated.Type(), input), nil, nil)[1] == left {
		return 0
	}
	return maphash.String(j.seed, left)
}

func (r *Report) countCall(fellBack bool) {
	r.Calls++
	if fellBack {
		r.Fallbacks++
	}
}

// lookCloser judges an input that gave unlike observations, or that wrote to a variable. It returns the work.
func (j *judge) lookCloser(input *node, want, got observation) (cost int) {
	if !slices.Equal(want.parts, got.parts) {
		if j.audit() {
			return 0
		}
		return j.confirm([]*node{input}, want, got)
	}
	if j.request.NoSeries {
		return 0
	}
	// A later call may depend on what this one leaves, as when it fills a cache.
	inputs := []*node{input, input}
	if j.writer != nil {
		inputs = append(inputs, j.writer, input)
	}
	j.writer = input
	want, got = j.observe(Original, j.steps[Original], inputs...), j.observe(Generated, j.steps[Generated], inputs...)
	if want.finished && got.finished && !slices.Equal(want.parts, got.parts) {
		cost = j.confirm(inputs, want, got)
	}
	return cost + want.cost + got.cost
}

// audit looks at the large variables. If one has changed, it compares the latest inputs again, and reports that.
func (j *judge) audit() bool {
	inputs := j.unaudited
	j.unaudited = nil
	if !j.state.audit() {
		return false
	}
	for _, input := range inputs {
		if !j.isOver() {
			j.callBoth(input)
		}
	}
	return true
}

// finish completes the report.
func (j *judge) finish() {
	j.report.Distinct = len(j.results)
	for slot, taken := range j.taken {
		if taken && trace.Slot(slot).IsArm() {
			j.report.Arms = append(j.report.Arms, trace.Slot(slot))
		}
	}
}

// show describes inputs for a message.
func (j *judge) show(inputs ...*node) string {
	var shown []string
	for _, input := range inputs {
		arguments := j.scene.Arguments(j.generated.Type(), input)
		shown = append(shown, fmt.Sprintf("(%.600s)", j.scene.Outcome(arguments, nil, nil)[1]))
	}
	return strings.Join(shown, " and then ")
}
