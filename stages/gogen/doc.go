// Package gogen prints verified programs as Go. docs/go-output.md describes what comes out.
//
// It comes after the proof, and is trusted. It is right because each Core form has one Go form, and
// the forms are printed in the program's order. It never drops, shares or moves a Let: that is for R1,
// whose work is proved. Four things in it take an argument, since Core cannot say them:
//
//   - Which Core functions share a Go function (group.go). That decides whether a tail call is a goto or
//     a call, and either runs the same body on the same arguments. A cycle of tail calls is never
//     printed as calls, so a loop takes no stack.
//   - A tree of Ifs that has no Lets, and returns float literals, is printed as conditional moves
//     (choice.go). R1 has moved the conditions above it, so all that is left is to pick a literal.
//   - A few forms are not the plainest Go for their operation (operate.go, and sum in forms.go). Each
//     is an identity on its own operands, which the tests compare with the interpreter.
//   - In a program from Go, a constant that nothing depends on is printed as zero (unread.go). That is
//     for secrecy and not for speed. The proof cannot cover it, since it compares whole results and the
//     operands of every read. All that can be seen, and all that decides a fault, counts as needed.
//
// It is right because each form is printed by itself, as Go that has the form's meaning in package core, so the
// whole has the program's meaning if each form has. Each form is tested against the interpreter, and go/types checks
// all that was printed.
//
// A Core value is a list of Go variables and constants, called atoms, so tuples and sums cost
// no code and have no Go type inside a program (value.go). The user's own types appear only in
// the exported function, which takes them apart and puts them together by position (api.go).
//
// Some forms are chosen for Go's compiler. A tail call is a goto. Go functions have about 5,000 nodes,
// since building takes more than linear time in their size. A constant array of over 256 elements is
// base64, decoded before any variable that needs it is initialized. Every 64th wrapping sum of a chain
// has its bytes reversed twice, since the optimizer can crash on a longer chain. A new or a make after
// a loop starts another Go function, so that the object can stay on the stack.
//
// To audit it, read in this order:
//
//	value.go, code.go      atoms, and lines of Go
//	forms.go, operate.go   each primitive and each operation
//	block.go, choice.go    the other rvalues, and the exits
//	group.go, call.go      which Core functions share a Go function, and calls among them
//	function.go, table.go  a Go function's frame; constant arrays
//	narrow.go              the arrays that have a narrower type than int64
//	unread.go              the constants that nothing depends on
//	api.go, names.go       what a caller sees
//	stable.go, lines.go    the names that a small change leaves alone; line directives
//	file.go, glue.go       a whole file
//	check.go               go/types, over all that was printed
//
// Bodies are printed already formatted, since gofmt would take longer than all the rest.
package gogen
