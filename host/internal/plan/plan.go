// Package plan is what to run and what came of it, as plain data. Artifacts appear as digests and plugins as names,
// with no path, pointer or function, so a plan means the same on any machine and survives encoding/json.
// [Artifacts] holds the bytes that the digests stand for.
package plan

import (
	"bytes"
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/sdk"
)

// The ports of a specialization's [Plan.Inputs].
const (
	SourcePort      = "source"
	B0RequestPort   = "b0_request"
	DeclarationPort = "declaration"
	NamesPort       = "names"
)

// A Plan is some steps, and the artifacts that they start from.
type Plan struct {
	// Inputs are the artifacts that the host made, by port. For a specialization they state what was declared.
	Inputs map[string]canon.Hash `json:"inputs"`
	// Steps are ordered so that each follows those that it needs.
	Steps []Step `json:"steps"`
	// Publish says what each file of the result is to hold.
	Publish map[string]Ref `json:"publish"`
	// Unvalidated allows publishing a program that no validator admitted.
	Unvalidated bool `json:"unvalidated,omitempty"`
}

// A Step is one operation on some inputs.
type Step struct {
	Name      string         `json:"name"`
	Signature sdk.Signature  `json:"signature"`
	Inputs    map[string]Ref `json:"inputs"`
	// Providers run it in turn, and the first one's outputs count. Only a swapped validator has two.
	Providers []Provider `json:"providers"`
}

// A Provider is a plugin, and the limits that it does one step under.
type Provider struct {
	Plugin Plugin       `json:"plugin"`
	Limits quota.Limits `json:"limits"`
}

// A Plugin is the stock plugin of some name, or else the one that the user declared under it.
type Plugin struct {
	Name  string `json:"name"`
	Stock bool   `json:"stock,omitempty"`
}

// A Ref names an artifact. With a Step, that is the step's output at Port. With only a Port, it is one of the plan's
// inputs. With neither, it is a file or a string from the pipeline file, and has a Digest.
type Ref struct {
	Step   string     `json:"step,omitempty"`
	Port   string     `json:"port,omitempty"`
	Digest canon.Hash `json:"digest,omitzero"`
	Kind   sdk.Kind   `json:"kind"`
}

// IsInput reports whether r is one of the plan's inputs.
func (r Ref) IsInput() bool { return r.Step == "" && r.Port != "" }

// Role returns what the host takes the step's operation to be.
func (s Step) Role() stock.Role { return stock.RoleOf(s.Signature.Name) }

// Trusted reports whether the step must be run by whoever relies on it.
func (s Step) Trusted() bool { return s.Role() != stock.Untrusted }

// Index returns the position of the step with a name, or -1.
func (p *Plan) Index(step string) int {
	return slices.IndexFunc(p.Steps, func(s Step) bool { return s.Name == step })
}

// Digests lists, once each, the artifacts that are needed to run the plan.
func (p *Plan) Digests() []canon.Hash {
	digests := slices.Collect(maps.Values(p.Inputs))
	refs := slices.Collect(maps.Values(p.Publish))
	for _, step := range p.Steps {
		refs = slices.AppendSeq(refs, maps.Values(step.Inputs))
	}
	for _, ref := range refs {
		if ref.Port == "" {
			digests = append(digests, ref.Digest)
		}
	}
	return distinct(digests)
}

func distinct(digests []canon.Hash) []canon.Hash {
	slices.SortFunc(digests, func(a, b canon.Hash) int { return bytes.Compare(a[:], b[:]) })
	return slices.Compact(digests)
}

// Resolve returns the digest of each artifact that refs names. One that no step has given has the zero digest, which
// no store holds.
func (p *Plan) Resolve(refs map[string]Ref, result *Result) map[string]canon.Hash {
	digests := make(map[string]canon.Hash, len(refs))
	for name, ref := range refs {
		switch {
		case ref.Step != "":
			digests[name] = result.Output(p.Index(ref.Step), ref.Port)
		case ref.IsInput():
			digests[name] = p.Inputs[ref.Port]
		default:
			digests[name] = ref.Digest
		}
	}
	return digests
}

// OutputOfKind returns the digest of the first output of some kind that a step gave.
func (p *Plan) OutputOfKind(kind sdk.Kind, result *Result) (canon.Hash, bool) {
	for i, step := range p.Steps {
		for _, port := range step.Signature.Outputs {
			digest := result.Output(i, port.Name)
			if port.Kind == kind && digest != (canon.Hash{}) {
				return digest, true
			}
		}
	}
	return canon.Hash{}, false
}
