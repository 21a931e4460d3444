package route

import (
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
)

func TestNarrowKeepsOnlyTheRowsThatAreWanted(t *testing.T) {
	// Rows 4 and 5 have no route.
	segments := []golowered.Segment{
		{Row: 0, Count: 4, Node: 1}, {Row: 6, Count: 2, Node: 2}, {Row: 8, Count: 3, Node: 3},
	}
	of := func(node int, row, count, skipped int64) piece {
		return piece{golowered.Segment{Row: row, Count: count, Node: node}, skipped}
	}
	for _, c := range []struct {
		name   string
		wanted []Rows
		want   []piece
	}{
		{"one row", []Rows{{2, 3}}, []piece{of(1, 2, 1, 2)}},
		{"neighbours, and one twice", []Rows{{2, 3}, {1, 2}, {2, 3}}, []piece{of(1, 1, 2, 1)}},
		{"neighbours in two segments", []Rows{{7, 8}, {8, 9}}, []piece{of(2, 7, 1, 1), of(3, 8, 1, 0)}},
		{"over a gap", []Rows{{3, 7}}, []piece{of(1, 3, 1, 3), of(2, 6, 1, 0)}},
		{"stretches that overlap", []Rows{{0, 3}, {1, 2}, {2, 4}}, []piece{of(1, 0, 4, 0)}},
		{"all", []Rows{{9, 10}, AllRows}, []piece{of(1, 0, 4, 0), of(2, 6, 2, 0), of(3, 8, 3, 0)}},
		{"in a gap", []Rows{{0, 1}, {4, 6}}, nil},
		{"past the end", []Rows{{11, 12}}, nil},
	} {
		if got, ok := narrow(segments, c.wanted); !slices.Equal(got, c.want) || ok != (c.want != nil) {
			t.Errorf("%s: got %v, %v", c.name, got, ok)
		}
	}
}
