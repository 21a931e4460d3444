package gosource

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
)

// This file tells the user why a function falls back. A cause may lie deep in a library, so it is shown at the last
// line of the user's own that leads there.

// A cause is a site that a residual may raise.
type cause struct {
	golowered.Site
	verdict
}

// describe gives one diagnostic for each line of the user's and each verdict, with all the causes there.
func (i *Instance) describe(causes []cause) (list diag.List) {
	type heading struct {
		at golowered.Position
		verdict
	}
	var headings []heading
	texts := map[heading][]string{}
	for _, c := range causes {
		at, text := i.explain(c.Site)
		h := heading{at, c.verdict}
		h.hint = fill(h.hint)
		if variable := i.variableOf(c.Site); variable != "" && !c.WritesStatic {
			h.hint = freezingHint(variable)
		}
		if texts[h] == nil {
			headings = append(headings, h)
		}
		if !slices.Contains(texts[h], text) {
			texts[h] = append(texts[h], text)
		}
	}
	slices.SortStableFunc(headings, func(a, b heading) int {
		return cmp.Or(cmp.Compare(a.at.File, b.at.File), cmp.Compare(a.at.Line, b.at.Line))
	})
	for _, h := range headings {
		lines := append([]string{h.headline}, texts[h]...)
		if h.detail != "" {
			lines = append(lines, fill(h.detail))
		}
		d := diag.New(h.code, "%s", strings.Join(lines, "\n")).Try("%s", h.hint)
		d.Place = i.owner.place(h.at)
		if d.Place.File == "" {
			d.Place = i.spec.Place("entry")
		}
		list = append(list, d)
	}
	return list
}

// explain returns the user's line for a site, and some lines that say what is there and how a call gets there.
func (i *Instance) explain(site golowered.Site) (at golowered.Position, text string) {
	at, text = site.Position, "because of "+site.Reason
	if !i.owner.loaded.IsOwn(at.File) {
		if at.File != "" {
			text += ", at " + baseName(at)
		}
		at = golowered.Position{}
		for _, call := range site.Calls {
			if i.owner.loaded.IsOwn(call.Position.File) {
				at = call.Position
			}
		}
	}
	if len(site.Calls) == 0 {
		return at, fill(text)
	}
	return at, fill(text) + "\n" + fill(chain(i.group.job.Entry, site.Calls))
}

// chain describes the calls that lead to a site. Of many, it leaves out the middle.
func chain(entry string, calls []golowered.Call) string {
	var links []string
	for _, call := range calls {
		link := call.Callee
		if call.Position.File != "" {
			link += " at " + baseName(call.Position)
		}
		links = append(links, link)
	}
	const atEachEnd, joint = 3, ", which calls "
	if last := len(links) - atEachEnd; last > atEachEnd+1 {
		return fmt.Sprintf("(%s calls %s, which by %d more calls gets to %s)", entry,
			strings.Join(links[:atEachEnd], joint), last-atEachEnd, strings.Join(links[last:], joint))
	}
	return fmt.Sprintf("(%s calls %s)", entry, strings.Join(links, joint))
}

// fill breaks text into lines that fit 80 columns when a diagnostic indents them.
func fill(text string) string {
	const width = 72
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+1+len(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}
