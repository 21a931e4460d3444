package syntax_test

import (
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestOperationsOfX2(t *testing.T) {
	requireResults(t, declarations+`const HELLO = "héllo\n";`, map[string]string{
		`len(HELLO) * 1000 + HELLO[1]`:                                    "7195",
		`let a = take(PRIMES, 1); cap(a) * 10 + cap(clip(a))`:             "31",
		`drop(PRIMES, 2)[0] + len(drop("abc", 1))`:                        "7",
		`take("abc", 4)[0]`:                                               "Bounds",
		`bool_to_i64(text_equal(text_join("a", "b"), text_of([97, 98])))`: "1",
		`strings.Index(HELLO, "l") + bits.Len32(SEVEN)`:                   "6",
		`bool_to_i64(bytes.Equal(bytes_of("a"), [97]))`:                   "1",
		`let (r, size) = utf8.DecodeRuneInString("é"); r * 10 + size`:     "2332",
		`let math = 2.5; to_i64(math.Floor(math))`:                        "2",
		`wrapping_div(-9223372036854775808, -1)`:                          "-9223372036854775808",
		`let b: Buffer<Byte>= make(2, 257); set(b, 1, -1)[1]`:             "255",
		`set(make(2, 257), 1, -1)[0]`:                                     "257",
		`len(make(3, "ab")[2])`:                                           "2",
		`make(-1, 0)[0]`:                                                  "Bounds",
		`raise(Panic)`:                                                    "Panic",
		`1 + raise(Bail, SEVEN)`:                                          "Bail",
		`let a = if false { raise(Overflow) } else { 2 }; a`:              "2",
		`let _ = raise(Bounds); 1`:                                        "Bounds",
	})
}

func TestMistakesWithOperations(t *testing.T) {
	requireErrors(t, "", map[string]string{
		`fn main(a: [I64]) -> I64 { len(»set(a, 0, 1)) }`:                 "a buffer that make gave",
		`fn f(a: [I64]) -> I64 { 0 } fn main() -> I64 { f(»make(1, 0)) }`: "write Buffer<I64>",
		`fn main() -> I64 { len(»make(1)) }`:                              "make(length, fill)",
		`fn main() -> I64 { len(»make(1, make(1, 0))) }`:                  "cannot hold a buffer",
		`fn main() -> I64 { len(set(make(1, 0), 0, »1.0)) }`:              "the element",
		`fn main() -> Bool { »"a" == "b" }`:                               "text_equal",
		`fn main() -> [Byte] { »"a" }`:                                    "bytes_of",
		`fn main() -> F64 { »math.Exp(1) }`:                               "math.Exp(float64)",
		`fn main() -> F64 { »math.exp(1.0) }`:                             `did you mean "Exp"?`,
		`fn main() -> F64 { »maths.Exp(1.0) }`:                            `did you mean "math"?`,
		`fn main() -> I64 { let a = »foreign(1); a }`:                     "which type",
		`fn main(k: I64) -> I64 { foreign(»k) }`:                          "cannot be computed",
		`fn main() -> I64 { »raise(Trouble) }`:                            "Panic",
		`fn main(a: Buffer<Foreign<1>>) -> Foreign<2> { »a[0] }`:          "Foreign<1>",
	})
}

func TestEveryOperationCanBeCalledAndIsInTheManual(t *testing.T) {
	manual := string(testenv.Read(t, testenv.Path("docs", "language.md")))
	manual += string(testenv.Read(t, testenv.Path("docs", "heap.md")))
	for _, op := range core.Operations() {
		if op == core.OpGet {
			continue
		}
		_, err := syntax.Compile("a.nx", "fn main() -> I64 { "+op.String()+"() }", "")
		if err != nil && strings.Contains(err.Error(), "UnknownName") {
			t.Error(err)
		}
		mention := "`" + op.String()
		if op.Library() != nil {
			mention = "`" + op.Library().ImportPath + "`"
		}
		if !strings.Contains(manual, mention) {
			t.Errorf("the manual does not mention %s", mention)
		}
	}
}

func TestPrintingRenamesWhatWouldHideAnOperation(t *testing.T) {
	compile(t, `
		type A as "Text" = B as "make"(I64) | C as "raise"(I64)
		type D as "math" = | Exp(F64)
		fn main(a: A, d: D, t: Text) -> I64 { if math.IsNaN(1.0) { raise(Panic) } else { len(make(1, t)) } }`)
}
