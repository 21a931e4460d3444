package helper

import (
	"errors"
	"os"
	"syscall"
)

func init() {
	moveDescriptors = func(nothing *os.File) (*os.File, *os.File, error) {
		defer nothing.Close()
		input, inputErr := syscall.Dup(0)
		output, outputErr := syscall.Dup(1)
		err := errors.Join(inputErr, outputErr, syscall.Dup3(int(nothing.Fd()), 0, 0), syscall.Dup3(2, 1, 0))
		return os.NewFile(uintptr(input), "questions"), os.NewFile(uintptr(output), "answers"), err
	}
}
