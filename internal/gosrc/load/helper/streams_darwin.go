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
		err := errors.Join(inputErr, outputErr, syscall.Dup2(int(nothing.Fd()), 0), syscall.Dup2(2, 1))
		return os.NewFile(uintptr(input), "questions"), os.NewFile(uintptr(output), "answers"), err
	}
}
