// Package traps holds functions that a lowering could easily get wrong. Each one whose name
// starts with "trap" is an entry, and its generated function must agree with it. Its
// package-level variables are its static values, and are frozen unless a line says "Nothing is frozen."
//
// The residual of an entry must not bail, unless a line of its comment says
//
//	Bails: TEXT    it may, and at a site whose reason holds TEXT
//	Refused: TEXT  likewise, but calling the original would be wrong, so nothing is generated
//
// The line "Stands alone." asks for a file outside the package.
package traps
