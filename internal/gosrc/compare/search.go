package compare

import (
	"math/rand/v2"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/trace"
)

// A search is one round of looking for inputs. It is seeded, and bounded by counts.
type search struct {
	inventor
	judge *judge
	call  func(*node) result

	// counts has a bit for whether a call has reached a slot once, twice or more often, and
	// classes one for each class of result that has followed.
	counts, classes []uint8
	// matched has a hash for each text that a site has found equal to another.
	matched map[uint64]bool
	// attempts counts how often each goal was aimed at.
	attempts map[uint64]uint8

	corpus []*finding
	// unsolved are findings whose comparisons are still to be solved: first those that took a new way through the
	// code, then the others. stubborn are the goals that solving missed.
	unsolved [2][]*finding
	stubborn []goal
	// work is what has been spent of limit, of which wasted went on calls that did not finish.
	// lastFind is what had been spent when a slot was last reached for the first time.
	limit, work, wasted, lastFind int
}

// A finding is an input that did something new.
type finding struct {
	input *node
	// newFrom is how many events came before what was new.
	newFrom int
	cost    int
}

// A result is what a search needs to know of a call, besides its record.
type result struct {
	finished, fellBack bool
	// class is a coarse kind of result, below 8. isNew says that no other input gave exactly this result.
	class uint8
	isNew bool
	cost  int
	// outOfRange has the numbers in a run-time error about an index, if there was one.
	outOfRange []uint64
}

func newSearch(j *judge, call func(*node) result) *search {
	slots := j.request.Sites * trace.SlotsPerSite
	return &search{
		inventor: inventor{
			shapes: j.shapes, words: &words{}, random: rand.New(rand.NewPCG(1, 2)), numberBits: j.request.NumberBits,
		},
		judge: j, call: call, limit: j.request.Work,
		counts: make([]uint8, slots), classes: make([]uint8, slots),
		matched: map[uint64]bool{}, attempts: map[uint64]uint8{},
	}
}

func (s *search) inputs() (inputs []*node) {
	for _, found := range s.corpus {
		inputs = append(inputs, found.input)
	}
	return inputs
}

// inherit takes from an earlier round what it has tried, and the work that it has left.
func (s *search) inherit(earlier *search) {
	s.attempts, s.work, s.wasted, s.lastFind = earlier.attempts, 0, 0, 0
	s.limit = max(s.limit/4, s.limit-earlier.work)
	s.random = rand.New(rand.NewPCG(3, 4))
}

// isOver reports whether the work is done, or so much of it has found nothing that more is unlikely to.
func (s *search) isOver() bool {
	isStale := len(s.unsolved[0]) == 0 && s.work-s.lastFind > s.judge.request.Work/5
	return s.work > s.limit || isStale || s.judge.isOver()
}

func (s *search) run() {
	s.try(&node{})
	for turn := 0; !s.isOver(); turn++ {
		switch {
		case turn < 16 || len(s.corpus) == 0:
			fresh := s.invent(s.shapes.arguments)
			s.try(&fresh)
		case len(s.unsolved[0]) > 0 && turn%8 > 0:
			s.solveAll(takeFirst(&s.unsolved[0]))
		case len(s.stubborn) > 0 && turn%32 == 1:
			s.descend(takeFirst(&s.stubborn))
		case len(s.unsolved[1]) > 0 && turn%4 == 2:
			s.solveAll(takeFirst(&s.unsolved[1]))
		default:
			s.wander()
		}
	}
}

func takeFirst[T any](queue *[]T) T {
	first := (*queue)[0]
	*queue = (*queue)[1:]
	return first
}

// wander makes a random move from some finding.
func (s *search) wander() {
	from := s.someFinding()
	switch style := s.random.IntN(16); {
	case style < 2:
		fresh := s.invent(s.shapes.arguments)
		s.try(&fresh)
	case style < 5:
		s.walk(from.input, -1)
	default:
		input, other := from.input, s.shapes.treeOf(s.someFinding().input)
		for range pick(s.random, 1, 1, 1, 2, 2, 4) {
			input = s.mutate(s.shapes.treeOf(input), other)
		}
		s.try(input)
	}
}

// someFinding favours later findings, which have got further, and passes over very slow ones.
func (s *search) someFinding() *finding {
	a, b := s.random.IntN(len(s.corpus)), s.random.IntN(len(s.corpus))
	earlier, later := s.corpus[min(a, b)], s.corpus[max(a, b)]
	if later.cost > 8*earlier.cost {
		return earlier
	}
	return later
}

