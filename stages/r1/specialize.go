package r1

import (
	"errors"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/stages/r1/internal/reads"
)

type specializer struct {
	functions     []function
	entryFunction *function
	declaration   *canon.Declaration
	statics       []core.Value
	inX2, inX3    bool
	callLimit     int
	staticSize    int

	numbering
	// constants has one array for each that the residual holds.
	constants map[core.ArrayIdentity]*core.Array
	// lastBuilt lets a block that reads a known array many times name it once.
	lastBuilt map[core.ArrayIdentity]builtArray
	args      []value
	scratch   []byte
	// fates gathers those of the variant being made.
	fates []fate

	// paths counts those that lead into objects.
	paths    int
	lastMark mark
	// allChoices has the values of choiceOf, in the order that they were met.
	choiceOf   map[canon.KeptCall]*choice
	allChoices []*choice

	// patience is how many steps a run under an unknown branch may take before it is cut.
	patience uint64
	// mostVersions and inliningStopped are given up if the residual grows too large.
	mostVersions           int
	inliningStopped        bool
	hasGivenUpAll          bool
	leavesBailsInPlace     bool
	stepsOfEarlierAttempts uint64
	evaluations            uint32
	attempt
}

// An attempt is all that is thrown away when the specializer starts again.
type attempt struct {
	entry    *variant
	roots    map[rootKey]*position
	contexts map[string]uint64
	queue    []*variant
	// branching has the keys of costly calls that came to a branch on an unknown.
	branching map[string]bool

	steps, stepsOfLongRuns uint64
	variants, effort       int
	tallies                []*splitTally
	tallyOf                map[*leaf]*splitTally
	admitted               map[*stack]bool
	copies                 map[*function]copyCounts
	hasInlined             bool
	hasMovedBails          bool
	hasFoldedLibrary       bool
	roundsOfSplits         int
	// weight is that of the variants that are made. excusedLoad is how far it may pass the limit unexamined.
	weight           weight
	excusedLoad      float64
	hasLookedForScan bool
	// entryChoice is set if the whole entry was entered, and could have been kept.
	entryChoice *choice
	// overheads are the arguments of its offer.
	overheads []value
	// isOutdated says that a choice was made which has since turned out badly.
	isOutdated bool

	// The variant being made, and the block of it.
	current *variant
	out     *block
	// running is the frame of the source that is being followed.
	running *frame
	// lets, arms and decided go into the weight of the current variant.
	lets, arms, decided int
	// unfolded counts the source calls unfolded on this path, since the last
	// residual call or else the start of the variant.
	unfolded uint64
	// trail has the changes to objects on this path, and lastCall is the call that it made last.
	trail    []change
	lastCall *term
	demand   demand
}

type result struct {
	residual *core.Program
	witness  *canon.Witness
	report   *canon.R1Report
}

// specialize takes a verified source and a declaration that was checked against it.
func specialize(source *core.Program, d *canon.Declaration) (*result, error) {
	functions, entry, err := prepare(source, d.Marks)
	if err != nil {
		return nil, err
	}
	s := &specializer{
		functions: functions, entryFunction: entry, declaration: d,
		inX2: source.NeedsX2(), callLimit: source.CallLimit(), staticSize: staticSize(source, d.Slots),
		inX3: source.NeedsX3(), choiceOf: map[canon.KeptCall]*choice{},
		mostVersions: usualVersions, patience: d.R0.Steps / 4, numbering: newNumbering(),
		constants: map[core.ArrayIdentity]*core.Array{}, lastBuilt: map[core.ArrayIdentity]builtArray{},
	}
	for i, slot := range d.Slots {
		if slot.Static == nil && entry.params[i].leaf.marked {
			return nil, dynamicForMarked(&entry.params[i])
		}
		s.statics = append(s.statics, canon.ToCore(slot.Static))
	}
	for {
		r, err := s.makeAttempt()
		if !errors.Is(err, errStartAgain) {
			return r, err
		}
		s.stepsOfEarlierAttempts += s.steps
	}
}

func (s *specializer) makeAttempt() (*result, error) {
	s.attempt = attempt{
		entry: &variant{stack: s.entryFunction.stack},
		roots: map[rootKey]*position{}, contexts: map[string]uint64{}, branching: map[string]bool{},
		tallyOf: map[*leaf]*splitTally{}, admitted: map[*stack]bool{}, copies: map[*function]copyCounts{},
	}
	for i := range s.functions {
		s.functions[i].functionTally = functionTally{}
	}
	for _, c := range s.allChoices {
		c.choiceInAttempt = choiceInAttempt{}
	}
	variants, err := s.makeResidual()
	if err != nil {
		return nil, err
	}
	residual, witness, origins := s.emit(variants)
	report := s.report(variants)
	if s.inX3 {
		report.Origins = origins
	}
	s.roots, s.entry.body = nil, block{} // the rest needs the memory

	reads.Improve(residual, witness)
	if err := s.declaration.R0.CheckResidual(residual); err != nil {
		return nil, s.demoteOr(err)
	}
	core.Infer(residual)
	if err := core.Verify(residual); err != nil {
		return nil, diag.New(residualRejected, "the residual is not a valid program: %s", diag.From(err)[0].Message).
			Try("make fewer parameters static")
	}
	return &result{residual, witness, report}, nil
}

// makeResidual returns the variants that the residual needs, connected and with their live locals marked.
func (s *specializer) makeResidual() ([]*variant, error) {
	s.enqueue(s.entry)
	for {
		if err := s.makeVariants(); err != nil {
			return nil, err
		}
		variants, err := s.connect()
		if err != nil {
			return nil, err
		}
		if s.steps > s.declaration.R0.Steps {
			return nil, s.demoteOr(s.overBudget(&s.entryFunction.body.terms[0]))
		}
		markLive(variants)
		if !s.inX3 {
			return variants, nil
		}
		if err := s.weighWhole(variants); err != nil {
			return nil, err
		}
		err = s.remedy(variants)
		if err != nil && !errors.Is(err, errSplit) {
			return nil, err
		}
		if err == nil && !s.cutWithBails(variants) && !s.cutMereCopy(variants) {
			return variants, s.checkMovedBails(variants)
		}
		disconnect(variants)
	}
}

// declareEntry gives the entry its values. It is like no other variant, and is never
// called: its parameters are the dynamic slots just as they were declared. It returns the
// values with their tuples split.
func (s *specializer) declareEntry() (values []value) {
	for i, slot := range s.declaration.Slots {
		whole := value{known: s.statics[i]}
		split := whole
		if slot.Static == nil {
			whole = value{local: s.entry.addParameter(slot.Dynamic)}
			split = s.split(whole.local)
		}
		s.entry.values, values = append(s.entry.values, whole), append(values, split)
	}
	return values
}

// mostLets bounds the specializer's memory: the Lets that it holds, needed or not.
func (s *specializer) mostLets() int {
	return max(core.MaxTerms, int(s.declaration.R0.ResidualNodes)/2)
}

func (s *specializer) hasTooManyLets() bool { return s.lets+s.weight.operations > s.mostLets() }
