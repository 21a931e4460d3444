package main

import (
	"fmt"
	"runtime"
)

func main() {
	for _, p := range []*parcel{nil, {}, {Step: 1}, {Grams: 1e6, Step: 1, Extras: []int{0}}} {
		func() {
			defer func() {
				_ = recover()
				fmt.Println(innermost())
			}()
			Postage("NL", []*parcel{p}, nil)
		}()
	}
	Postage("NL", nil, func() { fmt.Println(innermost()) })
}

// innermost returns the first place outside the runtime beneath its caller.
func innermost() string {
	for skip := 2; ; skip++ {
		pc, file, line, _ := runtime.Caller(skip)
		if name := runtime.FuncForPC(pc).Name(); len(name) < 8 || name[:8] != "runtime." {
			return fmt.Sprintf("%s:%d", file, line)
		}
	}
}
