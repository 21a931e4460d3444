package checker_test

import (
	"fmt"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
)

func TestAReadIsCoveredOnlyByALaterElement(t *testing.T) {
	for _, array := range []string{"[F64]", "[I64]", "[Byte]", "Text"} {
		p := mainOf(t, `(a: `+array+`, b: `+array+`, i: I64) -> I64`)
		p.want(proved, `let x = a[2]; let y = a[2]; let z = a[0]; 0`, `let x = a[2]; 0`)
		p.want(notEquivalent, `let x = a[0]; 0`, `0`)
		p.want(notEquivalent, `let x = a[2]; let y = a[3]; 0`, `let x = a[2]; 0`)
		p.want(notEquivalent, `let x = a[2]; let y = a[-1]; 0`, `let x = a[2]; 0`)
		p.want(notEquivalent, `let x = a[2]; let y = a[i]; 0`, `let x = a[2]; 0`)
		p.want(notEquivalent, `let x = a[2]; let y = b[0]; 0`, `let x = a[2]; 0`)
		p.want(notEquivalent, `let x = a[i]; let y = a[0]; 0`, `let x = a[i]; 0`)
		p.want(notEquivalent, `let x = a[0]; let y = a[2]; 0`, `let y = a[2]; 0`)
	}
}

func TestElementsAreTheSameOnlyAtTheSameIndex(t *testing.T) {
	p := mainOf(t, `(a: [I64], i: I64, j: I64) -> I64`, `const K: [I64] = [5, 6];`)
	p.want(proved, `let x = a[2]; a[2]`, `a[2]`)
	p.want(proved, `let x = a[2]; a[1]`, `let x = a[2]; peek(a, 1)`)
	p.want(proved, `K[1]`, `6`)
	p.want(notEquivalent, `"ab"[i]`, `"ac"[i]`)
	p.want(notEquivalent, `let x = a[2]; a[1]`, `let x = a[2]; peek(a, 0)`)
	p.want(notEquivalent, `let x = a[i]; let y = a[j]; x`, `let x = a[i]; let y = a[j]; y`)
	p.want(notEquivalent, `let x = K[i]; let y = K[j]; x`, `let x = K[i]; let y = K[j]; y`)
}

func TestAPeekMustBeCovered(t *testing.T) {
	p := mainOf(t, `(a: [I64], i: I64) -> I64`, `const K: [I64] = [5, 6];`)
	p.want(proved, `6`, `peek(K, 1)`)
	p.want(uncheckedRead, `0`, `let x = peek(K, 2); 0`)
	p.want(uncheckedRead, `K[2]`, `peek(K, 2)`)
	p.want(uncheckedRead, `0`, `let x = peek(K, i); 0`)
	p.want(uncheckedRead, `0`, `let x = peek(a, 0); 0`)
	p.want(uncheckedRead, `a[0]`, `let x = peek(a, 0); a[0]`)
	p.want(uncheckedRead, `if len(a) >= 1 { a[0] } else { 0 }`, `let x = peek(a, 0); if len(a) >= 1 { x } else { 0 }`)

	// A source's own peek needs cover too.
	q := ask(t, p.with(`peek(a, 0)`))
	q.want(uncheckedRead, p.with(`peek(a, 0)`))
	q.want(uncheckedRead, p.with(`0`))
}

