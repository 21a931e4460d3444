package gofile

import "strings"

// TestPath returns where the test of a generated file goes.
func TestPath(file string) string { return strings.TrimSuffix(file, ".go") + "_test.go" }

// SecondTestPath returns where the test for a stale file goes, if a kept comparison or a test of the user's
// is at [TestPath].
func SecondTestPath(file string) string { return strings.TrimSuffix(file, ".go") + "_stale_test.go" }

// WithCompanions returns the path of a generated file, and of each file that may be written beside it.
func WithCompanions(file string) []string {
	return []string{file, OtherPath(file), TestPath(file), SecondTestPath(file)}
}

// OtherPath returns where the file goes that takes a generated file's place in the builds that it is not right in.
func OtherPath(file string) string { return strings.TrimSuffix(file, ".go") + "_other.go" }

// OriginalName names the function of a kept test that has a generated function's signature, and calls the original.
func OriginalName(function string) string { return "nauxflowOriginal" + function }
