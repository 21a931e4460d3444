package declare

import (
	"io"
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/host/internal/values"
	"github.com/nauxflow/nauxflow/sdk"
)

// The limits on a static_file, and on the encoding of all static values.
const (
	MaxStaticFileSize = 1 << 30
	MaxStaticSize     = 192 << 20
)

// A Declared specialization has its source and static values read.
type Declared struct {
	Spec   *config.Spec
	Source *Source
	Params []core.Parameter
	// Slots has neither field set for a value that an importer has yet to give.
	Slots []canon.Slot
	// Warnings are about the source and the static values.
	Warnings diag.List
	// Assumed lists, for the report, what reading the source took for granted.
	Assumed []string
}

// Read reads what a specialization names.
func Read(spec *config.Spec, sources *Sources) (*Declared, error) {
	source, err := sources.Read(spec.Source, spec.Entry)
	if err != nil {
		return nil, placed(err, spec.Place("source"))
	}
	d := &Declared{Spec: spec, Source: source, Params: source.Params(), Warnings: source.Warnings}
	for _, param := range d.Params {
		d.Slots = append(d.Slots, canon.Slot{Dynamic: param.Type})
	}
	if spec.StaticFile != "" {
		if err := d.readFile(); err != nil {
			return nil, placed(err, spec.Place("static_file"))
		}
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(spec.Static)), maps.Keys(spec.Imported))
	slices.Sort(names)
	for _, name := range names {
		if err := d.readStatic(name); err != nil {
			return nil, placed(err, spec.Place("static", name))
		}
	}
	return d, d.checkSize()
}

func (d *Declared) readFile() error {
	file, size, err := text.Open(d.Spec.StaticFile, MaxStaticFileSize)
	if err != nil {
		return err
	}
	defer file.Close()
	r := values.NewReader(text.Decode(file))
	static, err := r.Object(d.Params)
	if err != nil {
		offset, _ := r.Fault()
		return placed(err, text.PlaceAt(d.Spec.StaticFile, text.Decode(io.NewSectionReader(file, 0, size)), offset))
	}
	for i, v := range static {
		if v != nil {
			d.Slots[i] = canon.Slot{Static: v}
		}
	}
	return nil
}

func (d *Declared) readStatic(name string) error {
	names := values.Names(d.Params)
	i := values.Index(names, name)
	if i < 0 {
		return problem.Invalid.Wrap(values.UnknownParameter(name, names))
	}
	if d.Slots[i].Dynamic == nil {
		repeated := diag.New("RepeatedKey", "%s has a value both here and in %s", name, d.Spec.StaticFile)
		return problem.Invalid.Wrap(repeated.Try("keep one"))
	}
	d.Slots[i] = canon.Slot{}
	v, written := d.Spec.Static[name]
	if !written {
		return nil
	}
	r := values.FromHCL(v)
	var err error
	if d.Slots[i].Static, err = r.One(d.Params[i]); err != nil {
		_, path := r.Fault()
		return placed(err, d.Spec.Place("static", append([]string{name}, path...)...))
	}
	return nil
}

// checkSize bounds the encoding of the static values. It can be far larger than their text, because each value of a
// sum repeats its whole type.
func (d *Declared) checkSize() error {
	room := uint64(MaxStaticSize)
	for _, slot := range d.Slots {
		if slot.Static == nil {
			continue
		}
		size := canon.ValueSize(slot.Static, room)
		if size > room {
			tooLarge := diag.New("StaticValuesTooLarge", "written out, the static values take more than %d MiB",
				MaxStaticSize>>20).Try("keep bulk data in arrays: each value of a sum repeats its type")
			return placed(problem.Refused.Wrap(tooLarge), d.Spec.Place("static"))
		}
		room -= size
	}
	return nil
}

// Import takes an importer's output as the declared value of a parameter.
func (d *Declared) Import(name string, encoding []byte) error {
	i := values.Index(values.Names(d.Params), name)
	v, err := canon.DecodeValue(encoding)
	if err != nil {
		failed := diag.New("StageFailed", "the importer of %s gave no value: %s", name, diag.From(err)[0].Message)
		return placed(failed.Try("mend the importer"), d.Spec.Place("static", name))
	}
	if !canon.Fits(v, d.Params[i].Type) {
		mistyped := diag.New("MistypedValue", "the imported value does not have the type of %s, %s",
			name, d.Params[i].Type).Try("give the parameter the type that the importer's documentation states")
		return placed(problem.Invalid.Wrap(mistyped), d.Spec.Place("static", name))
	}
	d.Slots[i].Static = v
	return d.checkSize()
}

// Question returns what a bundle must answer.
func (d *Declared) Question() bundle.Question {
	return bundle.Question{Source: d.Source.Bytes, Slots: d.Slots, Budgets: d.Spec.Budgets}
}

// Inputs returns the artifacts that a pipeline starts from.
func (s *Source) Inputs(title string, q bundle.Question) sdk.Artifacts {
	declaration := canon.Declaration{Slots: q.Slots, R0: q.Budgets.R0, Proof: q.Budgets.Proof, Marks: s.Marks}
	return sdk.Artifacts{
		plan.SourcePort:      s.Bytes,
		plan.B0RequestPort:   canon.NewB0Request(canon.HashOf(s.Bytes), q.Slots, q.Budgets.B0).Encode(),
		plan.DeclarationPort: declaration.Encode(),
		plan.NamesPort:       canon.EncodeNames(s.NamesFor(title, q.Slots)),
	}
}

// Split names the static parameters, and the dynamic ones.
func (d *Declared) Split() (static, dynamic []string) {
	static, dynamic = []string{}, []string{}
	for i, param := range d.Params {
		if d.Slots[i].Dynamic == nil {
			static = append(static, param.Name)
		} else {
			dynamic = append(dynamic, param.Name)
		}
	}
	return static, dynamic
}
