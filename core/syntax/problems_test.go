package syntax_test

import "testing"

func TestMistakesHaveTheirPlaceAndAHint(t *testing.T) {
	requireErrors(t, "", map[string]string{
		"fn main(units: I64) -> I64 {\n  »unit\n}":                    `did you mean "units"?`,
		`fn main() -> I64 { 1 + »1.0 }`:                               "TypeMismatch",
		`fn main() -> I64 { »9223372036854775808 }`:                   "I64",
		`fn main() -> F64 { »1e999 }`:                                 "F64",
		`fn main() -> Bool { »true == false }`:                        "if a { b } else { !b }",
		`fn main() -> »Int { 1 }`:                                     "UnknownName",
		`fn main() -> I64 { let a = 1» a }`:                           "SyntaxError",
		`type T = A | B fn main(t: T) -> I64 { »match t { A => 1 } }`: "B",
		`fn f(a: I64) -> I64 { a } fn main() -> I64 { »f(1, 2) }`:     "InvalidCall",
		`fn main() -> I64 { 1 } fn »main() -> I64 { 2 }`:              "DuplicateName",
		`type P = { x: I64, y: I64 } fn main() -> P { »P { x: 1 } }`:  "field y",
		"// é\nfn main() -> I64 { »\xff }":                            "UTF-8",
		"»/* fn */ fn main() -> I64 { 1 }":                            "no /* */ comments",
		"fn main(a: [I64]) -> I64 { a[0] »= 1; 2 }":                   "set(a, i, value)",
		"fn main(a: »Array<I64>) -> I64 { 2 }":                        "Buffer<I64>",
	})
}

func TestEveryMistakeIsReportedOnce(t *testing.T) {
	requireErrors(t, declarations, map[string]string{
		// In one expression, one function and several.
		`fn main() -> I64 { »a + »b * fails2(»c) } fn fails2(x: I64) -> I64 { »1.0 }`:  "named a",
		`fn main() -> I64 { let a: F64 = »1; let b = »c; if »a { b } else { »true } }`: "F64",
		`fn main() -> I64 { »nothing(»a, 1 + »2.0) + »len(1) }`:                        "nothing",
		`fn main() -> Point { Point { x: »true, »z: »w } }`:                            "Bool",
		`fn main(s: Shape) -> I64 { »match s { Line(n) => n + »1.0, Dot => »y } }`:     "Box",
		`fn main(s: Shape) -> I64 { match s { »Lin(n) => n + »m, _ => 0 } }`:           "Line",
		`fn main(x: I64) -> I64 { match x { 1 | 2 | 3 => »y, »1 => »z, _ => 0 } }`:     "named y",
		`const A: F64 = »1; const B: [Byte] = »[256]; fn main() -> F64 { A + »C }`:     "F64",
		`type T = (»U, »V) type W = X(»Y) fn main() -> I64 { »z }`:                     "named U",

		// What follows from a mistake is not another.
		`fn main() -> I64 { let a = »b; let (c, d) = a; match c.x[d] { Z(e) => e + 1, _ => -a } }`: "named b",
		`type T = { a: »U } fn f(t: T) -> T { T { a: t.a } } fn main() -> I64 { f(1).a }`:          "named U",
		`fn f(p: (I64, I64)) -> I64 { 0 } fn main() -> I64 { f((1, »2.0)) }`:                       "F64",
		`type L = Nil | Cons(I64, »L) fn main() -> L { Cons(1, Nil) }`:                             "itself",

		// Syntax errors, with one another and with the rest.
		`fn main() -> I64 { let a = 1 + »; let b = (2»; let c = »$; a }`:                 "an expression",
		`fn f() -> I64 { 1 + »} fn g() -> I64 { f() + »1.0 } fn main() -> I64 { 1 »2 }`:  "an expression",
		`fn f(a »I64) -> I64 { a } type T = A( »| B fn main() -> T { let a = f(»b); B }`: "`:`",
		"fn f() -> I64 { if true { 1 } else { 2 }\n»fn main() -> I64 { f() + »x }":       "`}`",
		`»func f() -> I64 { 1 } fn main() -> I64 { let »type = f(); 1 }`:                 "fn, type or const",

		// The use of buffers, beside the rest.
		`fn f(a: Buffer<I64>) -> I64 { len(set(a, 0, 1)) + len(»a) } fn main() -> I64 { »x }`: "UseAfterSet",
	})
}
