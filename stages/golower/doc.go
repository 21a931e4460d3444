// Package golower lowers a Go function, with all that it calls, from go/ssa to Core.
//
// The proof starts from what this stage writes, so the stage is trusted. It has one rule:
// a construct is either right, or it becomes the fault Bail, for which the generated
// function calls the original. It is plain rather than clever. It leaves every choice
// in the program, and the specializer removes those that the static values decide.
//
// # Values
//
// A number, a bool or a string is one Core value. A struct or an array is its parts. A
// pointer, slice, map, interface or function is a reference: one of a set of variants,
// each of which says where the thing is and carries what is needed to find it (value.go).
// Memory is of four kinds, with a file for each:
//
//	local.go   what the function allocates, threaded through the program as values
//	static.go  the snapshot, as constant columns for each access path (paths.go, layout.go, columns.go)
//	view.go    slices of numbers that nothing writes, as Core's read-only arrays
//	host.go    the rest of the caller's memory, reached through functions of the glue
//
// A package-level variable is static if it is shown constant or is frozen, and otherwise the caller's (variable.go).
//
// # Passes
//
// There is no analysis apart from the lowering. Wherever values meet (a parameter, a
// result, a block with several predecessors, a variable in memory) a slot records the
// shapes that have arrived, and they only grow. The whole program is lowered again until
// no slot grows. In that last pass every value fits the slot that it goes to, so what is
// written is right for all that can arrive, and Core's verifier checks that it is typed.
//
// # Ending a path
//
// A Bail or a panic can turn up at any depth of the code that lowers an instruction.
// [builder.end] then unwinds with a Go panic, to the [builder.attempt] that began the path.
package golower
