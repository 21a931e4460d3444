package goinput

import "runtime/debug"

// ManyObjects is the size of a snapshot whose bookkeeping takes hundreds of megabytes.
const ManyObjects = 400_000

// SaveMemory has this process collect garbage more often from now on. It is for a snapshot with [ManyObjects].
func SaveMemory() {
	const thrifty = 40
	if before := debug.SetGCPercent(thrifty); before < thrifty {
		debug.SetGCPercent(before)
	}
}
