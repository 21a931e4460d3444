// Package libraries traces packages whose source cannot be rewritten, such as those in the module cache.
// They are compiled with -d=libfuzzer, which makes the compiler call a hook before each
// comparison of integers or strings. This package defines those hooks.
//
// Only a helper program may link it, since every test binary has its own definitions.
package libraries

import (
	_ "unsafe" // for go:linkname

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/trace"
)

//go:linkname compare8 runtime.libfuzzerTraceCmp1
func compare8(x, y uint8, place uint) { trace.LibraryIntegers(place, uint64(x), uint64(y), 1) }

//go:linkname compare16 runtime.libfuzzerTraceCmp2
func compare16(x, y uint16, place uint) { trace.LibraryIntegers(place, uint64(x), uint64(y), 2) }

//go:linkname compare32 runtime.libfuzzerTraceCmp4
func compare32(x, y uint32, place uint) { trace.LibraryIntegers(place, uint64(x), uint64(y), 4) }

//go:linkname compare64 runtime.libfuzzerTraceCmp8
func compare64(x, y uint64, place uint) { trace.LibraryIntegers(place, x, y, 8) }

//go:linkname compareConst8 runtime.libfuzzerTraceConstCmp1
func compareConst8(x, y uint8, place uint) { trace.LibraryIntegers(place, uint64(x), uint64(y), 1) }

//go:linkname compareConst16 runtime.libfuzzerTraceConstCmp2
func compareConst16(x, y uint16, place uint) { trace.LibraryIntegers(place, uint64(x), uint64(y), 2) }

//go:linkname compareConst32 runtime.libfuzzerTraceConstCmp4
func compareConst32(x, y uint32, place uint) { trace.LibraryIntegers(place, uint64(x), uint64(y), 4) }

//go:linkname compareConst64 runtime.libfuzzerTraceConstCmp8
func compareConst64(x, y uint64, place uint) { trace.LibraryIntegers(place, x, y, 8) }

//go:linkname compareStrings runtime.libfuzzerHookStrCmp
func compareStrings(x, y string, place uint) { trace.LibraryTexts(place, x, y) }

//go:linkname compareFolded runtime.libfuzzerHookEqualFold
func compareFolded(x, y string, place uint) { trace.LibraryTexts(place, x, y) }
