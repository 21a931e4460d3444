package gosource

import (
	"bytes"

	"github.com/nauxflow/nauxflow/canon"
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
	original, whyNot := i.lowered.Original.Compose(mustRepeat)
	if whyNot != "" {
		return Glue{}, whyNot
	}
	return Glue{gofile.JoinGlue(i.Glue, original), i.lowered.Original.Exposed(mustRepeat)}, ""
}

// ExposedByFallBack is Glue.Exposed for the original that a residual calls itself, if it ever does.
func (i *Instance) ExposedByFallBack(residual []byte) []string {
	exposed := i.lowered.Original.Exposed(nil)
	if len(exposed) == 0 || i.group.lowered.TestsOverlap {
		return exposed
	}
	if program, err := canon.DecodeProgram(residual); err == nil {
		if _, raised := inspect(program, nil); len(raised) == 0 {
			return nil
		}
	}
	return exposed
}
