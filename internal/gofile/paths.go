package gofile

import "strings"

// TestPath returns where the test of a generated file goes.
func TestPath(file string) string { return strings.TrimSuffix(file, ".go") + "_test.go" }

// OtherPath returns where the file goes that takes a generated file's place in the builds that it is not right in.
func OtherPath(file string) string { return strings.TrimSuffix(file, ".go") + "_other.go" }

// OriginalName names the function of a kept test that has a generated function's signature, and calls the original.
func OriginalName(function string) string { return "nauxflowOriginal" + function }
