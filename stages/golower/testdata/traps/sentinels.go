package traps

import (
	"errors"
	"io"

	"traps/lib"
)

// No variable holds any of these errors by itself, so each is reached by its path.

type refusal struct {
	prefix string
	err    error
}

type denial struct{ code int }

func (*denial) Error() string { return "denied" }

var (
	refusals = []refusal{{"a", errors.New("first")}, {"b", errors.New("second")}, {"c", nil}}
	byCode   = map[int]error{4: errors.New("four"), -1: &denial{1}}
	byWord   = map[string]*refusal{"a\n\"": {err: errors.New("odd")}, "": {err: errors.New("empty")}}
	policy   = &struct {
		denied *denial
		nested [2]refusal
	}{&denial{2}, [2]refusal{1: {err: errors.New("nested")}}}
	byRatio = map[float64]error{1: errors.New("one")}
)

func trapErrorsInATable(i int) error { return refusals[i].err }

func trapErrorsInMaps(code int, word string) (error, error) {
	if found := byWord[word]; found != nil {
		return byCode[code], found.err
	}
	return byCode[code], nil
}

func trapErrorsInFields(i int) (*denial, error) { return policy.denied, policy.nested[i].err }

// Bails: to which the generated file has no way
func trapErrorWithNoPath(x float64) error { return byRatio[x] }

var (
	// Anyone may assign the exported variables, but not the table.
	exportedErrors = [...]error{io.EOF, lib.ErrPublic}
	firstChoice    = errors.New("chosen")
	// ErrLater holds the same error for now.
	ErrLater = firstChoice
)

// Nothing is frozen.
func trapTableOfExportedErrors(i int) error { return exportedErrors[i] }

// Nothing is frozen.
func trapErrorThatAnotherHolds(isEarly bool) error {
	if isEarly {
		return firstChoice
	}
	return ErrLater
}
