// Package stock is all that the host knows of the stock stages, beyond their signatures in sdk/stock.go: which
// operations it trusts, and what the gate does with each kind of artifact.
package stock

import (
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/sdk"
)

// The operations that the host calls itself, outside any pipeline.
const (
	Prove     = "equiv.check"
	PrintGo   = "gogen.emit"
	PrintFile = "gogen.file"
	LowerGo   = "golower.lower"
)

// Specialize is the operation whose refusal says only that a program cannot be specialized.
const Specialize = "r1.specialize"

// A Role says what the host takes an operation's word for. An operation with any role but [Untrusted] is always run:
// its outputs never come from a cache or from another machine.
type Role int

// The roles.
const (
	// Untrusted operations may lie. Every operation that is not in the table is one.
	Untrusted Role = iota
	// A Validator admits a residual.
	Validator
	// A Printer writes an admitted program as Go.
	Printer
	// A Lowering turns the user's source into Core.
	Lowering
)

// An Operation is one that the host trusts.
type Operation struct {
	Name string
	Role Role
	// Files names, for each input of a validator in order, the file of a bundle that holds it.
	Files []string
	// Establishes says what a validator's admission means.
	Establishes string
	// EstablishesInX3 is the less that it means for a source of profile X3, if the validator takes those.
	EstablishesInX3 string
}

var trusted = []Operation{
	{
		Name: "r0d.validate", Role: Validator,
		Files: []string{"source.core", "b0.request", "b0.certificate", "r0.request", "residual.core", "r0d.evidence"},
		Establishes: "the residual is, byte for byte, what R0 makes of this source and these static values " +
			"(shown by running R0 again)",
	},
	{
		Name: Prove, Role: Validator,
		Files: []string{"source.core", "declaration", "residual.core", "equiv.witness"},
		Establishes: "for all dynamic inputs, the residual does what the source does with these static values " +
			"(proved equivalent)",
		EstablishesInX3: "for all dynamic inputs, the residual does what the source does with these static values, " +
			"or does a first part of that and falls back (proved; only generate and go check that no fall-back " +
			"follows an effect)",
	},
	{Name: PrintGo, Role: Printer},
	{Name: PrintFile, Role: Printer},
	{Name: LowerGo, Role: Lowering},
}

// A Treatment is what the gate does with a published artifact that is not one of a validator's files.
type Treatment int

// The treatments.
const (
	// Unchecked artifacts are published, and reported as unchecked. So is every kind that is not in the table.
	Unchecked Treatment = iota
	// A Program must be the admitted source or residual.
	Program
	// Code must be made from such a program. It is unchecked unless the stock printer made it.
	Code
	// A Report is a stage's account of its work. Nothing runs it or relies on it, so it needs no check.
	Report
)

var treatments = map[sdk.Kind]Treatment{
	sdk.KindProgram:    Program,
	sdk.KindGo:         Code,
	sdk.KindTestReport: Report,
	sdk.KindR1Report:   Report,
}

// TreatmentOf returns what the gate does with a kind of artifact.
func TreatmentOf(kind sdk.Kind) Treatment { return treatments[kind] }

// Lookup returns the table's row for an operation. For any other, that has only its name and the role [Untrusted].
func Lookup(name string) Operation {
	for _, operation := range trusted {
		if operation.Name == name {
			return operation
		}
	}
	return Operation{Name: name}
}

// RoleOf returns an operation's role.
func RoleOf(operation string) Role { return Lookup(operation).Role }

// WithRole lists the trusted operations that have one of some roles.
func WithRole(roles ...Role) []Operation {
	return slices.DeleteFunc(slices.Clone(trusted), func(o Operation) bool { return !slices.Contains(roles, o.Role) })
}

// PluginsWithRole lists the plugins that offer an operation with one of some roles.
func PluginsWithRole(roles ...Role) []string {
	var plugins []string
	for _, operation := range WithRole(roles...) {
		plugins = append(plugins, PluginOf(operation.Name))
	}
	return slices.Compact(plugins)
}

// PluginOf returns the name of the plugin that offers an operation.
func PluginOf(operation string) string {
	plugin, _, _ := strings.Cut(operation, ".")
	return plugin
}

// Plugins lists the plugins that ship with nauxflow.
func Plugins() []string {
	var names []string
	for _, signature := range sdk.StockSignatures() {
		if !slices.Contains(names, signature.Plugin()) {
			names = append(names, signature.Plugin())
		}
	}
	return names
}
