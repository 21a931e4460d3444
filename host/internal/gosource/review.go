package gosource

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/internal/golowered"
)

// Review judges an admitted residual. It refuses one whose fall-backs to the original would be
// wrong or pointless. Otherwise it warns of each of them.
func (i *Instance) Review(residual []byte) (warnings diag.List, err error) {
	program, err := canon.DecodeProgram(residual)
	if err != nil {
		return nil, err
	}
	lowered, job := i.group.lowered, i.group.job
	writes := map[int64]bool{}
	for _, write := range lowered.Writes {
		writes[write.Foreign] = true
	}
	entry, raised := inspect(program, writes)
	var sites, writesStatic []golowered.Site
	for _, number := range raised {
		sites = append(sites, lowered.Sites[number])
		if lowered.Sites[number].WritesStatic {
			writesStatic = append(writesStatic, lowered.Sites[number])
		}
	}

	rewrite := "rewrite this, "
	if len(i.group.warnings) > 0 {
		rewrite = "if this is for a variable that is not folded, see its warning; otherwise rewrite this, "
	}
	var refusals diag.List
	switch {
	case len(writesStatic) > 0:
		refusals = i.describe(writesStatic, "WritesStatic",
			"%s: what is static must never change",
			"keep what changes in a local variable or in a dynamic parameter")
	case len(sites) > 0 && !entry.returns:
		refusals = i.describe(sites, "OutsideSubset", "%s is outside the subset, and no call of "+job.Entry+
			" returns without leaving the subset", rewrite+"or move it out of the entry; "+seeManual)
	case len(sites) > 0 && job.StandAlone:
		refusals = i.describe(sites, "OutsideSubset", "%s is outside the subset, and a file that stands alone cannot "+
			"fall back to the original", rewrite+"or generate the file into the source package; "+seeManual)
	case entry.lateBail != none:
		at := slices.IndexFunc(lowered.Writes, func(w golowered.Write) bool { return w.Foreign == entry.earlyWrite })
		write := strings.ReplaceAll(i.owner.place(lowered.Writes[at].Position).String(), "%", "%%")
		refusals = i.describe(lowered.Sites[entry.lateBail:][:1], "WriteBeforeFallback",
			"%s is outside the subset, and can follow the write at "+write+", which the original would make again",
			"do this before the first write, or rewrite it; "+seeManual)
	}
	if refusals == nil {
		refusals = i.refuseWithoutOriginal(sites)
	}
	if refusals != nil {
		const most = 10
		return nil, problem.Refused.Wrap(refusals[:min(len(refusals), most)])
	}
	warnings = i.describe(sites, "Fallback",
		"%s is outside the subset, so a call that gets here falls back to the original",
		"such a call is right, but slower than the original; "+seeManual)
	return warnings, nil
}

// refuseWithoutOriginal refuses a function that may have to call the original, if it cannot make the static values.
func (i *Instance) refuseWithoutOriginal(sites []golowered.Site) diag.List {
	job := i.group.job
	_, whyNot := i.lowered.Original.Compose(nil)
	switch {
	case whyNot == "" || job.File == "":
		return nil
	case len(sites) > 0:
		return i.describe(sites, "NoOriginal", "%s is outside the subset, and the original cannot be called instead: "+
			strings.ReplaceAll(whyNot, "%", "%%"), "rewrite this; or "+howToHaveOriginal)
	case i.group.lowered.TestsOverlap:
		refusal := diag.New("NoOriginal", "%s has to call %s if the slices that it is given overlap, and cannot: %s",
			job.Func, job.Entry, whyNot).Try("%s", howToHaveOriginal)
		refusal.Place = i.placeOf("")
		return diag.List{refusal}
	}
	return nil
}

const howToHaveOriginal = "give the gocall all that it needs as arguments, such as file(...), and leave out of them " +
	"what is sensitive or never read; docs/go-builds.md has the rules"

const seeManual = "docs/go-source.md has the subset"

// describe gives a diagnostic for each distinct site. The format takes the site's reason.
func (i *Instance) describe(sites []golowered.Site, code diag.Code, format, hint string) diag.List {
	var list diag.List
	for _, site := range sites {
		d := diag.New(code, format, site.Reason).Try("%s", hint)
		d.Place = i.owner.place(site.Position)
		if d.Place.File == "" {
			d.Place = i.spec.Place("entry")
		}
		same := func(other diag.Diagnostic) bool {
			return other.Place == d.Place && strings.HasPrefix(other.Message, d.Message)
		}
		if !slices.ContainsFunc(list, same) {
			d.Message += i.chain(site.Calls)
			list = append(list, d)
		}
	}
	return list
}

// chain describes the calls that lead to a site, or is empty if it is in the entry.
func (i *Instance) chain(calls []golowered.Call) string {
	if len(calls) == 0 {
		return ""
	}
	var links []string
	for _, call := range calls {
		link := call.Callee
		if call.Position.File != "" {
			link += " at " + baseName(call.Position)
		}
		links = append(links, link)
	}
	return fmt.Sprintf(" (%s calls %s)", i.group.job.Entry, strings.Join(links, ", which calls "))
}
