package main

import (
	"fmt"
	"os"
	"strings"
)

func loadClosure(name string) (func(int64) int64, error) {
	text, err := os.ReadFile(name)
	n := int64(len(text))
	return func(x int64) int64 { return x + n }, err
}

func apply(f func(int64) int64, x int64) string {
	if x < 0 {
		return "negative"
	}
	go fmt.Print()
	return fmt.Sprint(f(x))
}

func handOut(f func(int64) int64, x int64) func(int64) int64 {
	if x < 0 {
		return nil
	}
	return f
}

type client struct {
	password string
	check    func(int64) bool
}

func parseClient(text string) client {
	_, password, _ := strings.Cut(text, "=")
	return client{password, func(x int64) bool { return x > 0 }}
}

func ask(c client, x int64) string {
	if c.check(x) {
		go fmt.Print()
		return fmt.Sprint(x)
	}
	return "no"
}

func shift(n int, v []int) int { return copy(v, v[n:]) }

func longer(token string, n int64) bool { return int64(token[0]) > n }
