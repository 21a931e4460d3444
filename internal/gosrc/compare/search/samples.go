package search

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"time"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/values"
)

// A sampler is a static value that knows inputs worth comparing on. Each is a list
// of arguments for the generated function.
type sampler interface{ NauxflowInputs() [][]any }

// An oracle is a static value that has its own way to get the results. It is given
// the generated function, and fails if that is wrong.
type oracle interface{ NauxflowCheck(generated any) error }

// enough is the panic that ends a function which would give samples for ever.
type enough struct{}

// MostSamples is how many calls of a samples function are taken.
const MostSamples = 200_000

// lastSampled is what a samples function last gave, which serves for all the keys of a job.
var lastSampled struct {
	function  uintptr
	generated reflect.Type
	inputs    []*node
	named     map[string]reflect.Type
}

// samples returns the calls that the user's function makes, or a mistake of that function.
func (p *pair) samples() (inputs []*node, mistake string) {
	if p.Samples == nil {
		return nil, ""
	}
	last, function := &lastSampled, reflect.ValueOf(p.Samples).Pointer()
	if last.function != function || last.generated != p.generated.Type() {
		inputs, mistake = p.takeSamples()
		if mistake != "" {
			return nil, mistake
		}
		last.function, last.generated, last.inputs, last.named = function, p.generated.Type(), inputs, p.shapes.named
	}
	maps.Copy(p.shapes.named, last.named)
	return last.inputs, ""
}

func (p *pair) takeSamples() (inputs []*node, mistake string) {
	const mostNodes = 2_000_000
	p.progress(Progress{Task: "the samples function"})
	defer p.progress(Progress{})
	function, nodes := reflect.ValueOf(p.Samples), 0
	wanted := samplesType(p.generated.Type())
	if t := function.Type(); t.NumIn() != 1 || t.NumOut() > 0 || !wanted.AssignableTo(t.In(0)) {
		return nil, fmt.Sprintf("the samples function is a %v, and must be a func(call %v)", t, wanted)
	}
	call := reflect.MakeFunc(function.Type().In(0), func(arguments []reflect.Value) []reflect.Value {
		if len(inputs) == MostSamples || nodes > mostNodes {
			panic(enough{})
		}
		input := p.shapes.capture(arguments)
		inputs, nodes = append(inputs, input), nodes+sizeOf(input)
		return nil
	})
	switch _, panicked := values.Call(function, []reflect.Value{call}); {
	case panicked != nil && panicked != enough{}:
		return nil, fmt.Sprintf("the samples function panicked: %.500v", panicked)
	case len(inputs) == 0:
		return nil, "the samples function makes no call"
	}
	return inputs, ""
}

// samplesType returns a function's type without its results.
func samplesType(function reflect.Type) reflect.Type {
	var parameters []reflect.Type
	for i := range function.NumIn() {
		parameters = append(parameters, function.In(i))
	}
	return reflect.FuncOf(parameters, nil, function.IsVariadic())
}

// trySamples compares on as many samples as the request says, and on more while every one has fallen back.
func (s *search) trySamples(samples []*node) {
	report, request := s.judge.report, s.judge.request
	start := s.work
	for i, chosen := range rand.New(rand.NewPCG(5, 6)).Perm(len(samples)) {
		isEnough := i >= request.Samples || i >= 100 && s.work-start > request.Work
		if isEnough && report.Fallbacks < report.Calls {
			return
		}
		if made := s.try(samples[chosen]); made.finished {
			report.countCall(made.fellBack)
		}
	}
}

// suppliedInputs returns the inputs that the static values supply, or their mistake.
func (p *pair) suppliedInputs() (inputs []*node, mistake string) {
	function := p.generated.Type()
	for _, static := range p.staticValues() {
		sampler, ok := static.Interface().(sampler)
		if !ok {
			continue
		}
		p.progress(Progress{Task: "NauxflowInputs"})
		for i, row := range sampler.NauxflowInputs() {
			arguments, fits := argumentsOf(row, function)
			if !fits {
				return nil, fmt.Sprintf("input %d of NauxflowInputs does not fit a %v", i, function)
			}
			inputs = append(inputs, p.shapes.capture(arguments))
		}
		p.progress(Progress{})
	}
	return inputs, ""
}

func argumentsOf(row []any, function reflect.Type) (arguments []reflect.Value, fits bool) {
	if len(row) != function.NumIn() {
		return nil, false
	}
	for i, given := range row {
		argument := reflect.New(function.In(i)).Elem()
		if given != nil && !reflect.TypeOf(given).AssignableTo(argument.Type()) {
			return nil, false
		}
		if given != nil {
			argument.Set(reflect.ValueOf(given))
		}
		arguments = append(arguments, argument)
	}
	return arguments, true
}

