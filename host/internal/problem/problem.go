// Package problem sorts errors into classes: a refusal, a user's mistake, or a failure.
// What a class means for a command's exit code is decided in package host.
package problem

import (
	"errors"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
)

// A Class is a way in which work can end.
type Class int

// The classes, from the mildest. Where several apply, the gravest counts.
const (
	None    Class = iota
	Refused       // a stage or the gate judged the input, and said no
	Invalid       // the command line, the HCL or the source text has a mistake
	Failed        // a stage or the machine failed, which says nothing about the input
)

type classified struct {
	error
	class Class
}

func (c classified) Unwrap() error { return c.error }

// Wrap puts err in this class, unless it is nil or already has one.
func (c Class) Wrap(err error) error {
	_, hasClass := errors.AsType[classified](err)
	if hasClass || err == nil {
		return err
	}
	return classified{err, c}
}

// ClassOf returns the class of err. An error that was given none is a failure, so that
// nothing unforeseen is taken for a verdict.
func ClassOf(err error) Class {
	if c, hasClass := errors.AsType[classified](err); hasClass {
		return c.class
	}
	if err != nil {
		return Failed
	}
	return None
}

// Diagnostics returns what err holds, or else err itself as one diagnostic.
func Diagnostics(err error) diag.List {
	if list := diag.From(err); list != nil || err == nil {
		return list
	}
	if ClassOf(err) == Invalid {
		return diag.List{diag.New("BadUsage", "%v", err).Try("see nauxflow --help")}
	}
	return diag.List{diag.New("Failure", "%v", err)}
}

// Rewrite returns err with each diagnostic changed, in the same class.
func Rewrite(err error, change func(*diag.Diagnostic)) error {
	list := slices.Clone(Diagnostics(err))
	for i := range list {
		change(&list[i])
	}
	return ClassOf(err).Wrap(list.Err())
}

// Join returns the distinct diagnostics of some errors, in the gravest of their classes.
// It returns nil if they all are.
func Join(errs ...error) error {
	var list diag.List
	gravest := None
	seen := map[diag.Diagnostic]bool{}
	for _, err := range errs {
		gravest = max(gravest, ClassOf(err))
		for _, d := range Diagnostics(err) {
			if !seen[d] {
				seen[d] = true
				list = append(list, d)
			}
		}
	}
	return gravest.Wrap(list.Err())
}
