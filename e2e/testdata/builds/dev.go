//go:build !prod

package main

const bypass, stage = true, "dev"

func describe(c config, n int64) string {
	if n > int64(c.Limit) {
		return "many"
	}
	return "few"
}