// consultOracles lets the static values check the generated function, and returns any complaint.
func (p *pair) consultOracles() string {
	for _, static := range p.staticValues() {
		if oracle, ok := static.Interface().(oracle); ok {
			p.progress(Progress{Task: OracleTask})
			if err := oracle.NauxflowCheck(p.generated.Interface()); err != nil {
				return "NauxflowCheck failed: " + err.Error()
			}
		}
	}
	return ""
}

// capture returns an input that builds copies of some arguments. What cannot be copied is shared by all its calls.
func (s *shapes) capture(arguments []reflect.Value) *node {
	c, input := capturer{shapes: s, open: map[uintptr]bool{}}, &node{}
	for i, argument := range arguments {
		input.Parts = append(input.Parts, c.node(s.arguments.fields[i], argument))
	}
	return input
}

type capturer struct {
	*shapes
	// open has the pointers and maps that are being captured, so that a cycle ends. depth ends one of slices.
	open  map[uintptr]bool
	depth int
}

func given(v reflect.Value) node {
	held := copyOf(v)
	return node{Given: &held}
}

func (c *capturer) node(of *shape, v reflect.Value) (n node) {
	const deepest = 1000
	c.depth++
	defer func() { c.depth-- }()
	switch {
	case of.form == formless || of.kind == reflect.Func || of.kind == reflect.Chan || c.depth > deepest:
		return given(v)
	case of.form == boolForm && v.Bool():
		return node{Bits: 1}
	case v.CanInt():
		return node{Bits: uint64(v.Int())}
	case v.CanUint():
		return node{Bits: v.Uint()}
	case v.CanFloat():
		return node{Bits: math.Float64bits(v.Float())}
	case v.CanComplex():
		return given(v)
	}
	switch of.kind {
	case reflect.String:
		n.Text = v.String()
	case reflect.Struct:
		return c.structure(of, addressable(v))
	case reflect.Array:
		return c.elements(of, addressable(v))
	case reflect.Slice, reflect.Pointer, reflect.Map, reflect.Interface:
		if v.IsNil() {
			return node{Nil: true}
		}
		return c.reference(of, v)
	}
	return n
}

func (c *capturer) structure(of *shape, v reflect.Value) (n node) {
	switch hidden := v.Addr().Interface().(type) {
	case *time.Time:
		return given(v)
	case *bytes.Buffer:
		return node{Text: hidden.String()}
	case *strings.Builder:
		return node{Text: hidden.String()}
	}
	if of.form == textForm {
		return given(v)
	}
	for i, field := range of.fields {
		n.Parts = append(n.Parts, c.node(field, fieldOf(v, i)))
	}
	return n
}

func (c *capturer) elements(of *shape, v reflect.Value) (n node) {
	if of.form == textForm {
		return node{Text: string(v.Bytes())}
	}
	n.Parts = make([]node, v.Len())
	for i := range n.Parts {
		n.Parts[i] = c.node(of.element, v.Index(i))
	}
	return n
}

func (c *capturer) reference(of *shape, v reflect.Value) (n node) {
	switch of.kind {
	case reflect.Slice:
		n = c.elements(of, v)
		n.Bits = uint64(min(v.Cap()-v.Len(), longest-1))
		return n
	case reflect.Interface:
		// An error may count by its identity.
		if _, isError := v.Interface().(error); isError {
			return given(v)
		}
		held := v.Elem().Type()
		return node{Parts: []node{{Text: c.nameOf(held)}, c.node(c.of(held), v.Elem())}}
	}
	if c.open[v.Pointer()] {
		return given(v)
	}
	c.open[v.Pointer()] = true
	defer delete(c.open, v.Pointer())
	if of.kind == reflect.Pointer {
		return node{Parts: []node{c.node(of.element, v.Elem())}}
	}
	for _, key := range sortedKeys(v) {
		if element, pair := v.MapIndex(key), of.element.fields; element.IsValid() {
			n.Parts = append(n.Parts, node{Parts: []node{c.node(pair[0], key), c.node(pair[1], element)}})
		}
	}
	return n
}

// nameOf gives a name to a type that a sample holds in an interface. No node that is invented will have it.
func (s *shapes) nameOf(t reflect.Type) string {
	for name := "sampled " + t.String(); ; name += "'" {
		if s.named[name] == nil {
			s.named[name] = t
		}
		if s.named[name] == t {
			return name
		}
	}
}
