// Package r1 is the polyvariant specializer. It turns an interpreter and its static
// input into the program that the interpreter would have run, and makes the witness
// with which equiv.check proves the result.
//
// It is online: it runs the source on partly known values (value.go), folds what is
// known and keeps the rest, in order (evaluate.go). Every call is unfolded. If the
// callee's own body comes to a branch on an unknown, the call is undone, and becomes
// a call to a variant: a copy of the callee for those known arguments, made once
// (variant.go). That is what lets paths rejoin, so that a thousand trees cost their
// sum and not their product.
//
// A recursive function would have no end of variants if every known argument
// stayed known. Which parameters do is decided beforehand from the call graph
// (keep.go), never from the path taken.
//
// Last, what nothing uses is dropped (live.go), and the variants are written out as
// functions, with a claim for each; one that has a single tail call is written in
// that call's place (emit.go).
//
// Nothing here is trusted. A mistake shows as a proof that fails.
package r1
