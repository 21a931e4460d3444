package main

type header struct{ n int32 }

func size(h header) int32 { return h.n * 8 }

func limit(n int32) int32 { return n + 1 }
