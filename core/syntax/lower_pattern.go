package syntax

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// This file finds patterns that do not mean what they seem to. Most have one meaning all the same, which stored
// programs rely on, so they get a warning.

// checkConstructorPattern checks a pattern for a constructor of t that has this many fields.
func (b *builder) checkConstructorPattern(p pattern, t typ, fields int) {
	if len(p.binders) != fields {
		d := diag.New(core.InvalidCase, "%s has %d fields, and this names %d", p.text, fields, len(p.binders))
		b.report(p.at, d.Try("give each field a name, or _"))
	}
	b.requireDistinct("local", namesOf(p.binders))
	b.warnOfQualifier(p, t)
	if fields == 0 && p.qualifier.text == "" {
		b.warnIfHidden(p, "constructor")
	}
	for _, to := range p.binders {
		b.warnOfBinder(to)
	}
}

// warnOfQualifier warns unless what stands before a pattern's dot names the sum that is matched.
func (b *builder) warnOfQualifier(p pattern, matched typ) {
	qualifier := p.qualifier
	named, isType := b.types.resolved[qualifier.text]
	switch {
	case qualifier.text == "":
	case !matched.is(core.KindSum):
		d := diag.New(misleadingPattern, "`%.80s.` is ignored: this pattern is the constant %s", qualifier.text, p.text)
		b.warn(qualifier.at, d.Try("write just %s", p.text))
	case !isType:
		d := diag.New(misleadingPattern, "there is no type named %.80s: this pattern means %s.%s",
			qualifier.text, matched, p.text)
		b.warn(qualifier.at, d.Try("write %s.%s, or just %[2]s", matched, p.text))
	case named.isKnown() && !named.Equal(matched.Type):
		d := diag.New(misleadingPattern, "the value has type %s, and not %.80s: this pattern means %[1]s.%[3]s",
			matched, qualifier.text, p.text)
		b.warn(qualifier.at, d.Try("write %s.%s, or just %[2]s", matched, p.text))
	}
}

// warnIfHidden warns of a pattern that has the name of a local, which the same name in its arm would mean.
func (b *builder) warnIfHidden(p pattern, what string) {
	if b.lookUp(p.text) != nil {
		d := diag.New(misleadingPattern, "this pattern means the %s %s, and not the local that hides it", what, p.text)
		b.warn(p.at, d.Try("rename the local; to compare with its value, use `if`"))
	}
}

// warnOfBinder warns of a field's name that looks like a pattern of its own.
func (b *builder) warnOfBinder(to binder) {
	standsAlone := func(s *sum) bool { return len(s.decl.constructors[s.numbers[to.text]].fields) == 0 }
	what := "constant"
	if b.constants[to.text] == nil {
		what = "constructor"
		if !slices.ContainsFunc(b.types.owners[to.text], standsAlone) {
			return
		}
	}
	d := diag.New(misleadingPattern, "this binds a new local %s to any value, and does not compare with the %s %[1]s",
		to.text, what)
	b.warn(to.at, d.Try("patterns do not nest: give the field another name, and test it in the arm"))
}

// warnOfUnboundName warns if a choice, whose names are in scope, lacks one that another pattern of its arm binds.
// If the arm reads that name, there is an error too.
func (b *builder) warnOfUnboundName(c *choice) {
	for _, text := range c.bound {
		if b.lookUp(text).missingFrom != nil {
			d := diag.New(misleadingPattern, "both sides of `|` should bind the same names, "+
				"but this one does not bind %s", text)
			b.warn(c.at, d.Try("write _ for a field that the arm does not read"))
			return
		}
	}
}
