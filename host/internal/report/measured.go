package report

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"

	"github.com/nauxflow/nauxflow/host/internal/text"
)

// Measured is how one function from a Go source fared against its original, with which it agrees.
type Measured struct {
	Function string `json:"function"`
	Inputs   int    `json:"inputs"`
	Distinct int    `json:"distinct"`
	// Coverage is the share of the function's branch arms that were taken.
	Coverage float64 `json:"coverage"`
	// Fallbacks is the share of calls that fell back: of the samples, if there are any.
	Fallbacks float64 `json:"fallbacks"`
	// CallsOriginal says that the function does nothing else.
	CallsOriginal bool `json:"calls_original,omitempty"`
	// Gain is nil unless the functions were timed, and so are the costs of a call.
	Gain      *float64 `json:"gain"`
	Original  *Cost    `json:"original,omitempty"`
	Generated *Cost    `json:"generated,omitempty"`

	Entry      string `json:"-"`
	HasSamples bool   `json:"-"`
	// Arms counts all the function's branch arms.
	Arms int `json:"-"`
	// Skipped counts inputs that neither side finishes, and Varied those on which the original differs from itself.
	Skipped, Varied int `json:"-"`
	// Untried, if set, says why the search ended early.
	Untried string `json:"-"`
	// NumberBits, if set, is the size that integers were kept to.
	NumberBits int `json:"-"`
}

// A Cost is that of one call, on average.
type Cost struct {
	Nanoseconds float64 `json:"nanoseconds"`
	Allocations float64 `json:"allocations"`
}

// Tested says what the comparison reached.
func (m *Measured) Tested() string {
	summary := fmt.Sprintf("%s agrees with %s on %s, which gave %s",
		m.Function, m.Entry, text.Count(m.Inputs, "input"), text.Count(m.Distinct, "distinct result"))
	if m.Arms > 0 {
		summary += fmt.Sprintf(" and took %s of its %s", percent(m.Coverage), text.Count(m.Arms, "branch arm"))
	}
	if m.Skipped > 0 {
		summary += fmt.Sprintf("; skipped %d that did not finish", m.Skipped)
	}
	if m.NumberBits > 0 {
		summary += fmt.Sprintf(", and then kept integers to %d bits", m.NumberBits)
	}
	if m.Varied > 0 {
		summary += fmt.Sprintf("; on %d the original differs from itself", m.Varied)
	}
	if m.Untried != "" {
		summary += "; the search ended early, since " + m.Untried
	}
	return summary
}

func (m *Measured) print(p *text.Printer) {
	// Timing is not exact enough to tell a smaller gain from none.
	const leastGain = 1.05
	p.Printf("  tested: %s", m.Tested())
	switch {
	case m.CallsOriginal:
		p.Printf("  gained: %s, since no faster form was found",
			p.Paint(text.Yellow, "nothing; "+m.Function+" only calls "+m.Entry))
	case m.Gain == nil && m.HasSamples:
		p.Printf("  gained: not timed; %s of the samples fall back", percent(m.Fallbacks))
	case m.Gain == nil:
		p.Printf("  gained: not measured; to time %s, set samples to a function that makes your typical calls",
			m.Function)
	case *m.Gain < leastGain:
		p.Printf("  gained: %s, at %.2f times its speed: %s",
			p.Paint(text.Yellow, "nothing; "+m.Function+" is no faster than "+m.Entry), *m.Gain, m.costs())
	default:
		p.Printf("  gained: %s is %.2f times as fast: %s", m.Function, *m.Gain, m.costs())
	}
}

func (m *Measured) costs() string {
	allocations := func(cost *Cost) string { return humanize.FtoaWithDigits(math.Round(100*cost.Allocations)/100, 2) }
	return fmt.Sprintf("%.1f -> %.1f ns and %s -> %s allocations a call; %s of the samples fall back",
		m.Original.Nanoseconds, m.Generated.Nanoseconds, allocations(m.Original), allocations(m.Generated),
		percent(m.Fallbacks))
}

// percent rounds down, so that only all is 100%, and says so if some rounds to none.
func percent(share float64) string {
	if share > 0 && share < 0.01 {
		return "under 1%"
	}
	return fmt.Sprintf("%d%%", int(100*share+1e-9))
}
