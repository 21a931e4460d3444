package reonepass

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"workloads/internal/harness"
)

// About one name in seven is not valid.
func login(r *rand.Rand) string {
	name := harness.Word(r) + harness.Pick(r, "", "", "_"+harness.Word(r), harness.Word(r), strconv.Itoa(r.IntN(2000)))
	if harness.OneIn(r, 7) {
		return harness.Pick(r, strings.ToUpper(name[:1])+name[1:], "1"+name, "_"+name, name+"-x", name+"."+harness.Word(r), name+" ", name+"é")
	}
	return name
}

func TestSame(t *testing.T) {
	harness.Same(t, 2, valid, Valid, harness.Garbled(func(r *rand.Rand) string {
		if harness.OneIn(r, 8) {
			char := string([]byte{byte(r.IntN(128))})
			return harness.Pick(r, "", char, char+login(r), login(r)+char, login(r)+"\n")
		}
		return login(r)
	}))
}

func TestGain(t *testing.T) { harness.Gain("reonepass", harness.Many(20000, login), valid, Valid) }
