// Package core is the language that nauxflow specializes: its syntax tree,
// values, verifier and interpreter.
//
// Core is first-order, typed, call by value, and in A-normal form. It has two
// profiles. P1V0 is NAUX's, and the only one that R0 takes. X1 adds the rest of
// arithmetic, integer and byte arrays, array constants and long runs of Lets.
// A program is in X1 exactly when it does not fit P1V0.
//
// Package canon has the bytes of a program, and core/syntax its text.
package core
