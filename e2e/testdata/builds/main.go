// This program holds each generated function against its original, in whatever build it is in.
package main

import (
	"fmt"
	"os"
)

func same(name string, got, want any) {
	if fmt.Sprint(got) != fmt.Sprint(want) {
		fmt.Printf("%s gives %v, and the original %v\n", name, got, want)
	}
}

func main() {
	graph, key := must(loadGraph("secret.txt")), must(os.ReadFile("key.txt"))
	// In production there are no such files.
	if err := os.Chdir(os.TempDir()); err != nil {
		panic(err)
	}
	settings := config{Limit: 3, Greeting: "hello", Names: map[string]string{"en": "one", "dev": "two", "prod": "three"}}

	same("Allowed", Allowed("guest"), allowed("guest"))
	same("Library", Library(2), library(2))
	same("Marked", Marked(), marked(box{}))
	same("Methods", Methods(0), methods(0))
	same("System", System("linux"), system("linux"))
	same("Portable", Portable("abc"), portable("a", "abc"))
	same("Bucket", Bucket("hello, world"), bucket(1000, "hello, world"))
	same("Find", Find("pear"), find(index("apple pear plum"), "pear"))
	same("Describe", Describe(1), describe(settings, 1))
	same("Localize", Localize(1), localize(settings.Names, 1))
	same("Scaled", Scaled(2), scaled(factor(), 2))
	same("Greet", Greet(3), 6)
	same("Lowered", Lowered("abé"), true)
	same("Exp", Exp(1), exp(0.3, 1))
	for _, tenant := range TenantKeys {
		generated, _ := Tenant(tenant)
		same("Tenant", generated(2, 3), tenantSum(&account{Rate: map[string]int{"a": 5, "b": 7}[tenant]}, 2, 3))
	}
	for _, n := range []int{-1, 0, 1, 2, 3, 4, 5, 6, 7} {
		same("Walk", Walk(n), walk(graph, n))
	}
	for _, key := range []string{"bob", "eve"} {
		for n := range 3 {
			guest := user{Hash: "guest"}
			same("Inspect", fmt.Sprint(Inspect(guest, key, n)), fmt.Sprint(inspect(theVault, guest, key, n)))
		}
	}
	same("Aliased", Aliased([]byte("ababc")), true)
	same("Pin", Pin(1), 1)
	same("Checksum", Checksum(1), checksum("abcdefghijklmnop"))
	same("Fibonacci", Fibonacci(1), fibonacci(60))
	same("Factor", Factor(1), 12)
	same("Fits", Fits(), doesFit())
	got, want := []byte("abc"), []byte("abc")
	Mask(got, got)
	mask(key, want, want)
	same("Mask", got, want)
	same("Square while initializing", earlySquare, 144)
	same("Edge while initializing", earlyEdge, "+Inf")
	same("Expires while initializing", earlyFallBack, "7 2030")
	same("Double while initializing", earlyError, "Overflow")
	same("Spell while initializing", earlySpell, "one")
	fmt.Println("done")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
