package jsonparser

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/buger/jsonparser"

	"workloads/internal/harness"
)

var keys = []string{"user", "id"}

// event has the given JSON as its user's id, unless it is the one in twenty with no user.
func event(r *rand.Rand, id string) []byte {
	who := fmt.Sprintf(`"user":{"name":%q,"id":%s}`, harness.Word(r), id)
	if harness.OneIn(r, 20) {
		who = `"anonymous":true`
	}
	extra := harness.Pick(r, "", "", `"id":7,`, `"device":{"id":12,"os":"linux"},`)
	return fmt.Appendf(nil, `{"type":%q,"at":%d,%s"tags":[%q,%q],%s}`,
		harness.Word(r), harness.Time(r).UnixMilli(), extra, harness.Word(r), harness.Word(r), who)
}

func ordinary(r *rand.Rand) []byte { return event(r, strconv.Itoa(r.IntN(1e6))) }

func TestSame(t *testing.T) {
	original := func(doc []byte) (int64, error) { return get(keys, doc) }
	harness.Same(t, 5000, original, UserID, func(r *rand.Rand) []any {
		doc := ordinary(r)
		switch r.IntN(10) {
		case 0, 1, 2:
			doc = harness.Damage(r, doc)
		case 3:
			doc = event(r, harness.Pick(r, fmt.Sprint(harness.Int64(r)), fmt.Sprint(harness.Int64(r)),
				harness.Pick(r, `"12"`, `1.5`, `1e3`, `null`, `true`, `[1]`, `{}`, `-`, `9223372036854775808`)))
		case 4:
			doc = []byte(strings.NewReplacer(",", ",\n\t", ":", " : ").Replace(string(doc)))
		case 5:
			doc = bytes.Replace(doc, []byte(`"user"`), []byte(harness.Pick(r, `"us\u0065r"`, `"users"`, `"user":null,"user"`, `"a\"b":1,"user"`)), 1)
		}
		return harness.Args(doc)
	}, jsonparser.KeyPathNotFoundError, jsonparser.UnknownValueTypeError, jsonparser.MalformedJsonError,
		jsonparser.MalformedStringError, jsonparser.MalformedValueError, jsonparser.OverflowIntegerError, jsonparser.NullValueError)
}

func TestGain(t *testing.T) {
	harness.Gain("jsonparser", harness.Many(20000, ordinary),
		func(doc []byte) int64 { n, _ := get(keys, doc); return n },
		func(doc []byte) int64 { n, _ := UserID(doc); return n })
}
