package diag_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/diag"
)

func TestAPlaceIsAsPreciseAsIsKnown(t *testing.T) {
	for want, place := range map[string]diag.Place{
		"a.nx:2:3":    {File: "a.nx", Line: 2, Column: 3, Node: "function[0]"},
		"a.nx:2":      {File: "a.nx", Line: 2},
		"a.nx":        {File: "a.nx", Node: "function[0]"},
		"function[0]": {Node: "function[0]", Artifact: "source"},
		"source":      {Artifact: "source"},
	} {
		if got := place.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestARefusalIsToldFromAFailure(t *testing.T) {
	a, b := diag.New("A", "first"), diag.New("B", "second")
	for _, c := range []struct {
		err  error
		want []diag.Code
	}{
		{fmt.Errorf("wrapped: %w", a), []diag.Code{"A"}},
		{diag.List{b, a, b}, []diag.Code{"A", "B"}},
		{errors.New("a failure"), nil},
		{diag.List{}.Err(), nil},
	} {
		if got := diag.From(c.err).Codes(); !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v, want %v", c.err, got, c.want)
		}
	}
}
