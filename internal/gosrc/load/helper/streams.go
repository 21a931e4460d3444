package helper

import "os"

// moveDescriptors, where the system has a way, gives the standard input and output new
// descriptors. It leaves the old ones reading nothing, and writing to the standard error.
var moveDescriptors func(nothing *os.File) (input, output *os.File, err error)

// takeStreams takes the standard input and output for the helper's own messages. The
// user's code cannot reach them afterwards, not even by a logger that has kept os.Stdout.
func takeStreams() (input, output *os.File, err error) {
	nothing, err := os.Open(os.DevNull)
	if err != nil {
		return nil, nil, err
	}
	if moveDescriptors != nil {
		return moveDescriptors(nothing)
	}
	oldInput, oldOutput := *os.Stdin, *os.Stdout
	*os.Stdin, *os.Stdout = *nothing, *os.Stderr
	return &oldInput, &oldOutput, nil
}
