// Package deep has a type that the traps can name only by an alias.
package deep

type Kind int
