// Package exit gives each error its exit code.
package exit

import (
	"errors"

	"github.com/nauxflow/nauxflow/diag"
)

// A Code is the status that a command ends with.
type Code int

// The codes. Where several apply, the highest wins.
const (
	Done    Code = iota
	Refused      // refused or rejected
	Usage        // bad usage, HCL or source text
	Failed       // a stage or the machine failed
)

type coded struct {
	error
	code Code
}

func (c coded) Unwrap() error { return c.error }

// Wrap gives err this code, unless it is nil or has one.
func (c Code) Wrap(err error) error {
	if _, has := errors.AsType[coded](err); has || err == nil {
		return err
	}
	return coded{err, c}
}

// Of returns the code of err. An error that was given none is a failure, so that
// nothing unforeseen is taken for a verdict.
func Of(err error) Code {
	if c, has := errors.AsType[coded](err); has {
		return c.code
	}
	if err != nil {
		return Failed
	}
	return Done
}

// Diagnostics returns what err holds, or else err itself as one diagnostic.
func Diagnostics(err error) diag.List {
	if list := diag.From(err); list != nil || err == nil {
		return list
	}
	if Of(err) == Usage {
		return diag.List{diag.New("BadUsage", "%v", err).Try("see nauxflow --help")}
	}
	return diag.List{diag.New("Failure", "%v", err)}
}

// Rewrite returns err with each diagnostic changed, and the same code.
func Rewrite(err error, change func(*diag.Diagnostic)) error {
	list := append(diag.List(nil), Diagnostics(err)...)
	for i := range list {
		change(&list[i])
	}
	return Of(err).Wrap(list.Err())
}
