// Package core is the language that nauxflow specializes: its syntax tree,
// values, verifier and interpreter.
//
// Core is first-order, typed, call by value, and in A-normal form. It has four
// profiles. P1V0 is NAUX's, and the only one that R0 takes. X1 adds the rest of
// arithmetic, integer and byte arrays, array constants and long runs of Lets.
// X2 adds what Go needs: text, views of arrays, buffers that can be set, library and
// foreign functions, and larger limits. X3 adds the heap of the host language (heap.go).
// A program is in the least profile that fits it.
//
// It is trusted. It is right because it is the definition: each primitive and operation has its type and its meaning
// here once, and the checker takes both from here. What can be wrong is the verifier. It checks each node of a
// program against the types of its operands, whatever made the program, and refuses any form that it does not know.
//
// Package canon has the bytes of a program, and core/syntax its text.
package core
