//go:build tool

package alone

func copy(from, to string) {}
