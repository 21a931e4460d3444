package search

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/trace"
)

// A loop over a table has one site for all its rows, so sites cannot tell how far the search has got. A marker
// gives a mark, which is a hash, to each text of the input that a site matches. An interpreter also has one site
// for all the clauses of all its rules, so in the original a comparison soon after a match is marked with that too.
type marker struct {
	record         *trace.Record
	input          *node
	originalEvents int
	// recent has a hash of each of the last two matches, of which the later was the event at lastMatch.
	recent    [2]uint64
	lastMatch int
}

// contextOf returns a hash of the matches that came just before an event, or 0.
func (m *marker) contextOf(i int) uint64 {
	const soon = 12
	if i >= m.originalEvents || i-m.lastMatch > soon {
		return 0
	}
	return 3*m.recent[0] + m.recent[1]
}

func (m *marker) hashOfMatch(i int, text uint64) uint64 {
	return mix(uint64(m.record.Events[i].Site), hashOfText(m.record.Text(text)))
}

// ofMatch returns the mark that an event would leave if it matched a text.
func (m *marker) ofMatch(i int, text uint64) uint64 {
	return mix(m.contextOf(i), m.hashOfMatch(i, text))
}

// ofNumbers returns the mark that a comparison of numbers would leave with an outcome, or 0.
func (m *marker) ofNumbers(i int, outcome trace.Outcome) uint64 {
	if m.contextOf(i) == 0 {
		return 0
	}
	sides := [...]trace.Outcome{trace.FarBelow: trace.JustBelow, trace.FarAbove: trace.JustAbove, trace.Unordered: 0}
	return mix(m.contextOf(i), uint64(trace.SlotOf(m.record.Events[i].Site, cmp.Or(sides[outcome], outcome))))
}

// pass returns the mark that an event leaves, or 0. It must be given each event in turn.
func (m *marker) pass(i int) uint64 {
	switch event := &m.record.Events[i]; {
	case event.Kind <= trace.Floats:
		return m.ofNumbers(i, event.Outcome)
	case isMatch(event) && hasText(m.input, m.record.Text(event.Y)):
		match := m.hashOfMatch(i, event.Y)
		// The same match again is the start of another rule.
		if m.contextOf(i) == 0 || slices.Contains(m.recent[:], match) {
			m.recent = [2]uint64{}
		}
		mark := m.ofMatch(i, event.Y)
		m.recent, m.lastMatch = [2]uint64{m.recent[1], match}, i
		return mark
	}
	return 0
}

