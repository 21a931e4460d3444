package search

import (
	"slices"
	"strings"
)

// sweep tries every input that is one bit or one byte away from some findings. It takes those with a rare
// class of result, such as the few that a filter accepts, since a fault in a filter hardly shows on the rest.
func (s *search) sweep() {
	const mostKnobs = 128
	commonest := uint8(slices.Index(s.perClass[:], slices.Max(s.perClass[:])))
	rare := slices.DeleteFunc(slices.Clone(s.corpus), func(found *finding) bool { return found.class == commonest })
	slices.SortStableFunc(rare, func(a, b *finding) int { return a.cost - b.cost })
	limit := s.work + s.judge.request.Work/6
	for _, found := range rare {
		input := s.shapes.treeOf(found.input)
		knobs := input.knobs()
		for _, k := range knobs[:min(len(knobs), mostKnobs)] {
			if s.work > limit {
				return
			}
			if input[k.at].shape.form == textForm {
				s.sweepByte(input, k)
			}
		}
	}
}

func (s *search) sweepByte(input tree, k knob) {
	n := *input[k.at].node
	before, own, after := n.Text[:k.offset], n.Text[k.offset], n.Text[k.offset+1:]
	replacements := []string{"", "x" + string([]byte{own})}
	for bit := range 8 {
		replacements = append(replacements, string([]byte{own ^ 1<<bit}))
	}
	for _, replacement := range replacements {
		n.Text = before + replacement + after
		s.try(input.with(k.at, n))
	}
}

// varyFields gives each number and text of some findings another value in turn. A finding has come by its
// values on the way to other arms, and those may be just the ones for which a wrong arm gives the right result.
func (s *search) varyFields() {
	const mostFields = 16
	limit := s.work + s.judge.request.Work/8
	for _, i := range s.random.Perm(len(s.corpus)) {
		if s.corpus[i].novelty < newWay {
			continue
		}
		ordinary := s.ordinary(s.shapes.arguments, *s.corpus[i].input)
		input := s.shapes.treeOf(&ordinary)
		for _, at := range s.random.Perm(len(input))[:min(len(input), mostFields)] {
			switch of := input[at].shape; {
			case s.work > limit || s.judge.isOver():
				return
			case of.form == textForm:
				s.try(input.with(at, node{Text: s.letters(2 + s.random.IntN(6))}))
			case of.form == integerForm || of.form == floatForm:
				s.try(input.with(at, s.ordinary(of, s.invent(of))))
			}
		}
	}
}

// tryTexts puts each text of the static values into some input, and if it may be a pattern, what it may match.
func (s *search) tryTexts(texts []string) {
	const guessesPerPattern = 8
	limit := s.work + s.judge.request.Work/12
	for _, text := range texts {
		guesses := []string{text}
		for i := 0; i < guessesPerPattern && strings.ContainsAny(text, "*?["); i++ {
			guesses = append(guesses, s.fillPattern(text))
		}
		for _, guess := range guesses {
			input := s.shapes.treeOf(s.someInput())
			s.work += len(input)
			if s.work > limit || s.isOver() {
				return
			}
			if at := s.someText(input); at > 0 {
				s.try(input.with(at, node{Text: guess}))
			}
		}
	}
}

// someText returns the index of a place that holds a text, or 0 if there is none.
func (s *search) someText(input tree) int {
	for _, at := range s.random.Perm(len(input)) {
		if input[at].shape.form == textForm {
			return at
		}
	}
	return 0
}
