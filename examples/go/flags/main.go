// Command flags says which variant of a feature a tenant serves to a user.
package main

import (
	"fmt"
	"slices"
	"strings"
)

//go:generate nauxflow generate nauxflow.hcl

// A User is who a flag is evaluated for.
type User struct {
	ID, Email, Country string
	Seats              int
}

// A Flag is one tenant's targeting of a feature.
type Flag struct {
	// Allowlist has variants by user ID.
	Allowlist map[string]string `json:"allowlist"`
	Rules     []Rule            `json:"rules"`
	Default   string            `json:"default"`
}

// A Rule serves a variant to the users who meet all the conditions that it sets.
type Rule struct {
	Countries []string `json:"countries"`
	Domain    string   `json:"domain"`
	MinSeats  int      `json:"min_seats"`
	Percent   *uint32  `json:"percent"`
	Variant   string   `json:"variant"`
}

func evaluate(flag *Flag, user User) string {
	if variant, listed := flag.Allowlist[user.ID]; listed {
		return variant
	}
	for i := range flag.Rules {
		if rule := &flag.Rules[i]; rule.matches(&user) {
			return rule.Variant
		}
	}
	return flag.Default
}

func (r *Rule) matches(user *User) bool {
	return user.Seats >= r.MinSeats &&
		(r.Countries == nil || slices.Contains(r.Countries, user.Country)) &&
		(r.Domain == "" || strings.HasSuffix(user.Email, r.Domain)) &&
		(r.Percent == nil || bucket(user.ID) < *r.Percent)
}

// bucket places a user from 0 to 99, by the FNV-1a hash of an ID.
func bucket(id string) uint32 {
	hash := uint32(2166136261)
	for i := range len(id) {
		hash = (hash ^ uint32(id[i])) * 16777619
	}
	return hash % 100
}

func main() {
	user := User{ID: "u-17", Email: "kim@example.org", Country: "NZ", Seats: 40}
	for _, tenant := range ForTenantKeys {
		variantFor, _ := ForTenant(tenant)
		fmt.Printf("%s: %s\n", tenant, variantFor(user))
	}
}
