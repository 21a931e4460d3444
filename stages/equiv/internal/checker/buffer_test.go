package checker_test

import (
	"fmt"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
)

func TestAMadeBufferIsFollowedElementByElement(t *testing.T) {
	p := mainOf(t, `(x: I64, i: I64) -> I64`)
	p.want(proved, `let b = set(make(2, 7), 0, x); b[0] -% b[1] -% len(b)`, `x -% 7 -% 2`)
	p.want(proved, `set(set(make(2, 7), 0, 1), 0, x)[0]`, `x`)
	p.want(notEquivalent, `set(make(2, 7), 0, x)[0]`, `7`)
	p.want(notEquivalent, `set(make(2, 7), 0, x)[i]`, `x`)
	p.want(notEquivalent, `let b = set(make(2, 7), i, x); 0`, `0`)
	p.want(notEquivalent, `let b = make(i, 7); 0`, `0`)
	for _, outOfRange := range []string{
		`make(2, 7)[2]`, `make(2, 7)[-1]`, `set(make(2, 7), 2, x)`, `make(-1, 7)`, `make(0x1000001, 7)`,
	} {
		p.want(proved, `let unused = `+outOfRange+`; 0`, `raise(Bounds)`)
	}
	p.want(proved, `len(make(0x1000000, 7))`, `0x1000000`)

	const octets = `let b: Buffer<Byte> = make(2, 257); `
	p.want(proved, octets+`b[0]`, `1`)
	p.want(proved, octets+`set(b, 0, x)[0]`, `x & 255`)
	p.want(notEquivalent, octets+`set(b, 0, x)[0]`, `x`)
}

func TestSettingABufferInOneArmLeavesItInTheNext(t *testing.T) {
	p := mainOf(t, `(c: Bool) -> I64`)
	const source = `let b = make(1, 7); if c { set(b, 0, 8)[0] } else { b[0] }`
	p.want(proved, source, `if c { 8 } else { 7 }`)
	p.want(notEquivalent, source, `if c { 8 } else { 8 }`)
}

func TestMadeBuffersAreTheSameOnlyInEveryElement(t *testing.T) {
	p := mainOf(t, `(x: I64, outside: Buffer<I64>) -> Buffer<I64>`)
	p.want(proved, `set(set(make(2, 7), 0, x), 1, 7)`, `set(make(2, 7), 0, x)`)
	p.want(notEquivalent, `make(2, 7)`, `make(3, 7)`)
	p.want(notEquivalent, `make(2, 7)`, `make(2, 8)`)
	p.want(notEquivalent, `make(2, 7)`, `set(make(2, 7), 1, x)`)
	p.want(notEquivalent, `set(make(2, 7), 1, x)`, `make(2, 7)`)
	p.want(notEquivalent, `make(2, 7)`, `outside`)

	// At an unknown index, both read an I64.
	p = mainOf(t, `(i: I64) -> I64`)
	p.want(notEquivalent, `let b: Buffer<I64> = make(2, 256); b[i]`, `let b: Buffer<Byte> = make(2, 256); b[i]`)
}

func TestEveryUseOfAnOutsideBufferIsAnEvent(t *testing.T) {
	p := mainOf(t, `(b: Buffer<I64>) -> I64`)
	p.want(notEquivalent, `let c = set(b, 0, 1); 0`, `0`)
	p.want(notEquivalent, `let c = set(b, 0, 1); raise(Bounds)`, `raise(Bounds)`)
	p.want(notEquivalent, `let c = set(set(b, 0, 1), 0, 2); 0`, `let c = set(b, 0, 2); 0`)
	p.want(notEquivalent, `let x = b[0]; set(b, 0, 1)[0]`, `let x = b[0]; let y = set(b, 0, 1)[0]; x`)
	// The host may change it between two reads.
	const step = `let done: () = foreign_step(1);`
	p.want(notEquivalent, `let x = b[0];`+step+`b[0]`, `let x = b[0];`+step+`x`)
	p.want(notEquivalent, `if len(b) >= 1 { let x = b[0]; 0 } else { 0 }`, `if len(b) >= 1 { 0 } else { 0 }`)
}

func TestOnlySoManyElementsAreFollowed(t *testing.T) {
	p := mainOf(t, `() -> I64`, `fn fill(b: Buffer<I64>, n: I64) -> Buffer<I64> {
		if n < 1 { b } else { fill(set(b, n, n), n - 1) } }`)
	want := func(v verdict, source string) {
		t.Helper()
		q := ask(t, p.with(source))
		q.steps = 1_000_000
		q.want(v, `fn main() -> I64 { 0 }`)
	}
	most := fmt.Sprintf(`fill(make(2000, 0), %d)`, canon.MaxHeldElements)
	want(proved, `set(`+most+`, 1, 0)[1]`)
	want(notEquivalent.saying("set("), `set(`+most+`, 0, 0)[0]`)
}
