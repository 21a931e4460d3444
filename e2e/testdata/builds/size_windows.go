package main

func limit(name string) string { return name }