func TestAComparisonShowsALengthInOneArm(t *testing.T) {
	// Each condition shows that the array has so many elements when it is true, and when it is false.
	for condition, least := range map[string][2]int{
		`len(a) >= 3`: {3, 0}, `len(a) < 3`: {0, 3}, `3 < len(a)`: {4, 0}, `3 >= len(a)`: {0, 4},
		`len(a) == 3`: {3, 0}, `3 == len(a)`: {3, 0},

		`not(c)`:      {},
		`len(a) >= n`: {}, `n < len(a)`: {}, `n >= 3`: {}, `len(b) >= 3`: {}, `c`: {}, `len(a) >= -1`: {},
		`0x7fffffffffffffff < len(a)`: {}, `len(a) +% 5 >= 3`: {}, `cap(a) >= 3`: {}, `unsigned_less(len(a), 3)`: {},
	} {
		for _, array := range []string{"[F64]", "[I64]", "[Byte]", "Text"} {
			p := mainOf(t, `(a: `+array+`, b: `+array+`, n: I64, c: Bool) -> I64`)
			source := `if ` + condition + ` { 0 } else { 0 }`
			q := ask(t, p.with(source))
			for arm, format := range []string{`if %s { %s } else { 0 }`, `if %s { 0 } else { %s }`} {
				peeking := func(index int) string {
					return p.with(fmt.Sprintf(format, condition, fmt.Sprintf(`let x = peek(a, %d); 0`, index)))
				}
				q.want(uncheckedRead, peeking(least[arm]))
				if least[arm] > 0 {
					q.want(proved, peeking(least[arm]-1))
				}
			}
		}
	}
}

func TestAFactHoldsInBothArmsAfterItAndInNoOtherArm(t *testing.T) {
	p := mainOf(t, `(a: [I64], c: Bool) -> I64`)
	p.want(proved, `let x = a[1]; if c { a[0] } else { a[1] }`, `let x = a[1]; if c { peek(a, 0) } else { x }`)
	p.want(uncheckedRead, `if c { a[0] } else { a[0] }`, `if c { a[0] } else { peek(a, 0) }`)
	// A weaker fact does not replace a stronger one.
	p.want(proved, `let x = a[5]; if len(a) >= 1 { a[4] } else { 0 }`,
		`let x = a[5]; if len(a) >= 1 { peek(a, 4) } else { 0 }`)
}

func TestATakeShowsTheLengthOfWhatItGives(t *testing.T) {
	p := mainOf(t, `(a: [I64], n: I64) -> I64`)
	p.want(proved, `take(a, 2)[1]`, `peek(take(a, 2), 1)`)
	p.want(uncheckedRead, `take(a, 2)[2]`, `peek(take(a, 2), 2)`)
	p.want(uncheckedRead, `take(a, n)[0]`, `peek(take(a, n), 0)`)
	p.want(uncheckedRead, `drop(a, 2)[0]`, `peek(drop(a, 2), 0)`)
	// A take may reach into the capacity, so it says nothing of the array that it is from.
	p.want(uncheckedRead, `let front = take(a, 2); a[0]`, `let front = take(a, 2); peek(a, 0)`)
}

func TestACallMustShowTheLengthThatAClaimAssumes(t *testing.T) {
	assuming := func(parameter, length uint32) claim {
		return claim{of: "f", lengths: []canon.LeastLength{{Parameter: parameter, Length: length}}}
	}
	want := func(v verdict, body string, claims ...claim) {
		t.Helper()
		main := `const K: [I64] = [5, 6]; const SHORT: [I64] = [5]; fn main(a: [I64]) -> I64 {` + body + `}`
		q := ask(t, main+`fn f(a: [I64], n: I64) -> I64 { a[1] }`)
		q.want(v, main+`fn f(a: [I64], n: I64) -> I64 { peek(a, 1) }`, claims...)
	}
	want(proved, `let x = a[1]; f(a, 0)`, assuming(0, 2))
	want(proved, `f(K, 0)`, assuming(0, 2))
	want(notEquivalent, `let x = a[0]; f(a, 0)`, assuming(0, 2))
	want(notEquivalent, `f(SHORT, 0)`, assuming(0, 2))
	want(uncheckedRead, `let x = a[0]; f(a, 0)`, assuming(0, 1))
	want(uncheckedRead, `let x = a[1]; f(a, 0)`)
	want(invalid.saying("not an array"), `f(K, 0)`, assuming(1, 2))
	want(invalid.saying("not an array"), `f(K, 0)`, assuming(2, 2))

	p := mainOf(t, `(a: [I64]) -> I64`)
	entry := assuming(0, 1)
	entry.of = "main"
	p.want(invalid.saying("assumes a length"), `a[0]`, `peek(a, 0)`, entry)
}
