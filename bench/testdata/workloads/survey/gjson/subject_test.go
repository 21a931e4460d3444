package gjson

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"workloads/internal/harness"
)

var cityPath = "user.address.city"

func original(doc string) string { return get(cityPath, doc) }

// event has the given JSON as its city, unless it is the one in ten with no address.
func event(r *rand.Rand, city string) string {
	address := fmt.Sprintf(`,"address":{"zip":"%05d","city":%s}`, r.IntN(1e5), city)
	if harness.OneIn(r, 10) {
		address = ""
	}
	extra := harness.Pick(r, "", "", `"tags":["web","new"],`, `"source":{"app":"shop","city":"Ghent","retry":false},`)
	return fmt.Sprintf(`{"type":%q,"at":%d,%s"user":{"name":%q%s},"v":2}`, harness.Word(r), harness.Time(r).UnixMilli(), extra, harness.Word(r), address)
}

func ordinary(r *rand.Rand) string {
	if harness.OneIn(r, 20) {
		return event(r, harness.Pick(r, `"Zürich"`, `"S\u00e3o Paulo"`, `null`))
	}
	return event(r, strconv.Quote(harness.Word(r)))
}

func TestSame(t *testing.T) {
	harness.Same(t, 5000, original, City, func(r *rand.Rand) []any {
		doc := ordinary(r)
		switch r.IntN(10) {
		case 0, 1, 2:
			doc = harness.Garble(r, doc)
		case 3:
			doc = event(r, harness.Pick(r, `12`, `-1.50`, `1e3`, `true`, `false`, `""`, `["a",1]`, `{"a":"}"}`, `"a\"b\\"`, `"\ud83d\ude00\n"`, `"\ud83d"`, `NaN`))
		case 4:
			doc = strings.NewReplacer(",", ",\n\t", ":", " : ").Replace(doc)
		case 5:
			doc = strings.Replace(doc, `"user"`, harness.Pick(r, `"us\u0065r"`, `"users"`, `"user":null,"user"`, `"user":[{"address":1}],"x"`), 1)
		}
		return harness.Args(doc)
	})
}

func TestGain(t *testing.T) { harness.Gain("gjson", harness.Many(20000, ordinary), original, City) }
