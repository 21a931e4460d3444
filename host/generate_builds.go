package host

// An outputBuilds is what a generated file has for the builds that it is not right in.
type outputBuilds struct {
	// other is the file that calls the originals in those builds. It is nil if there is none.
	other []byte
	// exists is the build constraint under which the functions are declared at all, or "" if they always are.
	exists string
	// originals is a Go file for the kept test. For each block with test set, it declares the function
	// gofile.OriginalName(Func), which has the generated function's signature and calls the original.
	originals []byte
}
