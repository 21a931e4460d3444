module example.com/examples

go 1.26.0

require golang.org/x/net v0.64.0
