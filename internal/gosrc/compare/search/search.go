package search

import (
	"math/rand/v2"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/trace"
)

// A search is one round of looking for inputs. It is seeded, and bounded by counts.
type search struct {
	inventor
	judge *judge
	call  func(*node) result

	// counts has a bit for each small number of times that a call has reached a slot, and
	// classes one for each class of result that has followed.
	counts, classes []uint8
	// matches has the most times that one call has found things equal, at each site in a library.
	matches [trace.LibrarySites]uint8
	// met has the marks that calls have left; see [marker].
	met map[uint64]bool
	// attempts counts how often each goal was aimed at.
	attempts map[uint64]uint8

	corpus   []*finding
	perClass [8]int
	// unsolved are findings whose comparisons are still to be solved: first those that took a new way through the
	// code, then the others. stubborn are the goals that solving missed.
	unsolved [2][]*finding
	stubborn []goal
	// inherited counts the findings at the end of unsolved[0] that an earlier round made. They come after new ones.
	inherited int
	// work is what has been spent of limit, of which wasted went on calls that did not finish.
	// lastFind is what had been spent when a slot was last reached for the first time.
	limit, work, wasted, lastFind int
	slotsSeen                     int
}

// A finding is an input that did something new.
type finding struct {
	input *node
	// newFrom is how many events came before what was new.
	newFrom int
	cost    int
	class   uint8
	novelty novelty
}

// A result is what a search needs to know of a call, besides its record.
type result struct {
	finished, fellBack bool
	// class is a coarse kind of result, below 8. isNew says that no other input gave exactly this result.
	class uint8
	isNew bool
	cost  int
	// originalEvents is how many of the record's events are the original's, which come first.
	originalEvents int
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
		met: map[uint64]bool{}, attempts: map[uint64]uint8{},
	}
}

func (s *search) inputs() (inputs []*node) {
	for _, found := range s.corpus {
		inputs = append(inputs, found.input)
	}
	return inputs
}

// inherit must follow the calls on an earlier round's findings. It takes the work that round has left.
func (s *search) inherit(earlier *search) {
	s.work, s.wasted, s.lastFind = 0, 0, 0
	s.limit = max(s.limit/4, s.limit-earlier.work)
	s.inherited, s.random = len(s.unsolved[0]), rand.New(rand.NewPCG(3, 4))
}

// isOver reports whether the work is done, or so much of it has found nothing that more is unlikely to.
func (s *search) isOver() bool {
	const leastPatience, patiencePerSlot = 1_000_000, 20_000
	patience := min(s.judge.request.Work/5, leastPatience+patiencePerSlot*s.slotsSeen)
	isStale := len(s.unsolved[0]) == 0 && s.work-s.lastFind > patience
	return s.work > s.limit || isStale || s.judge.isOver()
}

func (s *search) run() {
	s.try(&node{})
	for range 16 {
		fresh := s.invent(s.shapes.arguments)
		s.try(&fresh)
	}
	s.explore()
	// What this finds deserves to be followed up, even if the work is spent.
	if len(s.corpus) < manyFindings {
		s.varyFields()
		s.limit = max(s.limit, s.work+s.judge.request.Work/8)
		s.explore()
	}
}

