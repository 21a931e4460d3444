// Package lib is a library with things that its importers cannot name.
package lib

import "errors"

var (
	ErrPublic  = errors.New("public")
	errPrivate = errors.New("private")
	squares    = []int{0, 1, 4, 9}
)

// Stamp has a hidden field.
type Stamp struct {
	Day    int
	hidden int
}

func (s Stamp) Hidden() int { return s.hidden }

func Square(n int) (int, error) {
	switch {
	case n < 0:
		return 0, ErrPublic
	case n >= len(squares):
		return 0, errPrivate
	}
	return squares[n], nil
}
