//go:build double

package main

const bonus = 2
