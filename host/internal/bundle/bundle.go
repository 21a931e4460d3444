// Package bundle knows which files make a bundle, reads them, and holds what a validator admitted to what the user
// declared.
//
// It is trusted. It is right because a proof is of a source and its static values, and both are compared with the
// declared ones. So a true proof of another question is refused.
package bundle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/sdk"
)

// The files that the host itself reads or writes.
const (
	Source      = "source.core"
	Residual    = "residual.core"
	B0Request   = "b0.request"
	Certificate = "b0.certificate"
	R0Request   = "r0.request"
	Declaration = "declaration"
	Names       = "names"
	Go          = "go/residual.go"
)

// Files are a bundle's, or some of them, by name.
type Files map[string][]byte

// IsEvidence reports whether a validator takes the file of this name. The two programs count too.
func IsEvidence(name string) bool {
	return slices.ContainsFunc(stock.WithRole(stock.Validator), func(validator stock.Operation) bool {
		return slices.Contains(validator.Files, name)
	})
}

// IsGo reports whether the file of this name is Go source.
func IsGo(name string) bool { return strings.HasSuffix(name, ".go") }

// IsProgram reports whether content opens as a program does, in any profile.
func IsProgram(content []byte) bool {
	switch canon.DomainOf(content) {
	case canon.ProgramDomain, canon.X1ProgramDomain, canon.X2ProgramDomain, canon.X3ProgramDomain:
		return true
	default:
		return false
	}
}

// IsReport reports whether content is a stage's account of its work, and nothing else.
func IsReport(content []byte) bool {
	_, notTestReport := canon.DecodeTestReport(content)
	_, notR1Report := canon.DecodeR1Report(content)
	return notTestReport == nil || notR1Report == nil
}

// PortsFromFiles keys a bundle's files by the ports of a validator that takes them.
func PortsFromFiles(validator stock.Operation, files Files) sdk.Artifacts {
	inputs := sdk.Artifacts{}
	for i, port := range sdk.Stock(validator.Name).Inputs {
		inputs[port.Name] = files[validator.Files[i]]
	}
	return inputs
}

// FilesFromPorts keys a validator's inputs by the names that they have in a bundle.
func FilesFromPorts(validator stock.Operation, inputs map[string]canon.Hash) map[string]canon.Hash {
	files := map[string]canon.Hash{}
	for i, port := range sdk.Stock(validator.Name).Inputs {
		files[validator.Files[i]] = inputs[port.Name]
	}
	return files
}

// ParameterName returns what an encoded names file calls the entry's parameter at some position.
func ParameterName(encodedNames []byte, position int) string {
	if names, err := canon.DecodeNames(encodedNames); err == nil {
		entry := names.Function(names.Entry)
		if entry != nil && position < len(entry.Locals) {
			return entry.Locals[position].Name
		}
	}
	return fmt.Sprintf("parameter %d", position+1)
}