// try makes a call, and keeps its input if it did something new.
func (s *search) try(input *node) result {
	if s.judge.isOver() {
		return result{}
	}
	made := s.call(input)
	s.work += made.cost
	if !made.finished {
		s.waste(made.cost)
		return made
	}
	news, newFrom := s.absorb(made)
	if news == nothingNew && !made.isNew && len(s.corpus) > 0 {
		return made
	}
	found := &finding{input, newFrom, made.cost}
	s.corpus = append(s.corpus, found)
	if news == newWay || len(s.corpus) == 1 {
		s.unsolved[0] = append(s.unsolved[0], found)
	} else if news == newDetail {
		s.unsolved[1] = append(s.unsolved[1], found)
	}
	return made
}

// waste makes the integers smaller, as more of the work goes on calls that do not finish.
func (s *search) waste(cost int) {
	s.wasted += cost
	for share, numberBits := range []int{16, 8, 4} {
		if s.wasted > (share+1)*s.judge.request.Work/16 && (s.numberBits == 0 || s.numberBits > numberBits) {
			s.numberBits = numberBits
		}
	}
}

// A novelty is how new a call's record is.
type novelty int

const (
	nothingNew novelty = iota
	// newDetail is a bound that is met, another number of turns of a loop, or another result after an arm.
	newDetail
	// newWay is an arm, a comparison or a match that no call had come to.
	newWay
)

// absorb notes what the last call did. It returns how new that is, and how many events came before the newest part.
func (s *search) absorb(made result) (news novelty, newFrom int) {
	record := trace.Recorded()
	note := func(found novelty, events int) {
		if found > news {
			news, newFrom = found, events
		}
	}
	for _, touch := range record.Touches {
		slot := touch.Slot
		count, class := uint8(1), uint8(1)
		if slot.IsArm() || slot.IsInLibrary() {
			count, class = 1<<min(trace.Hits(slot)-1, 2), 1<<made.class
		}
		if s.counts[slot]&count != 0 && s.classes[slot]&class != 0 {
			continue
		}
		note(newDetail, int(touch.Events))
		if s.counts[slot] == 0 {
			s.lastFind = s.work
		}
		// Nothing tells of a library's arms but its comparisons.
		if s.counts[slot] == 0 && (slot.IsArm() || slot.IsInLibrary() || s.isNewSite(slot)) {
			note(newWay, int(touch.Events))
		}
		s.counts[slot] |= count
		s.classes[slot] |= class
	}
	// A loop over a table has one site for all its rows, so each text that it matches counts.
	const mostMatched = 1 << 14
	for i, event := range record.Events {
		isMatch := event.Kind == trace.Texts && event.Outcome == trace.Equal ||
			event.Kind == trace.Search && event.Outcome != trace.Unordered
		if !isMatch || len(s.matched) >= mostMatched {
			continue
		}
		if match := textGoal(&record, event.Site, event.Y); !s.matched[match] {
			s.matched[match] = true
			note(newWay, i)
		}
	}
	return news, newFrom
}

func (s *search) isNewSite(slot trace.Slot) bool {
	return slices.Max(s.counts[slot-slot%trace.SlotsPerSite:][:trace.SlotsPerSite]) == 0
}

func textGoal(record *trace.Record, site int32, text uint64) uint64 {
	return mix(uint64(site), hashOfText(record.Text(text)))
}

func (s *search) hasSeen(site int32, outcome trace.Outcome) bool {
	return s.counts[trace.SlotOf(site, outcome)] != 0
}

// mayAttempt counts an attempt at a goal. If it is to persist, it allows the first few, and then ever fewer.
func (s *search) mayAttempt(key uint64, persist bool) bool {
	made := s.attempts[key]
	if made == 255 {
		return false
	}
	s.attempts[key] = made + 1
	return made == 0 || persist && (made < 3 || made&(made+1) == 0) || made == 15
}

// solveAll aims at each outcome that a finding's comparisons have never had.
func (s *search) solveAll(found *finding) {
	made := s.try(found.input)
	if !made.finished {
		return
	}
	record, input := trace.Recorded(), s.shapes.treeOf(found.input)
	record.Events, record.Texts = slices.Clone(record.Events), slices.Clone(record.Texts)
	s.work += len(record.Events) / 2
	for _, number := range made.outOfRange {
		for _, length := range made.outOfRange {
			short := trace.Event{X: length, Y: number, Width: 8}
			if length <= number && s.mayAttempt(mix(length, number), true) {
				s.tryEach(input, &record, short, trace.JustAbove)
			}
		}
	}
	for _, event := range record.Events {
		if s.isOver() {
			return
		}
		s.solveEvent(input, &record, event)
	}
	// While much is waiting, aiming finds more than walking does.
	const backlog = 128
	for walks := 0; walks < 2 && len(s.unsolved[0]) < backlog; walks++ {
		s.walk(found.input, found.newFrom)
	}
}

