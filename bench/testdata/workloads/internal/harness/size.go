package harness

import "flag"

// Size is for the subjects that are generated with `--var size=N`. Their tests are given the same N.
var Size = flag.Int("size", 100, "the size that the subject was generated for")
