// Package constancy decides what may be folded into a generated function. It is trusted, and answers three questions:
//
//	variable.go  Is a package-level variable the same in every process, and never written after init?
//	repeat.go    Does a function give the same value in every process?
//	static.go    Which instructions of the original may write a static value?
//
// # Why it is right
//
// All three run one pointer analysis. An object stands for all that one instruction allocates in one context, and a
// node holds every place that a reference may point to (graph.go). Each instruction says how places flow between
// nodes, and what it reads and writes (code.go). The order of instructions is ignored and nodes only grow, so the
// result covers every run.
//
// Whatever the analysis does not follow is the outside: a function with no source, an importer, reflection, unsafe.
// An object that is handed to the outside escapes, with all that it reaches, and from then on counts as written and
// as holding anything. A reference from the outside can thus point only to objects that have escaped already. So it
// is always right not to enter a call, and the analysis enters only those that can matter (call.go).
//
// order.go and rounds.go show that a loop over a map leaves the same behind in any order. sealed.go finds the static
// values that give their holder no way to write.
//
// Two things are taken on trust. The standard library keeps to its documentation, which library.go sums up for some
// of its functions. And a file that is not part of this build is read without its types (unchecked.go).
package constancy
