// Command pricing prints what a tenant pays for some units. Each tenant has a function of its
// own in price_gen.go, with its plan built in.
package main

import (
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
)

//go:generate nauxflow generate pipeline.hcl

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: pricing TENANT UNITS")
	}
	price, ok := Price(os.Args[1])
	if !ok {
		log.Fatalf("there is no tenant %q: try %s", os.Args[1], strings.Join(PriceKeys, ", "))
	}
	units, err := strconv.ParseInt(os.Args[2], 10, 64)
	if err != nil {
		log.Fatal(err)
	}
	cents, err := price(units)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(cents, "cents")
}
