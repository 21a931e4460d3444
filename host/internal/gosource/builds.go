package gosource

import (
	"bytes"

	"github.com/nauxflow/nauxflow/internal/gobuilds"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// Builds says in which builds an instance's function is right. All the keys of a block have the same.
func (i *Instance) Builds() *gobuilds.Function {
	used, loaded := i.Used()
	return gobuilds.NewSource(loaded).Examine(i.group.job, used)
}

// StandsAlone reports whether the instance's file is outside the source package, and so has no original.
func (i *Instance) StandsAlone() bool { return i.group.job.StandAlone }

// GlueFor returns the instance's glue with an original that is right in some other builds, or a clause that says
// why there is none. With otherUnicode, those may also have other Unicode tables. residual is the instance's.
func (i *Instance) GlueFor(function *gobuilds.Function, builds gobuilds.Set, otherUnicode bool, residual []byte) (
	glue []byte, whyNot string,
) {
	if i.StandsAlone() {
		return nil, "a file that stands alone has no original to call"
	}
	mustRepeat := function.MustRepeat(builds, otherUnicode)
	for _, static := range i.lowered.Original.Statics {
		for _, secret := range static.Secrets {
			if !bytes.Contains(residual, []byte(secret)) {
				mustRepeat[static.Parameter] = "it has sensitive text that the generated code does not need"
			}
		}
	}
	original, whyNot := i.lowered.Original.Compose(mustRepeat)
	if whyNot != "" {
		return nil, whyNot
	}
	return gofile.JoinGlue(i.Glue, original), ""
}
