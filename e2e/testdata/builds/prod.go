//go:build prod

package main

const bypass, stage = false, "prod"

func (box) mark() {}

func describe(c config, _ int64) string { return c.Greeting }

func (level) Audit() {}
