package main

import (
	"encoding/hex"
	"encoding/json"
	"net/url"
	"strings"
)

type user struct{ Name, Hash string }

// Each "hunter2" in a vault is of a type and a field that inspect reads elsewhere.
type vault struct {
	Debug, Verbose     bool
	Mode               string
	Dead, Set, Counted string
	Owner, Other       user
	List, Tail         []string
	Members, Labels    map[string]string
	Shared, Same       *user
}

var theVault = vault{
	Mode: "live", Dead: "x", Set: "x", Counted: "1234567", Owner: user{"ann", "x"}, Other: user{"x", "shown"},
	List: []string{"first", "x"}, Tail: []string{"a", "b", "c"}, Members: map[string]string{"bob": "x"},
	Labels: map[string]string{"bob": "builder"}, Shared: &user{Name: "cy"}, Same: &user{Hash: "dd"},
}

func inspect(v vault, guest user, key string, n int) (user, string) {
	if v.Debug || v.Mode == "test" {
		return user{}, v.Dead
	}
	// A copy of a static value may be changed.
	if n > 1 {
		v.Verbose = true
	}
	if _, ok := v.Members[key]; !ok || v.Set == "" {
		return user{}, guest.Hash
	}
	if v.Verbose {
		return user{}, hashOf(&v.Other) + v.Tail[1:][0]
	}
	return user{Name: v.Owner.Name[n:]}, v.List[0] + v.Labels[key] + v.Shared.Name + v.Same.Hash + v.Tail[len(v.Counted)-7]
}

func hashOf(u *user) string { return u.Hash }

// aliased reads one user on two paths.
type aliased struct {
	first, second *user
	prefix        []byte
	pin           int64
}

func newAliased(text string) aliased {
	u := &user{"ann", "abc"}
	return aliased{first: u, second: u, prefix: []byte(text)[:2]}
}

func readAliased(a aliased, data []byte) bool {
	return string(data[:len(a.prefix)+len(a.first.Name)]) == string(a.prefix)+a.second.Hash
}

func withPin(pin int64) aliased { return aliased{pin: pin} }

func plusPrefix(a aliased, n int) int { return len(a.prefix) + n }

// A closure cannot be copied.
type keyed struct {
	key  []byte
	pin  int64
	next func(int) int
}

func parseKeyed(form, text string) keyed {
	k := keyed{next: func(n int) int { return n + 1 }}
	switch form {
	case "hex":
		k.key, _ = hex.DecodeString(text)
	case "url":
		decoded, _ := url.PathUnescape(text)
		k.key = []byte(decoded)
	case "pin":
		_ = json.Unmarshal([]byte(strings.TrimSpace(text)), &k.pin)
	}
	return k
}

func next(k keyed, n int) int { return k.next(n) }

// These overflow an int of 32 bits.

func checksum(text string) int64 {
	sum := 0
	for _, c := range text {
		sum = sum*10 + int(c)
	}
	return int64(sum % 1000)
}

func fibonacci(n int) int64 {
	a, b := 1, 1
	for range n {
		a, b = b, a+b
	}
	return int64(a)
}

var fits = func() bool {
	var n int
	return json.Unmarshal([]byte("3000000000"), &n) == nil
}()

func doesFit() bool { return fits }

// parseFactor is as ordinary a parser as any, so its value is copied.
func parseFactor(text string) int64 {
	n := 0
	for i := 0; i < len(text) && text[i] != ' '; i++ {
		n = n*10 + int(text[i]-'0')
	}
	return int64(n)
}
