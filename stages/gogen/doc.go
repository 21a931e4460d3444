// Package gogen prints verified programs as Go. It comes after the proof and is trusted, so each
// Core form has one Go form, in the same order. It infers one thing: which constants of a program
// from Go nothing depends on. It prints those as zero, since they may be secrets.
// docs/go-output.md describes what comes out.
//
// A Core value is a list of Go variables and constants, called atoms, so tuples and sums cost
// no code and have no Go type inside a program (value.go). The user's own types appear only in
// the exported function, which takes them apart and puts them together by position (api.go).
//
// To audit it, read in this order:
//
//	value.go, code.go      atoms, and lines of Go
//	forms.go, operate.go   each primitive and each operation
//	block.go, choice.go    the other rvalues, and the exits
//	group.go, call.go      which Core functions share a Go function, and calls among them
//	function.go, table.go  a Go function's frame; constant arrays
//	unread.go              the constants that nothing depends on
//	api.go, names.go       what a caller sees
//	file.go, glue.go       a whole file
//	check.go               go/types, over all that was printed
//
// Bodies are printed already formatted, since gofmt would take longer than all the rest.
package gogen
