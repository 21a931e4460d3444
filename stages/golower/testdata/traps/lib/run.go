package lib

import "errors"

// A Step is one of a little program.
type Step struct {
	Add    int
	Divide bool
	Fail   string
}

type failure struct{ reason string }

// Abort ends the Run that it is called within.
func Abort(reason string) { panic(failure{reason}) }

// Run gives an error if a step fails. Any other panic goes on.
func Run(steps []Step, n int, last func(int) int) (result int, err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case failure:
			err = errors.New(thrown.reason)
		default:
			panic(thrown)
		}
	}()
	for _, step := range steps {
		n += step.Add
		if step.Divide {
			n = 12 / n
		}
		if step.Fail != "" && n < 0 {
			Abort(step.Fail)
		}
	}
	return last(n), nil
}
