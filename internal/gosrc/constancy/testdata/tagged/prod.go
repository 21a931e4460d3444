//go:build prod

package tagged

var first = Generated()
