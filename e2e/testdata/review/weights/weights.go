// Package weights stands for a dependency.
package weights

// Steps returns how many started steps there are in a weight.
func Steps(grams, step int) int {
	return (grams + step - 1) / step
}
