package canon_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/internal/test/testgen"
	"github.com/nauxflow/nauxflow/internal/test/vectors"
)

func TestLockedIdentities(t *testing.T) {
	policies := canon.FixedPolicies()
	value := canon.Tuple{
		canon.I64(7), canon.F64(math.Copysign(0, -1)), canon.ArrayF64{1.5, math.Float64frombits(0xfff8000000000123)},
	}
	for want, got := range map[string]canon.Hash{
		"d9911cf60e5afa54e271cdff274cde41b522a4a0c9855ccd6efbcd4e981909cc": policies.Semantics,
		"ee19444d56fe1de89eab9a0054c556b47e7ad115ec12255511d31a4526261a51": policies.B0,
		"f4bb6684d043f693229140f200deb1bcee04f147ef92cb88fd07421c7ae6c1c7": policies.R0,
		"a06da2023df1cafbf7e214af56848587a5e2fa6f134f6527da06d1416f2282a8": canon.HashOf(canon.EncodeValue(value)),
	} {
		if got.String() != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTheVerifierAgreesWithNAUX(t *testing.T) {
	for _, p := range vectors.Programs(t) {
		_, err := canon.DecodeVerified(p.Source)
		isExpected := func(d diag.Diagnostic) bool { return slices.Contains(p.Codes, d.Code) }
		listed := slices.ContainsFunc(diag.From(err), isExpected)
		if len(p.Codes) == 0 && err != nil || len(p.Codes) > 0 && !listed {
			t.Errorf("%s: got %v, want one of %v", p.Name, err, p.Codes)
		}
	}
}

func wantCode(t *testing.T, what string, err error, code diag.Code) {
	t.Helper()
	if codes := diag.From(err).Codes(); code == "" && err != nil || code != "" && !slices.Contains(codes, code) {
		t.Errorf("%s: got %v, want %q", what, err, code)
	}
}

func TestDecodingIsStrict(t *testing.T) {
	for name, body := range map[string]string{
		"an unknown tag": "\x63", "a bad bool": "\x01\x02", "another NaN": "\x03\x7f\xf8\x00\x00\x00\x00\x00\x01",
		"a short number": "\x02\x00", "a trailing byte": "\x00\x00", "nothing": "",
		"Text, outside X2": "\x40\x00\x00\x00\x00", "a buffer, outside X2": "\x41\x00\x00\x00\x00",
		"a name that is not UTF-8": "\x05\x00\x00\x00\x01\xff\x00\x00\x00\x01" +
			"\x00\x00\x00\x01A\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00",
	} {
		_, err := canon.DecodeValue([]byte(string(canon.ValueDomain) + "\x00" + body))
		wantCode(t, name, err, canon.Malformed)
	}
	_, err := canon.DecodeValue([]byte(string(canon.X1ValueDomain) + "\x00\x00"))
	wantCode(t, "a P1V0 value under X1's domain", err, canon.Malformed)
	_, err = canon.DecodeValue([]byte(string(canon.X2ValueDomain) + "\x00\x00"))
	wantCode(t, "a P1V0 value under X2's domain", err, canon.Malformed)
	for name, format := range formats {
		for _, sample := range format.samples(t) {
			for end := 0; end < len(sample); end += 1 + len(sample)/200 {
				if _, err := format.recode(sample[:end]); diag.From(err) == nil {
					t.Fatalf("a %s cut at byte %d is not refused", name, end)
				}
			}
			if _, err := format.recode(append(slices.Clip(sample), 0)); diag.From(err) == nil {
				t.Fatalf("a %s with a trailing byte is not refused", name)
			}
		}
	}
}

func TestTheHeapHasDomainsOfItsOwn(t *testing.T) {
	under := func(domain canon.Domain, file []byte) []byte {
		return append([]byte(domain), file[len(canon.DomainOf(file)):]...)
	}
	_, err := canon.DecodeProgram(under(canon.X2ProgramDomain, samples()[canon.X3ProgramDomain][0]))
	wantCode(t, "an X3 program under X2's domain", err, canon.Malformed)
	_, err = canon.DecodeProgram(under(canon.X3ProgramDomain, samples()[canon.X2ProgramDomain][0]))
	wantCode(t, "an X2 program under X3's domain", err, canon.Malformed)

	noKeptCalls := []byte{0, 0, 0, 0}
	_, err = canon.DecodeWitness(append(under(canon.WitnessV3Domain, (&canon.Witness{}).Encode()), noKeptCalls...))
	wantCode(t, "a witness of version 1 as version 3", err, canon.Malformed)
	_, err = canon.DecodeWitness((&canon.Witness{Kept: []canon.KeptCall{{Call: 1}, {Call: 1}}}).Encode())
	wantCode(t, "a call that is kept twice", err, canon.Malformed)
}

func TestNoDecoderAllocatesOnTheWordOfALength(t *testing.T) {
	for name, format := range formats {
		sample := slices.MinFunc(format.samples(t), func(a, b []byte) int { return len(a) - len(b) })
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		tries := min(len(sample)-4, 600)
		for at := range tries {
			changed := bytes.Clone(sample)
			binary.BigEndian.PutUint32(changed[at:], 1<<30)
			_, _ = format.recode(changed)
		}
		runtime.ReadMemStats(&after)
		if each := (after.TotalAlloc - before.TotalAlloc) / uint64(tries); each > 1<<20 {
			t.Errorf("decoding a small %s allocates %d bytes", name, each)
		}
	}
}

func program(result *core.Type, body core.Block, params ...core.Param) *core.Program {
	return &core.Program{Functions: []*core.Function{{Params: params, Result: result, Body: body}}}
}

var unit = core.Block{Exit: core.Exit{Args: make([]core.Operand, 1)}}

func TestNestingStopsAt256(t *testing.T) {
	for depth, code := range map[int]diag.Code{256: "", 257: core.StructuralLimit} {
		value, typ, body := canon.Value(canon.Unit{}), core.Unit, unit
		for range depth {
			value, typ = canon.Tuple{value}, core.TupleOf(typ)
			body = core.Block{Exit: core.Exit{
				Kind: core.If, Args: []core.Operand{core.Literal(core.BoolValue(true))},
				Arms: []core.Arm{{Body: body}, {Body: unit}},
			}}
		}
		_, err := canon.DecodeValue(canon.EncodeValue(value))
		wantCode(t, "a value", err, code)
		_, err = canon.DecodeVerified(canon.EncodeProgram(program(core.Unit, unit, core.Param{Type: typ})))
		wantCode(t, "a type", err, code)
		_, err = canon.DecodeVerified(canon.EncodeProgram(program(core.Unit, body)))
		wantCode(t, "a term", err, code)
	}
	_, err := canon.DecodeValue(append([]byte(canon.ValueDomain+"\x00"),
		bytes.Repeat([]byte{4, 0, 0, 0, 1}, 2_000_000)...))
	wantCode(t, "a value two million deep", err, core.StructuralLimit)
}

func TestAProgramHasAtMostAMillionTerms(t *testing.T) {
	testenv.SkipIfShort(t)
	for terms, code := range map[int]diag.Code{core.MaxTerms: "", core.MaxTerms + 1: core.StructuralLimit} {
		body := core.Block{Lets: make([]core.Let, terms-1), Exit: unit.Exit}
		for i := range body.Lets {
			body.Lets[i] = core.Let{Local: core.Local(i), Type: core.Unit, Value: core.RValue{Args: unit.Exit.Args}}
		}
		_, err := canon.DecodeVerified(canon.EncodeProgram(program(core.Unit, body)))
		wantCode(t, "a long run of Lets", err, code)
	}
}

func TestSizesAreThoseOfTheEncodings(t *testing.T) {
	for seed := range uint64(500) {
		c := testgen.Generate(seed, testgen.Profile(seed%4))
		file := canon.EncodeProgram(c.Program)
		if size := uint64(len(file)); !canon.ProgramFits(c.Program, size) || canon.ProgramFits(c.Program, size-1) {
			t.Fatalf("seed %d: ProgramFits is wrong about %d bytes", seed, size)
		}
		p := testenv.Must(canon.DecodeVerified(file))(t)
		if (core.CheckP1V0(p) == nil) != (canon.DomainOf(file) == canon.ProgramDomain) {
			t.Fatalf("seed %d is under the wrong domain", seed)
		}
		for _, v := range c.Static {
			if v != nil && canon.ValueSize(v, 1<<30) != uint64(len(canon.EncodeValue(v))) {
				t.Fatalf("seed %d: ValueSize is wrong about %v", seed, v)
			}
		}
	}
}
