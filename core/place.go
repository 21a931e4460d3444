package core

import (
	"fmt"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
)

// Place returns where a span starts in n's file.
func (n *Names) Place(s Span) diag.Place { return diag.PlaceIn(n.File, n.Text, int(s.Start)) }

// SpanOf returns the span of a part of p, in any form that diag.Place.Node takes.
func (n *Names) SpanOf(p *Program, part string) (Span, bool) {
	if _, span, ok := n.NameOf(part); ok {
		return span, true
	}
	path, ok := parsePath(part)
	f, names := p.Function(path.Function), n.Function(path.Function)
	if !ok || f == nil || names == nil {
		return Span{}, false
	}
	if number, ok := f.NumberOf(path); ok && number < len(names.Nodes) {
		return names.Nodes[number], true
	}
	return Span{}, false
}

// NameOf returns the name of a function or a local, given in the form that
// [FunctionID.Place] or [FunctionID.LocalPlace] writes, and where it is declared.
func (n *Names) NameOf(part string) (string, Span, bool) {
	var id FunctionID
	if _, err := fmt.Sscanf(part, "function[%d]", &id); err != nil || n.Function(id) == nil {
		return "", Span{}, false
	}
	f := n.Function(id)
	if part == id.Place() {
		return f.Name, f.Span, true
	}
	var local Local
	if _, err := fmt.Sscanf(strings.TrimPrefix(part, id.Place()), ".local[%d]", &local); err == nil {
		for _, l := range f.Locals {
			if l.Local == local {
				return l.Name, l.Span, true
			}
		}
	}
	return "", Span{}, false
}