func isMatch(event *trace.Event) bool {
	return event.Kind == trace.Texts && event.Outcome == trace.Equal && uint32(event.Y) > 0 ||
		event.Kind == trace.Search && event.Outcome != trace.Unordered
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
	s.tryOrdinary(found.input)
	marks := marker{record: &record, input: found.input, originalEvents: made.originalEvents}
	for i := 0; i < len(record.Events) && !s.isOver(); i++ {
		s.solveEvent(input, &marks, i, made.class)
		marks.pass(i)
	}
	s.tryOverlaps(input)
	s.tryLastComparisons(input, &record, made.originalEvents)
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

func (s *search) solveEvent(input tree, marks *marker, i int, class uint8) {
	event := marks.record.Events[i]
	for _, want := range goals[event.Kind] {
		key, isMet := s.goalOf(marks, i, want)
		// A wrong bound shows only if the rest of the input lets it, so each class of result gets its own attempts.
		slot := trace.SlotOf(event.Site, want)
		lacksClass := s.classes[slot] != 0 && s.classes[slot]&(1<<class) == 0
		if isMet && lacksClass && event.Kind <= trace.Search && !slot.IsInLibrary() {
			key, isMet = mix(uint64(slot), uint64(class)), s.attempts[mix(uint64(slot), uint64(class))] >= 2
		}
		// Code often tests for a NaN first, and then the comparison never meets one.
		if isMet || !s.mayAttempt(key, want != trace.Unordered) {
			continue
		}
		s.learnOperands(input, marks.record, event)
		s.tryEach(input, marks.record, event, want)
		if event.Kind <= trace.Floats && s.isWorthDescent(event.Site, want) {
			s.stubborn = append(s.stubborn, goal{input[0].node, event.Site, want})
		}
	}
}

// manyFindings is where a search starts to economize.
const manyFindings = 1500

// goalOf returns a key for an outcome of an event, and reports whether some call has had that outcome.
func (s *search) goalOf(marks *marker, i int, want trace.Outcome) (key uint64, isMet bool) {
	switch event := &marks.record.Events[i]; {
	case event.Kind == trace.TextKey:
		return marks.ofMatch(i, event.X), false
	case event.Kind == trace.IntegerKey:
		return mix(uint64(event.Site), event.X), false
	case event.Kind >= trace.Texts && want == goals[event.Kind][0]:
		given, wanted := event.X, event.Y
		if event.Kind == trace.Texts && hasText(marks.input, marks.record.Text(wanted)) {
			given, wanted = wanted, given
		}
		key = marks.ofMatch(i, wanted)
		// The code may have changed the input's text, so a site that has never matched is tried anyway.
		isFutile := uint32(wanted) == 0 || !hasText(marks.input, marks.record.Text(given))
		return key, s.met[key] || isMatch(event) || isFutile && s.hasSeen(event.Site, want)
	case event.Kind <= trace.Floats && s.hasSeen(event.Site, want) && marks.contextOf(i) != 0:
		key = marks.ofNumbers(i, want)
		return key, s.met[key] || want == trace.Unordered
	case event.Kind == trace.Floats && len(s.corpus) > manyFindings && !s.isWorthDescent(event.Site, want):
		// A large function cannot afford the neighbours of each bound.
		return uint64(trace.SlotOf(event.Site, want)), want != trace.Unordered || s.hasSeen(event.Site, want)
	default:
		return uint64(trace.SlotOf(event.Site, want)), s.hasSeen(event.Site, want)
	}
}

// hasText reports whether a text could have come from an input.
func hasText(input *node, text []byte) bool {
	if strings.Contains(input.Text, unsafe.String(unsafe.SliceData(text), len(text))) {
		return true
	}
	for i := range input.Parts {
		if hasText(&input.Parts[i], text) {
			return true
		}
	}
	return false
}

// tryLastComparisons makes equal the characters in each of the original's last
// few comparisons. That is where a matcher gives up, in code that all its patterns share.
func (s *search) tryLastComparisons(input tree, record *trace.Record, originalEvents int) {
	const few = 32
	for _, event := range record.Events[max(0, originalEvents-few):originalEvents] {
		isCharacter := event.Kind == trace.Integers && min(event.X, event.Y) >= ' ' && max(event.X, event.Y) <= '~'
		if event.Outcome == trace.Equal || !isCharacter || s.isOver() {
			continue
		}
		for _, guessed := range s.solve(input, record, event, trace.Equal, 2) {
			s.try(guessed)
		}
	}
}

// tryOrdinary tries an input without the NaNs and huge floats that it has gathered, since those hide the others.
func (s *search) tryOrdinary(input *node) {
	ordinary := s.ordinary(s.shapes.arguments, *input)
	if hashOf(&ordinary) != hashOf(input) && len(s.corpus) < manyFindings {
		s.try(&ordinary)
	}
}

// tryOverlaps makes two of an input's slices, pointers or maps share their memory.
func (s *search) tryOverlaps(input tree) {
	last := map[*shape]int{}
	for at, place := range input[:min(len(input), 32)] {
		kind := place.shape.kind
		if kind != reflect.Slice && kind != reflect.Pointer && kind != reflect.Map || place.node.Nil {
			continue
		}
		earlier, hasEarlier := last[place.shape]
		last[place.shape] = at
		if !hasEarlier || !s.mayAttempt(mix(uint64(earlier), uint64(at)), true) {
			continue
		}
		// These start together, or the second starts later, or the first does.
		for _, shared := range [][2]int32{{0, 1}, {0, 2}, {2, 1}} {
			first, second := *input[earlier].node, *place.node
			first.Shared, second.Shared = shared[0], shared[1]
			s.try(s.shapes.treeOf(input.with(at, second)).with(earlier, first))
		}
	}
}

// tryEach tries guesses until one gives the outcome with a result that it never had, or they run out.
func (s *search) tryEach(input tree, record *trace.Record, event trace.Event, want trace.Outcome) {
	const mostGuesses = 8
	slot := trace.SlotOf(event.Site, want)
	before := s.classes[slot]
	s.work += len(input)
	for _, guessed := range s.solve(input, record, event, want, mostGuesses) {
		s.try(guessed)
		if s.classes[slot] != before {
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
			if text := record.Text(operand); !hasText(input[0].node, text) {
				s.words.addText(string(text))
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
