package main

import (
	"fmt"
	"math"
	"os"
)

type node struct {
	next, other *node
	label       string
	weights     []float32
	shape       shape
	curve       func(float64) float64
	limits      map[uint8]int64
	bytes       [3]byte
	password    string
}

type shape interface{ area() int64 }

type circle struct {
	radius int64
	note   string
}

func (c circle) area() int64 { return 3 * c.radius * c.radius }

func (n *node) area() int64 { return int64(len(n.label)) }

func loadGraph(name string) (*node, error) {
	text, err := os.ReadFile(name)
	secret := string(text)
	first := &node{label: "a\x00\"é`", password: secret, curve: math.Floor, bytes: [3]byte{0, 255, 7}}
	second := &node{next: first, shape: circle{-2, secret}, limits: map[uint8]int64{1: math.MinInt64, 2: 5}}
	first.next, first.other, first.shape = second, second, first
	first.weights = []float32{0.1, float32(math.Inf(-1)), 3}[:2]
	return first, err
}

// walk falls back for any n that is not negative.
func walk(g *node, n int) string {
	if n < 0 {
		return "negative"
	}
	go fmt.Print()
	return fmt.Sprint(n, g.next.next == g, g.next == g.other, g.label, g.weights, g.weights[:3], g.shape.area(),
		g.next.shape.area(), g.curve(1.5), g.next.limits[uint8(n)], g.limits == nil, g.bytes)
}

func loadKey(name string) ([]byte, error) { return os.ReadFile(name) }

func mask(key, dst, src []byte) {
	for i, c := range src {
		dst[i] = c ^ key[i%len(key)]
	}
}
