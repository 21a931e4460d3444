package canon

import "github.com/nauxflow/nauxflow/core"

// DeclarationDomain opens a [Declaration].
const DeclarationDomain Domain = ownPrefix + "declaration:v1"

// A Declaration is the question that the user asked about a source program.
type Declaration struct {
	// Slots has one slot for each of the entry's parameters.
	Slots []Slot
	// R0 bounds R0, and R1 as well.
	R0    R0Budget
	Proof ProofBudget
	// Marks guide r1.specialize. No validator reads them.
	Marks []core.Mark
}

// A Slot is a static value, or the type of a dynamic parameter. Exactly one of
// its fields is set.
type Slot struct {
	Static  Value
	Dynamic *core.Type
}

// An R0Budget bounds a specialization. Using exactly a budget succeeds.
type R0Budget struct {
	StaticValueNodes    uint64
	StaticArrayElements uint64
	Steps               uint64
	ResidualNodes       uint64
	ResidualBytes       uint64
}

// A ProofBudget bounds the stages beyond R0.
type ProofBudget struct {
	// Variants bounds the functions that r1.specialize makes.
	Variants uint64
	// ProofSteps bounds equiv.check and equiv.derive.
	ProofSteps uint64
	// TestInputs is how many inputs difftest.compare tries, and TestSteps bounds
	// the run of each.
	TestInputs uint64
	TestSteps  uint64
}

// MaxR0Budget returns R0's hard caps.
func MaxR0Budget() R0Budget {
	return R0Budget{
		StaticValueNodes: 1_000_000, StaticArrayElements: 16_777_216,
		Steps: 100_000_000, ResidualNodes: 1_000_000, ResidualBytes: 1 << 30,
	}
}

// MaxDeclaredBudget returns the hard caps of the same budgets for the stages beyond R0,
// whose residuals may be in profile X2.
func MaxDeclaredBudget() R0Budget {
	caps := MaxR0Budget()
	caps.ResidualNodes = core.MaxTermsX2
	return caps
}

// MaxProofBudget returns the hard caps of the stages beyond R0.
func MaxProofBudget() ProofBudget {
	return ProofBudget{Variants: 1_000_000, ProofSteps: 1_000_000_000, TestInputs: 1_000_000, TestSteps: 1_000_000_000}
}

// Encode returns the encoding of d.
func (d *Declaration) Encode() []byte {
	w := newWriter(DeclarationDomain)
	writeList(w, d.Slots, w.slot)
	w.r0Budget(d.R0)
	for _, n := range []uint64{d.Proof.Variants, d.Proof.ProofSteps, d.Proof.TestInputs, d.Proof.TestSteps} {
		w.u64(n)
	}
	writeList(w, d.Marks, func(m core.Mark) {
		w.u32(uint32(m.Function))
		w.u32(m.Position)
	})
	return w.b
}

// DecodeDeclaration reads a declaration.
func DecodeDeclaration(b []byte) (*Declaration, error) {
	r := newReader(b, DeclarationDomain)
	r.x1, r.x2 = true, true
	return decoded(r, &Declaration{
		Slots: readList(r, r.slot),
		R0:    r.r0Budget(),
		Proof: ProofBudget{r.u64(), r.u64(), r.u64(), r.u64()},
		Marks: readList(r, func() core.Mark {
			return core.Mark{Function: core.FunctionID(r.u32()), Position: r.u32()}
		}),
	})
}

// EncodeSlots returns slots as both a declaration and an R0 request hold them,
// so that two lists can be compared by their bytes.
func EncodeSlots(slots []Slot) []byte {
	w := &writer{}
	writeList(w, slots, w.slot)
	return w.b
}

func (w *writer) slot(s Slot) {
	w.bool(s.Static == nil)
	if s.Static == nil {
		w.typ(s.Dynamic)
	} else {
		w.nested(func() { w.wholeValue(s.Static) })
	}
}

// slot reads a slot, which may need X1 only if r.x1 is set.
func (r *reader) slot() (s Slot) {
	switch {
	case r.tag("slot tag", 2) == 1:
		s.Dynamic = r.typ(0)
	case r.x1:
		r.nested(func() { s.Static = r.wholeValue() })
	default:
		r.nested(func() { s.Static = r.wholeP1V0Value() })
	}
	return s
}

func (w *writer) r0Budget(b R0Budget) {
	for _, n := range []uint64{b.StaticValueNodes, b.StaticArrayElements, b.Steps, b.ResidualNodes, b.ResidualBytes} {
		w.u64(n)
	}
}

func (r *reader) r0Budget() R0Budget { return R0Budget{r.u64(), r.u64(), r.u64(), r.u64(), r.u64()} }