// goals has the outcomes worth aiming at, for each kind of comparison.
var goals = [...][]trace.Outcome{
	trace.Integers:   {trace.Equal, trace.JustAbove, trace.JustBelow},
	trace.Floats:     {trace.Equal, trace.JustAbove, trace.JustBelow, trace.Unordered},
	trace.Texts:      {trace.Equal, trace.FarAbove, trace.FarBelow},
	trace.Search:     {trace.JustBelow, trace.JustAbove, trace.FarAbove, trace.Equal, trace.Unordered},
	trace.TextKey:    {trace.Equal},
	trace.IntegerKey: {trace.Equal},
}

func (s *search) solveEvent(input tree, record *trace.Record, event trace.Event) {
	for _, want := range goals[event.Kind] {
		key := uint64(trace.SlotOf(event.Site, want))
		switch {
		case event.Kind == trace.TextKey:
			key = textGoal(record, event.Site, event.X)
		case event.Kind == trace.IntegerKey:
			key = mix(uint64(event.Site), event.X)
		case event.Kind >= trace.Texts && want == goals[event.Kind][0]:
			if key = textGoal(record, event.Site, event.Y); s.matched[key] {
				continue
			}
		case s.hasSeen(event.Site, want):
			continue
		}
		// Code often tests for a NaN first, and then the comparison never meets one.
		if !s.mayAttempt(key, want != trace.Unordered) {
			continue
		}
		s.learnOperands(input, record, event)
		s.tryEach(input, record, event, want)
		if event.Kind <= trace.Floats && s.isWorthDescent(event.Site, want) {
			s.stubborn = append(s.stubborn, goal{input[0].node, event.Site, want})
		}
	}
}

// tryEach tries guesses until one gives an outcome that was never seen, or they run out.
func (s *search) tryEach(input tree, record *trace.Record, event trace.Event, want trace.Outcome) {
	const mostGuesses = 6
	wasSeen := s.hasSeen(event.Site, want)
	s.work += len(input)
	for _, guessed := range s.solve(input, record, event, want, mostGuesses) {
		s.try(guessed)
		if !wasSeen && s.hasSeen(event.Site, want) {
			return
		}
	}
}

// learnOperands adds to the words those operands that did not come from the input.
func (s *search) learnOperands(input tree, record *trace.Record, event trace.Event) {
	for _, operand := range []uint64{event.X, event.Y} {
		switch event.Kind {
		case trace.Integers, trace.IntegerKey:
			s.words.integers.add(operand)
		case trace.Floats:
			if !isNaN(operand) {
				s.words.floats.add(operand)
			}
		default:
			text := string(record.Text(operand))
			if !slices.ContainsFunc(input, func(at place) bool { return at.node.Text == text }) {
				s.words.addText(text)
			}
		}
	}
}

// walk makes one comparison after another come out otherwise, whether or not that does anything new. That takes
// it through the clauses of a rule in code that all rules share. It starts after a number of events, or anywhere.
func (s *search) walk(input *node, from int) {
	const mostMoves = 8
	for move := 0; s.try(input).finished && move < mostMoves; move++ {
		record := trace.Recorded()
		if from < 0 {
			from = s.random.IntN(len(record.Events) + 1)
		}
		places, next := s.shapes.treeOf(input), []*node(nil)
		for end := from + 24; len(next) == 0 && from < min(end, len(record.Events)); from++ {
			event := record.Events[from]
			want := goals[event.Kind][0]
			if event.Outcome == want || s.oneIn(4) {
				want = pick(s.random, goals[event.Kind]...)
			}
			// What fails to match is more often worth changing than what matches, or than a length.
			isPromising := event.Kind >= trace.Texts && event.Outcome != trace.Equal
			if want != event.Outcome && (isPromising && !s.oneIn(4) || s.oneIn(3)) {
				s.work += len(places)
				next = s.solve(places, &record, event, want, 1)
			}
		}
		if len(next) == 0 {
			return
		}
		input = next[0]
	}
}
