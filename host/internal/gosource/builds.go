package gosource

import (
	"bytes"

	"github.com/nauxflow/nauxflow/internal/gosrc/gobuilds"
)

// Builds says in which builds an instance's function is right. All the keys of a block have the same.
func (i *Instance) Builds() *gobuilds.Function {
	declarations, loaded := i.Used()
	return gobuilds.NewSource(loaded).Examine(i.group.job, declarations)
}

// StandsAlone reports whether the instance's file is outside the source package, and so has no original.
func (i *Instance) StandsAlone() bool { return i.group.job.StandAlone }

// A Glue is an instance's glue, with an original.
type Glue struct {
	Go []byte
	// Exposed says why, for each gocall whose arguments it holds whole.
	Exposed []string
}

// GlueFor returns the instance's glue with an original that is right in some other builds, or a clause that says
// why there is none. With otherUnicode, those may also have other Unicode tables. residual is the instance's.
func (i *Instance) GlueFor(function *gobuilds.Function, builds gobuilds.Set, otherUnicode bool, residual []byte) (
	glue Glue, whyNot string,
) {
	if i.StandsAlone() {
		return Glue{}, "a file that stands alone has no original to call"
	}
	mustRepeat := function.MustRepeat(builds, otherUnicode)
	for _, static := range i.lowered.Original.Statics {
		for _, secret := range static.Secrets {
			if !bytes.Contains(residual, []byte(secret)) {
				mustRepeat[static.Parameter] = "it has sensitive text that the generated code does not need"
			}
		}
	}
	whole, whyNot := i.needs.Glue(mustRepeat)
	if whyNot != "" {
		return Glue{}, whyNot
	}
	return Glue{whole, i.lowered.Original.Exposed(i.needs.MustRepeat(mustRepeat))}, ""
}

// Glue returns what joins the instance's residual to the user's types, once [Sources.Review] has passed that.
func (i *Instance) Glue() []byte {
	glue, _ := i.needs.Glue(nil)
	return glue
}

// ExposedByFallBack is Glue.Exposed for the static values that the generated function makes itself, if it ever does.
func (i *Instance) ExposedByFallBack() []string {
	if !i.fallsBack && !i.needs.MakesStatics() {
		return nil
	}
	return i.lowered.Original.Exposed(i.needs.MustRepeat(nil))
}
