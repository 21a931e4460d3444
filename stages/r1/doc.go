// Package r1 is the polyvariant specializer. It turns an interpreter and its static
// input into the program that the interpreter would have run, and makes the witness
// with which equiv.check proves the result. Nothing here is trusted: a mistake shows
// as a proof that fails.
//
// # Running the source
//
// R1 runs the source on partly known values (value.go). It folds what is known and keeps
// the rest, in order (evaluate.go, operate.go). Every call is unfolded. If the callee
// comes to a branch on an unknown, the call is undone and left to the residual (call.go),
// as a call of a variant. That is what lets paths rejoin, so that a thousand trees cost
// their sum and not their product. A variant stands for the callee and for the callers
// that are inlined around it (stack.go).
//
// # What stays known
//
// Calls with the same stack meet at a position (position.go). Its variant knows what they
// all agree on (merge.go), and is made again whenever a new call disagrees (variant.go).
// So a loop's counter soon becomes unknown. But so would a program counter: R1 finds that
// out when a value that is unknown only through merging is used to index static data. It
// then splits the positions that merged it, to have a variant for each value (promote.go).
// If there turn out to be too many, it gives that up and starts again (demote.go, effort.go).
//
// Bools, constructors and arrays get a variant for each combination, up to 8 in one place, and outside
// loops so do numbers. A value that comes from the input is never split on.
//
// The limits on a position's values, a function's variants and the callers that it is inlined in are in
// demote.go, that on all the work in effort.go, and those on one call in offer.go. Each grows with the
// static data. A loop whose counter is not a position is unrolled for about 2,000 operations, and static
// loops under an unknown branch may each take half of max_specialization_steps.
//
// # The heap
//
// In profile X3 an object that the source allocates is virtual: R1 holds its cells as values
// (object.go, reference.go, heap.go), and builds it only on a path where the host needs it
// (publish.go). A residual call hands over the objects that only it can reach (handover.go),
// and those stay virtual in the variant if all its calls have them alike (escape.go). Where
// the source offers to leave a call to the host, R1 enters it if something in it is static
// (offer.go), unless that makes too much code (weigh.go) or code that is no faster (slower.go, leave.go).
// What the residual cannot build is dealt with last (remedy.go, bail.go).
//
// # Writing the residual
//
// What nothing uses is dropped (live.go), and the variants are written out as functions
// (emit.go), with a claim for each (pattern.go). Last, package reads removes the checks
// of reads that cannot fail, and moves reads above up to 12 branches that only choose among float
// constants, so that the Go has conditional moves.
package r1
