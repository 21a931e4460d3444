package gosource

import (
	"context"
	"fmt"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/internal/gosrc/complete"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
)

// Review judges an admitted residual, and finds what its glue needs. It reports every place where the residual falls
// back to the original: as a refusal if that would be wrong or pointless, and otherwise as a warning.
func (s *Sources) Review(ctx context.Context, i *Instance, residual []byte) (warnings diag.List, err error) {
	program, err := canon.DecodeProgram(residual)
	if err != nil {
		return nil, err
	}
	lowered := i.group.lowered
	if i.needs, err = complete.NeedsOf(lowered, &i.lowered, program); err != nil {
		return nil, i.refuseStatics(err.Error())
	}
	glue, whyNoOriginal := i.needs.Glue(nil)
	if i.group.job.File == "" {
		whyNoOriginal = "" // no Go is wanted
	}

	entry := inspect(program)
	var refused, warned []cause
	for _, number := range entry.sites() {
		if number < 0 || number >= int64(len(lowered.Sites)) {
			return nil, fmt.Errorf("the residual falls back at site %d, which its source does not have", number)
		}
		site := lowered.Sites[number]
		isChosen := number == golowered.Unprofitable
		if isChosen && i.judge(site, entry.bails[number], true, whyNoOriginal).code == codeFallback {
			continue // there is nothing for the user to mend
		}
		if v := i.judge(site, entry.bails[number], entry.returns, whyNoOriginal); !v.refuses() {
			warned = append(warned, cause{site, v})
		} else {
			refused = append(refused, cause{site, v})
		}
	}
	if refused != nil && i.canGiveUp(refused) {
		return s.giveUp(ctx, i, program, refused)
	}
	i.fallsBack = len(entry.bails) > 0
	warnings = slices.Concat(i.warnOfVariables(), i.describe(warned))
	switch {
	case refused != nil:
		return warnings, problem.Refused.Wrap(i.describe(refused))
	case glue == nil && whyNoOriginal != "":
		return warnings, i.refuseStatics(whyNoOriginal)
	}
	return warnings, nil
}

// A verdict is what it means for the generated function that it may fall back somewhere.
type verdict struct {
	code diag.Code
	// headline is short enough for a first line. detail, which may be empty, follows the causes.
	headline, detail, hint string
}

const codeFallback diag.Code = "Fallback"

var notSpecialized = verdict{
	code: CodeNotSpecialized, headline: "every call goes to the original",
	hint: "that is right, but no faster; " + seeManual,
}

// CodeNotSpecialized says that a generated function, or a new body, would only call the original.
const CodeNotSpecialized diag.Code = "NotSpecialized"

func (v verdict) refuses() bool { return v.code != codeFallback && v != notSpecialized }

const seeManual = "docs/go-source.md has the subset"

// judge takes an effect that may come before a site, and whether any call of the entry returns.
func (i *Instance) judge(site golowered.Site, effect int64, returns bool, whyNoOriginal string) verdict {
	switch {
	case site.WritesStatic:
		return verdict{
			code: "WritesStatic", headline: "what is static must never change",
			hint: "keep what changes in a local variable or in a dynamic parameter",
		}
	case site.IsWhole && whyNoOriginal == "":
		return notSpecialized
	case !returns && !site.IsWhole:
		return verdict{
			code: "OutsideSubset", headline: "every call would fall back",
			hint: "rewrite this, or move it out of the entry; " + seeManual,
		}
	case i.StandsAlone():
		return verdict{
			code: "OutsideSubset", headline: "a file that stands alone cannot fall back",
			hint: "rewrite this, or generate the file into the source package",
		}
	case effect != none:
		return verdict{
			code: "WriteBeforeFallback", headline: "a fall-back can follow a write",
			detail: "the original would repeat " + i.describeEffect(effect),
			hint:   "do this before that, or rewrite it; " + seeManual,
		}
	case whyNoOriginal != "":
		return noOriginal(whyNoOriginal)
	}
	return verdict{
		code: codeFallback, headline: "a call that gets here falls back",
		hint: "that is right, but slow; " + seeManual,
	}
}

func noOriginal(whyNot string) verdict {
	return verdict{
		code: "NoOriginal", headline: "there is no original to fall back to", detail: whyNot,
		hint: "rewrite this; or " + howToHaveOriginal,
	}
}

const howToHaveOriginal = "give the gocall all that it needs as arguments, such as file(...), and leave out of them " +
	"what is sensitive or never read; docs/go-builds.md has the rules"

// describeEffect names the first place that uses a glue function. Others may share it.
func (i *Instance) describeEffect(foreign int64) string {
	writes := i.group.lowered.Writes
	at := slices.IndexFunc(writes, func(write golowered.Write) bool { return write.Foreign == foreign })
	if at < 0 || writes[at].Position.File == "" {
		return "a write or a call that comes before"
	}
	return "a write or a call, such as that at " + baseName(writes[at].Position)
}

// refuseStatics refuses a residual that needs a static value which the generated file cannot get.
func (i *Instance) refuseStatics(whyNot string) error {
	refusal := diag.New("NoOriginal", "%s needs a static value when it runs\n%s", i.group.job.Func, fill(whyNot)).
		Try("%s", fill(howToHaveOriginal))
	refusal.Place = i.placeOf("")
	return problem.Refused.Wrap(refusal)
}

// KeepsEntry reports whether the generated function only calls the original. It is for a residual that was reviewed.
func (i *Instance) KeepsEntry() bool { return i.needs != nil && i.needs.KeepsEntry }
