package goload

import (
	"go/constant"
	"go/types"
	"math"

	"github.com/nauxflow/nauxflow/internal/goinput"
	"github.com/nauxflow/nauxflow/internal/goload/helper"
)

// mostHints bounds each kind of hint, and longestHint a text.
const (
	mostHints   = 2000
	longestHint = 512
)

// A hintSet gathers the distinct values of each kind, up to a limit.
type hintSet struct {
	helper.Hints
	most     int
	texts    map[string]bool
	integers map[int64]bool
	floats   map[uint64]bool
}

// hints returns strings and numbers from an instance's static values and from the code that it reaches.
func (p *Package) hints(job *Job, instance, most int) (helper.Hints, error) {
	set := &hintSet{most: most, texts: map[string]bool{}, integers: map[int64]bool{}, floats: map[uint64]bool{}}
	snapshot := &job.Instances[instance].Snapshot
	heap, err := p.Program.Open(snapshot)
	if err != nil {
		return helper.Hints{}, err
	}
	for _, reference := range snapshot.References {
		set.text(reference.Text)
		set.integer(reference.Len)
	}
	for number, object := range snapshot.Objects {
		first := heap.At(goinput.Address{Object: number}, heap.Type(object.Type))
		if types.Identical(first.Type, types.Typ[types.Byte]) {
			set.text(string(object.Data[:min(len(object.Data), longestHint)]))
		}
		for i := range sample(object.Len) {
			set.numbersIn(first.Next(i))
		}
	}
	for _, value := range job.reach.constants {
		set.constant(value)
	}
	return set.Hints, nil
}

// sample yields indexes that are spread evenly below n: all of them, if there are few.
func sample(n int64) func(yield func(int64) bool) {
	const most = 256
	return func(yield func(int64) bool) {
		for i := int64(0); i < n; i += 1 + n/most {
			if !yield(i) {
				return
			}
		}
	}
}

func (set *hintSet) numbersIn(value goinput.Value) {
	switch t := value.Type.Underlying().(type) {
	case *types.Struct:
		for i := range t.NumFields() {
			set.numbersIn(value.Field(i))
		}
	case *types.Array:
		for i := range sample(t.Len()) {
			set.numbersIn(value.Index(i))
		}
	case *types.Basic:
		if t.Info()&types.IsInteger != 0 {
			set.integer(value.Int())
			if value.Int() != 0 && len(set.Sequence) < set.most {
				set.Sequence = append(set.Sequence, value.Int())
			}
		}
		if t.Info()&types.IsFloat != 0 {
			set.float(value.Float())
		}
	}
}

func (set *hintSet) constant(value constant.Value) {
	switch value.Kind() {
	case constant.String:
		set.text(constant.StringVal(value))
	case constant.Int:
		integer, _ := constant.Int64Val(value)
		set.integer(integer)
	case constant.Float:
		float, _ := constant.Float64Val(value)
		set.float(float)
	}
}

func (set *hintSet) text(text string) {
	if text != "" && len(text) <= longestHint && len(set.Texts) < set.most && !set.texts[text] {
		set.texts[text] = true
		set.Texts = append(set.Texts, []byte(text))
	}
}

func (set *hintSet) integer(integer int64) {
	if len(set.Integers) < set.most && !set.integers[integer] {
		set.integers[integer] = true
		set.Integers = append(set.Integers, integer)
	}
}

func (set *hintSet) float(float float64) {
	bits := math.Float64bits(float)
	if len(set.Floats) < set.most && !set.floats[bits] {
		set.floats[bits] = true
		set.Floats = append(set.Floats, bits)
	}
}
