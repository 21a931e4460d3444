package syntax_test

import "testing"

const records = `
type Entry = { debit: I64, credit: I64 }
type Totals = { credit: I64, debit: I64 }
type Twin = { debit: I64, credit: I64 }
type Alias = Entry
type Wrapped = { it: Entry }
type Other = { it: Totals }
type Some = | One(Totals)
fn entry() -> Entry { Entry { debit: 100, credit: 1 } }
fn totals() -> Totals { Totals { debit: 100, credit: 1 } }
fn debit(t: Totals) -> I64 { t.debit }
`

func TestRecordsNeverConvert(t *testing.T) {
	requireErrors(t, records, map[string]string{
		`fn main(w: Wrapped) -> Other { »w }`: "has type Wrapped, with Entry in it where Other has Totals",

		`fn main() -> I64 { debit(»entry()) }`:                             "is not one with { credit, debit }",
		`fn main(a: Alias) -> I64 { debit(»a) }`:                           "Entry",
		`fn main(t: ((Entry,), I64)) -> ((Totals,), I64) { »t }`:           "Entry",
		`fn main(t: (Entry,)) -> Other { »t }`:                             "Entry",
		`fn main(t: { a: { b: I64 } }) -> { a: { c: I64 } } { »t }`:        "{ b }",
		`fn main() -> Some { One(»entry()) }`:                              "Entry",
		`fn main(w: Wrapped) -> I64 { let o: Other = »w; 0 }`:              "Entry",
		`fn main(b: Buffer<Entry>) -> Buffer<Totals> { »b }`:               "Buffer<Entry>",
		`fn main() -> Buffer<Totals> { make(1, »entry()) }`:                "Entry",
		`fn main() -> I64 { len(set(make(1, entry()), 0, »totals())) }`:    "Totals",
		`fn main() -> I64 { debit(»set(make(1, (0, 0)), 0, entry())[0]) }`: "Entry",

		`fn main(c: Bool) -> I64 { let r = if c { entry() } else { »totals() }; 0 }`:                  "Totals",
		`fn main(c: Bool) -> I64 { let r = if c { (1, 2) } else { entry() }; debit(»r) }`:             "Entry",
		`fn main(n: I64) -> I64 { let r = match n { 0 => (1, 2), 1 => entry(), _ => »totals() }; 0 }`: "Totals",
		`fn main(c: Bool, w: Wrapped) -> Other { let r = if c { ((1, 2),) } else { w }; »r }`:         "Entry",
		`fn main(t: ((I64, I64),)) -> I64 { let (e,): (Entry,) = t; debit(»e) }`:                      "Entry",
		`type A as "S" = C(Entry) type B as "S" = C(Totals) fn main(a: A) -> B { »a }`:                "Entry",

		`type A as "S" = P as "a" | Q as "b" type B as "S" = »Q as "a" | »P as "b" fn main() -> I64 { 0 }`: "means two",
	})
}

func TestTuplesAndRecordsWithTheSameFieldsStillFit(t *testing.T) {
	requireResults(t, records, map[string]string{
		`let t: Twin = entry(); t.debit`:                                    "100",
		`let w: Wrapped = ((100, 1),); w.it.debit`:                          "100",
		`let t: (I64, I64) = entry(); debit(t)`:                             "1",
		`let t: (I64, I64) = if true { entry() } else { totals() }; t.0`:    "100",
		`let r = if false { (1, 2) } else { entry() }; r.debit`:             "100",
		`let b = set(make(2, entry()), 1, (5, 6)); b[0].debit + b[1].debit`: "105",
	})
}
