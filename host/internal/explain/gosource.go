package explain

import (
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/host/internal/declare"
)

// GoLines explains a source that was lowered from Go, given the stock specializer's report. It
// returns the lines of each Go function that was reached.
func GoLines(source *declare.Source, report *canon.R1Report) []Line {
	fates := map[uint32]*lineFate{}
	accounts := map[core.FunctionID]*canon.R1Function{}
	for i := range report.Functions {
		accounts[report.Functions[i].ID] = &report.Functions[i]
	}
	for _, function := range source.Program.Functions {
		names, account := source.Names.Function(function.ID), accounts[function.ID]
		for _, op := range operationsOf(function) {
			span := names.Nodes[op.number]
			if fates[span.Start] == nil {
				fates[span.Start] = &lineFate{}
			}
			fate := canon.Fate(0)
			if account != nil {
				fate = account.Fates[op.number]
			}
			fates[span.Start].add(op, fate)
		}
	}
	return listedLines(source.Names.Text, fates)
}

// A lineFate gathers what became of the operations of one Go line.
type lineFate struct {
	folded, kept       bool
	decided, undecided bool
	fallsBack          bool
}

func (l *lineFate) add(op operation, fate canon.Fate) {
	kept, branch := fate&canon.Kept != 0, op.Exit != nil && len(op.Exit.Arms) > 0
	// Jumps and the packing of values are the lowering's own, and say nothing of what the line computes.
	plumbing := op.Exit != nil && op.Exit.Kind == core.TailCall
	if op.Let != nil {
		plumbing = slices.Contains([]core.RValueKind{core.Use, core.Tuple, core.Project}, op.Let.Value.Kind)
	}
	l.folded = l.folded || fate&canon.Folded != 0 || plumbing && kept
	l.kept = l.kept || kept && !plumbing
	l.decided = l.decided || branch && fate&canon.Folded != 0
	l.undecided = l.undecided || branch && kept
	l.fallsBack = l.fallsBack || kept && op.Exit != nil && op.Exit.Kind == core.Raise && op.Exit.Fault == core.Bail
}

func (l *lineFate) describe() (Fate, []string) {
	switch {
	case l == nil:
		return "", nil
	case l.fallsBack:
		return Kept, []string{"outside the subset: a call that gets here falls back to the original"}
	case l.kept && l.decided && l.undecided:
		return Partly, nil
	case l.kept:
		return Kept, nil
	case l.folded:
		return Evaluated, nil
	}
	return Removed, nil
}

// listedLines leaves out the functions that were never reached, but for the source package's own.
func listedLines(listing string, fates map[uint32]*lineFate) []Line {
	var lines, function []Line
	folder := func(file string) string { return file[:strings.LastIndexByte(file, '/')+1] }
	flush := func() {
		reached := slices.ContainsFunc(function, func(l Line) bool { return l.Fate != "" && l.Fate != Removed })
		if len(function) > 0 && (reached || len(lines) == 0 || folder(function[0].File) == folder(lines[0].File)) {
			function[0].Starts = true
			lines = append(lines, function...)
		}
		function = nil
	}
	next, offset := Line{}, uint32(0)
	for text := range strings.Lines(listing) {
		if file, number, ok := declare.ReadGoHeading(text); ok {
			flush()
			next = Line{File: file, Number: number}
		} else {
			next.Text = strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\t", "    ")
			next.Fate, next.Why = fates[offset].describe()
			function = append(function, next)
			next.Number++
		}
		offset += uint32(len(text))
	}
	flush()
	return lines
}
