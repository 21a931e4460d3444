package golower

import (
	"fmt"
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
)

// A site is a reason to call the original. The code gets there by raising Bail, or by needing the real form of a wrap
// that has none.
type site struct {
	origin
	reason       string
	writesStatic bool
	// These are as in [golowered.Site].
	isWhole, isOfValue bool
}

// unfollowed is site 0, for static data whose column the specializer has given up knowing.
var unfollowed = site{reason: "static data that takes too many values to follow"}

// unprofitable is the site [golowered.Unprofitable].
var unprofitable = site{reason: "code that is no faster if it is specialized"}

// buildable is the site of a wrap that has a real form.
var buildable = integer(-1)

func (l *lowering) numberOf(s site) int64 {
	if _, known := l.siteNumbers[s]; !known {
		l.siteNumbers[s], l.sites = int64(len(l.sites)), append(l.sites, s)
	}
	return l.siteNumbers[s]
}

// siteHere returns the number of a site at the current instruction. Its reason is a noun phrase.
func (b *builder) siteHere(format string, args ...any) int64 {
	return b.numberOf(site{origin: b.origin, reason: fmt.Sprintf(format, args...)})
}

// bail ends the path at something that Core cannot do.
func (b *builder) bail(format string, args ...any) value {
	return b.raise(core.Bail, b.siteHere(format, args...))
}

// bailOnStaticWrite ends the path at a write that no fall-back can make right.
func (b *builder) bailOnStaticWrite() value {
	const reason = "a write to a static value or a frozen variable"
	return b.raise(core.Bail, b.numberOf(site{origin: b.origin, reason: reason, writesStatic: true}))
}

// describeSite counts any site as a write to a static value if the original can make one. Later calls of the
// generated function would then work from a stale value.
func (l *lowering) describeSite(s site) golowered.Site {
	described := golowered.Site{
		Reason: s.reason, Position: l.Position(s.pos), WritesStatic: s.writesStatic,
		IsWhole: s.isWhole, IsOfValue: s.isOfValue,
	}
	if write := l.writes.first; write != nil && !s.writesStatic && !s.isWhole {
		described.WritesStatic = true
		described.Reason += ", after which the original may write to a static value or a frozen variable (" +
			l.Position(write.Pos()).String() + ")"
	}
	for r := s.routine; r != nil && r.caller.routine != nil; r = r.caller.routine {
		call := golowered.Call{Callee: l.NameOf(r.function), Position: l.Position(r.caller.pos)}
		described.Calls = append(described.Calls, call)
	}
	slices.Reverse(described.Calls)
	return described
}
