//go:build !prod

package variables

func tune([]int) {}
