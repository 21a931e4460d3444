package main

import (
	"fmt"
	"math"
	"runtime"
	"strings"

	"example.com/m/lib"
)

func allowed(user string) bool { return user == "admin" || bypass }

func library(x int64) int64 { return x * lib.Factor }

type box struct{}

func marked(b box) bool {
	_, ok := any(b).(interface{ mark() })
	return ok
}

func system(name string) bool { return name == runtime.GOOS }

func portable(prefix, s string) bool { return strings.HasPrefix(s, prefix) }

func bucket(n uint, s string) uint {
	h := uint(5381)
	for i := range len(s) {
		h = h*33 + uint(s[i])
	}
	return h % n
}

// index puts each word where its hash says, so its result depends on the size of a uint.
func index(words string) []string {
	table := make([]string, 61)
	for _, word := range strings.Fields(words) {
		table[bucket(61, word+word)] = word
	}
	return table
}

func find(table []string, word string) bool { return table[bucket(61, word+word)] == word }

type config struct {
	Limit              int
	Greeting, Password string
	Names              map[string]string
}

func localize(names map[string]string, n int) string {
	if n > 0 {
		return names[stage]
	}
	return ""
}

func factor() int64 { return lib.Factor }

func scaled(by, x int64) int64 { return by * x }

func exp(k, x float64) float64 { return math.Exp(k) * x }

type account struct {
	Rate  int
	Token string
}

func tenantSum(a *account, xs ...int) (sum int) {
	for _, x := range xs {
		sum += a.Rate * x
	}
	return sum
}

type word string

func greet(texts map[word]string, n int) int { return n * len(text(texts, "hello")) }

func text(texts map[word]string, key word) string { return texts[key] }

func lower(word, s string) bool { return strings.ToLower(word) == s }

// digits is initialized after the variables of a_early.go.
var digits = strings.Fields("zero one two")

func names() []string { return append([]string{}, digits...) }

func spell(names []string, n int) string {
	if n < 0 || n >= len(names) {
		return "none"
	}
	go fmt.Print() // which falls back
	return fmt.Sprint(names[n])
}
