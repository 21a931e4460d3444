// Package made makes up static data, the same on every run.
package made

import "math/rand/v2"

// Rand returns a new source, which always starts in the same place.
func Rand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// Word returns three to ten lower-case letters.
func Word(r *rand.Rand) string {
	word := make([]byte, 3+r.IntN(8))
	for i := range word {
		word[i] = 'a' + byte(r.IntN(26))
	}
	return string(word)
}

// Words returns n different words.
func Words(n int) []string {
	r, seen := Rand(), map[string]bool{}
	var words []string
	for len(words) < n {
		if word := Word(r); !seen[word] {
			seen[word], words = true, append(words, word)
		}
	}
	return words
}

// Paths returns n different paths, which have long stretches in common.
func Paths(n int) []string {
	r, folders := Rand(), Words(3+n/50)
	paths := Words(n)
	for i, leaf := range paths {
		paths[i] = "/api/v2/" + folders[r.IntN(3)] + "/" + folders[r.IntN(len(folders))] + "/" + leaf
	}
	return paths
}
