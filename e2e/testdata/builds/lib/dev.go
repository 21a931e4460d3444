//go:build !prod

package lib

const Factor = 3
