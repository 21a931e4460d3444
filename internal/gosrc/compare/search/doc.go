// Package search finds inputs, compares a generated function with its original on them, and times the two.
// It runs inside the helper program, and knows nothing of how the function was generated.
//
// Both functions have been instrumented, so each call leaves a record (package trace). An input is a
// tree (package values), from which each call gets arguments of its own. The search keeps an input whose record
// has something new. It then makes the comparisons in that record come out otherwise: it finds one operand in
// the input, and puts the other in its place.
//
// There are two rounds. The first calls only the generated function, and ends a call before it reads anything
// outside the generated file, but for plain variables, which it sets to zero meanwhile. So what it finds follows
// from that file alone: it is the same on every machine, and holds no secret that the file does not. These are the
// inputs of a kept test. The second round calls both functions, learns from both, and compares them on every input.
//
// These files are copied into the helper's build, so they import only the standard library and each other,
// and keep to Go 1.24. The host imports the package for the types of its messages.
package search
