//go:build !unix

package process

// descriptorLimit stands for no limit, since Windows has none that a run could reach.
func descriptorLimit() int { return 1 << 20 }
