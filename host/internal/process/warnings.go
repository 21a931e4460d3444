package process

import (
	"errors"
	"fmt"

	"google.golang.org/grpc/metadata"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/wire"
)

// Warnings returns what the stage warned of. It is for after [Process.Run], whether that gave outputs or a refusal.
func (p *Process) Warnings() diag.List { return p.warnings }

// readWarnings takes the warnings from the trailer of a call, and holds them to the rules for a refusal.
func (p *Process) readWarnings(trailer metadata.MD) error {
	const longest, longestArtifact = 2000, 80
	warnings, err := wire.WarningsIn(trailer)
	if err != nil {
		return fmt.Errorf("a warning is not a Diagnostic: %w", err)
	}
	for _, d := range warnings {
		if !codeForm.MatchString(string(d.Code)) {
			return errors.New("a warning needs a code of letters and digits")
		}
		d.Message, d.Hint = text.Cut(d.Message, longest), text.Cut(d.Hint, longest)
		d.Place.Artifact = text.Cut(d.Place.Artifact, longestArtifact)
		d.Place.Budget = text.Cut(d.Place.Budget, longestArtifact)
		p.warnings = append(p.warnings, d)
	}
	return nil
}
