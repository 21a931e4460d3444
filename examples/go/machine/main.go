// Command machine runs a program for a small stack machine, with the machine removed.
package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

//go:generate nauxflow generate nauxflow.hcl

type operation int

const (
	push operation = iota
	load
	store
	jump
	jumpIfZero
	remainder
	halt
)

var mnemonics = []string{"push", "load", "store", "jump", "jz", "rem", "halt"}

type instruction struct {
	operation operation
	argument  int64
}

// ErrDivide means that a program divided by zero.
var ErrDivide = errors.New("division by zero")

// assemble reads an instruction from each line. It runs only while generating, so it may be any Go.
func assemble(text string) ([]instruction, error) {
	var code []instruction
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		words := append(strings.Fields(line), "0")
		if len(words) == 1 {
			continue
		}
		number := slices.Index(mnemonics, words[0])
		argument, err := strconv.ParseInt(words[1], 10, 64)
		if number < 0 || err != nil {
			return nil, fmt.Errorf("cannot read the instruction %q", strings.TrimSpace(line))
		}
		code = append(code, instruction{operation(number), argument})
	}
	return code, nil
}

// run interprets a program, which starts with a and b in its first two registers.
func run(code []instruction, a, b int64) (int64, error) {
	var stack [16]int64
	registers := [4]int64{a, b}
	for next, top := 0, 0; ; {
		now := code[next]
		next++
		switch now.operation {
		case push:
			stack[top] = now.argument
			top++
		case load:
			stack[top] = registers[now.argument]
			top++
		case store:
			top--
			registers[now.argument] = stack[top]
		case jump:
			next = int(now.argument)
		case jumpIfZero:
			top--
			if stack[top] == 0 {
				next = int(now.argument)
			}
		case remainder:
			top--
			if stack[top] == 0 {
				return 0, ErrDivide
			}
			stack[top-1] %= stack[top]
		case halt:
			return stack[top-1], nil
		}
	}
}

func main() {
	fmt.Println(GCD(1071, 462))
}
