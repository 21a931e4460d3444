package jsonmarshal

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
)

func account(r *rand.Rand) User {
	u := User{ID: r.Int64N(1e8), Name: harness.Words(r, 2), Admin: harness.OneIn(r, 20)}
	if harness.OneIn(r, 15) {
		u.Name += harness.Pick(r, "é", "ß", " & co", "世界")
	}
	if !harness.OneIn(r, 4) {
		u.Tags = harness.Slice(r, r.IntN(5), harness.Word)
	}
	return u
}

func TestSame(t *testing.T) {
	harness.Same(t, 10000, encode, Encode, func(r *rand.Rand) []any {
		u := account(r)
		switch r.IntN(10) {
		case 0, 1:
			u.Name = harness.Garble(r, u.Name)
		case 2:
			u.Tags = append(u.Tags, harness.Pick(r, "", "<b>", `"`, "\t\r\b\f", "\x1f\x7f", "\u2028\u2029", harness.Garble(r, harness.Word(r))))
		case 3:
			u.ID = harness.Int64(r)
		case 4:
			u = harness.Pick(r, User{}, User{Admin: true}, User{Name: harness.Words(r, 200)})
		}
		return harness.Args(u)
	})
}

func TestGain(t *testing.T) {
	harness.Gain("jsonmarshal", harness.Many(20000, account),
		func(u User) []byte { b, _ := encode(u); return b },
		func(u User) []byte { b, _ := Encode(u); return b })
}
