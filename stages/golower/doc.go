// Package golower lowers a Go function, with all that it calls, from go/ssa to Core.
//
// # Why it is right
//
// The proof starts from what this stage writes, so the stage is trusted. It is a transcription, which decides nothing
// about where memory lives or which calls are entered. Each instruction becomes Core that does what Go does, or a line
// of Go in the glue that is the instruction itself. What is neither becomes the fault Bail, for which the generated
// function calls the original.
//
// A reference stands for one real Go value, whatever form it has (heap.go). Where the code asks for the form, each
// answer leads to the same result by another way, and the last way is always to let Go do it. So no answer can make
// the program wrong. The same holds for a call that may be entered or kept (call.go).
//
// Static memory is a copy of what the snapshot recorded. That is right for as long as nothing writes the real thing,
// which package constancy shows for a variable, and writes.go holds the entry to.
//
// # Its parts
//
//	routine.go, flow.go           control flow, with each statement as package order has it
//	instruction.go                one case for each instruction, which leads to the file for its kind
//	defer.go, recover.go          deferred calls; throw.go and check.go have the panics beneath them
//	reflect.go                    reflection on types that are known
//	static.go, lookup.go          reading the static memory that package columns lays out
//	ingo.go, wrapper.go, real.go  what goes into package glue's file of Go
//	emit.go, helper.go            writing Core
//
// # Ending a path
//
// A Bail or a panic can turn up at any depth of the code that lowers an instruction.
// [builder.end] then unwinds with a Go panic, to the [builder.follow] that began the path.
package golower
