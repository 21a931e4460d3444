// Package diag is the one diagnostic type. It goes from a kernel, over the
// stage protocol, to the terminal and to JSON.
package diag

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Code is the stable, CamelCase name of a kind of fault.
type Code string

// A Place says where a fault is. A stage knows only Artifact, Node and Budget; the host
// fills in the rest from the user's files. Any field may be empty.
type Place struct {
	// Artifact is the file or layer at fault, such as "source" or "b0.request".
	Artifact string `json:"artifact,omitempty"`
	// Node is a part of a program: a node ("function[2].LetNext[0]"), a
	// function ("function[2]") or a local ("function[2].local[7]"). It is in the
	// source program unless Artifact is "residual".
	Node string `json:"node,omitempty"`
	// Budget names the budget that is used up or wrong, such as "max_proof_steps". If there is no Node, the host
	// shows where the user set it.
	Budget string `json:"budget,omitempty"`

	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`   // from 1
	Column int    `json:"column,omitempty"` // from 1, in characters
	// Snippet is the text of that line.
	Snippet string `json:"snippet,omitempty"`
}

// String gives the most precise form known: file:line:column, else the node,
// else the artifact.
func (p Place) String() string {
	switch {
	case p.File != "" && p.Line > 0 && p.Column > 0:
		return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
	case p.File != "" && p.Line > 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	case p.File != "":
		return p.File
	case p.Node != "":
		return p.Node
	}
	return p.Artifact
}

// A Diagnostic names a cause, its place, and what to try.
//
// Message and Hint may mention a part of the source program in any form that
// Place.Node takes. The host shows the user's name or line in its place.
type Diagnostic struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Place   Place  `json:"place,omitzero"`
	Hint    string `json:"hint,omitempty"`
}

// New makes a diagnostic with a formatted message.
func New(code Code, format string, args ...any) Diagnostic {
	return Diagnostic{Code: code, Message: fmt.Sprintf(format, args...)}
}

// At returns d placed at a node, function or local.
func (d Diagnostic) At(node string) Diagnostic {
	d.Place.Node = node
	return d
}

// In returns d placed in an artifact.
func (d Diagnostic) In(artifact string) Diagnostic {
	d.Place.Artifact = artifact
	return d
}

// InBudget returns d placed at a budget, by the name that users set it under.
func (d Diagnostic) InBudget(name string) Diagnostic {
	d.Place.Budget = name
	return d
}

// Try returns d with a formatted hint.
func (d Diagnostic) Try(format string, args ...any) Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

func (d Diagnostic) Error() string {
	if place := d.Place.String(); place != "" {
		return fmt.Sprintf("%s: %s: %s", place, d.Code, d.Message)
	}
	return fmt.Sprintf("%s: %s", d.Code, d.Message)
}

// A List is several diagnostics as one error.
type List []Diagnostic

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, d := range l {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}

// Err returns l as an error, or nil if it is empty.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l
}

// In returns a copy of l with every diagnostic placed in an artifact.
func (l List) In(artifact string) List {
	placed := make(List, len(l))
	for i, d := range l {
		placed[i] = d.In(artifact)
	}
	return placed
}

// Codes returns the distinct codes of l, sorted.
func (l List) Codes() []Code {
	codes := make([]Code, len(l))
	for i, d := range l {
		codes[i] = d.Code
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

// From returns the diagnostics that err holds or wraps. It returns nil for any
// other error, which is how a refusal is told from a failure.
func From(err error) List {
	if l, ok := errors.AsType[List](err); ok {
		return l
	}
	if d, ok := errors.AsType[Diagnostic](err); ok {
		return List{d}
	}
	return nil
}
