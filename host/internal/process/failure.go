package process

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/nauxflow/nauxflow/diag"
)

const (
	faultHint = "this is a fault of the plugin or the machine, and says nothing of your program; " +
		"NAUXFLOW_LOG=debug shows all that it writes"
	readHint = "a confined stage sees only the system's folders: if it needs a library or file from elsewhere, " +
		"add that path to read in its plugin block; NAUXFLOW_LOG=debug shows all that it writes"
)

func fault(format string, args ...any) diag.Diagnostic {
	return diag.New("StageFailed", format, args...).Try(faultHint)
}

func pastLimit(what, attribute, limit string) diag.Diagnostic {
	return diag.New("StageLimitExceeded", "%s its %s limit of %s", what, attribute, limit).
		Try("if the work really needs more, raise %s in a limits block, or pass --max-%[1]s", attribute)
}

// died says why a process ended by itself.
func (p *Process) died() error {
	if mentions(p.output.tail(), "out of memory", "cannot allocate memory") {
		return pastLimit("ran out of memory under", "memory", humanize.IBytes(p.limits.Memory))
	}
	return fault("%s", p.os.Ending())
}

// broke ends the process for a broken connection. If it is dying, how it died is the
// better cause, so the watcher waits a little for that.
func (p *Process) broke(cause error) {
	select {
	case p.broken <- cause:
	case <-p.life.Done():
	}
	<-p.life.Done()
}

// failure waits for the process, which must have been ended, and says what went wrong.
func (p *Process) failure() error {
	<-p.dead
	cause := context.Cause(p.life)
	d, ok := errors.AsType[diag.Diagnostic](cause)
	if !ok {
		return cause
	}
	if tail := p.output.tail(); tail != "" {
		d.Message += "\nthe end of its stderr:\n" + tail
	}
	mayLackFile := !p.output.hasGreeted() || mentions(d.Message, hiddenFileSigns...)
	if d.Hint == faultHint && p.confined && !p.plugin.Stock && mayLackFile {
		d.Hint = readHint
	}
	if d.Code != "NoSandbox" {
		d.Message = fmt.Sprintf("plugin %s (%s) %s", p.plugin.Name, p.plugin.Path, d.Message)
	}
	return d
}

// hiddenFileSigns are what loaders and runtimes say of a file that confinement hides.
var hiddenFileSigns = []string{
	"permission denied", "eacces", "accessdenied", "no such file", "shared librar", "shared object",
	"cannot open", "could not open", "can't open", "unable to access",
	"could not find", "cannot find", "no module named",
}

// mentions reports whether text has any of some lower-case phrases, in any case.
func mentions(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