func (s *search) explore() {
	for turn := 0; !s.isOver(); turn++ {
		switch {
		case len(s.corpus) == 0:
			fresh := s.invent(s.shapes.arguments)
			s.try(&fresh)
		case len(s.unsolved[0]) > 0 && turn%8 > 0:
			next := takeFirst(&s.unsolved[0])
			s.inherited = min(s.inherited, len(s.unsolved[0]))
			s.solveAll(next)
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
	case style < 8:
		s.try(s.nudge(s.shapes.treeOf(from.input)))
	case style < 9:
		s.seekGoal(s.mutate(s.shapes.treeOf(from.input), s.shapes.treeOf(from.input)))
	default:
		input, other := from.input, s.shapes.treeOf(s.someFinding().input)
		for range pick(s.random, 1, 1, 1, 2, 2, 4) {
			input = s.mutate(s.shapes.treeOf(input), other)
		}
		s.try(input)
	}
}

// someFinding favours later findings, which have got further, and those with a rare class of result.
// It passes over very slow ones.
func (s *search) someFinding() *finding {
	a, b := s.random.IntN(len(s.corpus)), s.random.IntN(len(s.corpus))
	earlier, later := s.corpus[min(a, b)], s.corpus[max(a, b)]
	isRarer := 4*s.perClass[earlier.class] < s.perClass[later.class]
	if later.cost > 8*earlier.cost || isRarer {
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
	news, newFrom := s.absorb(input, made)
	if news == nothingNew && !made.isNew && len(s.corpus) > 0 {
		return made
	}
	found := &finding{input, newFrom, made.cost, made.class, news}
	s.corpus = append(s.corpus, found)
	s.perClass[made.class]++
	switch {
	case news == newArm:
		s.unsolved[0] = slices.Insert(s.unsolved[0], 0, found)
	case news == newWay || len(s.corpus) == 1:
		s.unsolved[0] = slices.Insert(s.unsolved[0], len(s.unsolved[0])-s.inherited, found)
	case news == newDetail:
		s.unsolved[1] = append(s.unsolved[1], found)
	}
	return made
}

// waste makes the integers smaller, as more of the work goes on calls that do not finish.
func (s *search) waste(cost int) {
	// A hang says nothing of whether there is more to find.
	s.wasted, s.lastFind = s.wasted+cost, s.lastFind+cost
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
	// newDetail is a bound that is met, or another number of turns of a loop.
	newDetail
	// newWay is a comparison or a match that no call had come to, or another class of result after an arm.
	newWay
	// newArm is an arm that no call had taken.
	newArm
)

// absorb notes what the last call did. It returns how new that is, and how many events came before the newest part.
func (s *search) absorb(input *node, made result) (news novelty, newFrom int) {
	record := trace.Recorded()
	note := func(found novelty, events int) {
		if found > news {
			news, newFrom = found, events
		}
	}
	for _, touch := range record.Touches {
		slot := touch.Slot
		count, class := uint8(1), uint8(1)<<made.class
		if slot.IsArm() {
			count = 1 << min(trace.Hits(slot)-1, 2)
		} else if slot.IsInLibrary() {
			count = 1 << min(trace.Hits(slot)-1, 7)
		}
		if s.isLongerMatch(slot) {
			note(newWay, int(touch.Events))
		}
		if s.counts[slot]&count != 0 && s.classes[slot]&class != 0 {
			continue
		}
		note(newDetail, int(touch.Events))
		if s.counts[slot] == 0 {
			s.lastFind, s.slotsSeen = s.work, s.slotsSeen+1
		}
		// Nothing tells of a library's arms but its comparisons.
		isNewWay := s.counts[slot] == 0 && (slot.IsInLibrary() || s.isNewSite(slot))
		if isNewWay || slot.IsArm() && s.classes[slot]&class == 0 {
			note(newWay, int(touch.Events))
		}
		if slot.IsArm() && s.counts[slot] == 0 {
			note(newArm, int(touch.Events))
		}
		s.counts[slot] |= count
		s.classes[slot] |= class
	}
	const mostMarks = 1 << 14
	marks := marker{record: &record, input: input, originalEvents: made.originalEvents}
	for i, event := range record.Events {
		if mark := marks.pass(i); mark != 0 && len(s.met) < mostMarks && !s.met[mark] {
			s.met[mark] = true
			if event.Kind >= trace.Texts {
				note(newWay, i)
			}
			note(newDetail, i)
		}
	}
	return news, newFrom
}

// isLongerMatch reports whether a library has found things equal more often than in any call before.
func (s *search) isLongerMatch(slot trace.Slot) bool {
	const longestMatch = 48
	if !slot.IsInLibrary() || trace.Outcome(slot%trace.SlotsPerSite) != trace.Equal {
		return false
	}
	site, hits := slot/trace.SlotsPerSite, min(trace.Hits(slot), longestMatch)
	isLonger := hits > s.matches[site]
	s.matches[site] = max(s.matches[site], hits)
	return isLonger
}

func (s *search) isNewSite(slot trace.Slot) bool {
	return slices.Max(s.counts[slot-slot%trace.SlotsPerSite:][:trace.SlotsPerSite]) == 0
}

func (s *search) hasSeen(site int32, outcome trace.Outcome) bool {
	return s.counts[trace.SlotOf(site, outcome)] != 0
}
