package values_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/show"
	"github.com/nauxflow/nauxflow/host/internal/values"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func parameters(t testing.TB) []core.Parameter {
	unit := testenv.Must(syntax.Compile("a.nx", `
		type Point = { x: I64, y: F64 }
		type Shape = Dot | Box(Point) | Cafe as "Cafe`+"\u0301"+`"
		fn main(u: (), b: Bool, i: I64, f: F64, t: (I64, Bool), p: Point, s: Shape, a: [F64],
			bytes: [Byte]) -> I64 { 0 }`, ""))(t)
	params, _ := unit.Names.Signature(unit.Program)
	return append(params, core.Parameter{Name: "text", Type: core.Text})
}

func fromHCL(text string, p core.Parameter) (canon.Value, error) {
	content := "specialization \"s\" {\nsource = \"a.nx\"\nstatic = { v = " + text + "\n}\n}\n"
	file, err := config.Parse("a.hcl", content, nil)
	if err != nil {
		return nil, err
	}
	if len(file.Specs) != 1 || file.Specs[0].Static["v"] == cty.NilVal {
		return nil, diag.New("NotAValue", "the text is more than a value")
	}
	return values.FromHCL(file.Specs[0].Static["v"]).One(p)
}

// Each text is both JSON and HCL, and must be read alike. A result that starts with !
// is part of an error.
func TestValues(t *testing.T) {
	params := parameters(t)
	for _, c := range [][3]string{
		{"u", `null`, `null`},
		{"u", `0`, `!must be null`},
		{"b", `true`, `true`},
		{"b", `1`, `!true or false`},
		{"i", `9223372036854775807`, `9223372036854775807`},
		{"i", `-9223372036854775808`, `-9223372036854775808`},
		{"i", `9007199254740993`, `9007199254740993`},
		{"i", `1.0`, `1`},
		{"i", `1e3`, `1000`},
		{"i", `-0`, `0`},
		{"i", `9223372036854775808`, `!not an I64`},
		{"i", `-9223372036854775809`, `!not an I64`},
		{"i", `1.5`, `!not an I64`},
		{"i", `1.00000000000000000000000001`, `!not an I64`},
		{"i", `9007199254740993.5`, `!not an I64`},
		{"i", `1e-400`, `!not an I64`},
		{"i", `"3"`, `!the string "3"`},
		{"i", `null`, `!is null`},
		{"f", `1`, `1.0`},
		{"f", `0.1`, `0.1`},
		{"f", `5e-324`, `5e-324`},
		{"f", `-0.0`, `"-0.0"`},
		{"f", `"-0.0"`, `"-0.0"`},
		{"f", `"nan"`, `"nan"`},
		{"f", `"-inf"`, `"-inf"`},
		{"f", `"0x1.8p1"`, `3.0`},
		{"f", `1e999`, `!does not fit`},
		{"f", `1e-400`, `!does not fit`},
		{"f", `"1e999"`, `!not an F64`},
		{"f", `"one"`, `!not an F64`},
		{"t", `[1, true]`, `[1,true]`},
		{"t", `[1]`, `!must list 2`},
		{"t", `[1, true, 2]`, `!must list 2`},
		{"t", `[1, 2]`, `!t[1] must be`},
		{"p", `{"y": 2, "x": 1}`, `{"x":1,"y":2.0}`},
		{"p", `[1, 2]`, `{"x":1,"y":2.0}`},
		{"p", `{"x": 1}`, `!lacks the field "y"`},
		{"p", `{"x": 1, "y": 2, "z": 3}`, `!no field "z"`},
		{"p", `{"x": 1, "x": 2, "y": 3}`, `!key`},
		{"s", `{"Dot": []}`, `{"Dot":[]}`},
		{"s", `{"Box": [{"x": 1, "y": "inf"}]}`, `{"Box":[{"x":1,"y":"inf"}]}`},
		{"s", "{\"Caf\u00e9\": []}", "{\"Cafe\u0301\":[]}"},
		{"s", `{"Bux": []}`, `!no constructor "Bux"`},
		{"s", `{}`, `!no constructor`},
		{"s", `{"Box": [[1, 2]], "Dot": []}`, `!more than one`},
		{"s", `{"Box": [{"x": 0.5, "y": 1}]}`, `!s.Box[0].x is 0.5`},
		{"a", `[]`, `[]`},
		{"a", `[1, "nan"]`, `[1.0,"nan"]`},
		{"a", `[1, 2, true]`, `!a[2] must be`},
		{"bytes", `[0, 255]`, `[0,255]`},
		{"bytes", `[256]`, `!bytes[0] is 256`},
		{"text", `"a\n\u00e9\u0000"`, `"a\né\u0000"`},
		{"text", `""`, `""`},
		{"text", `[104, 105]`, `"hi"`},
		{"text", `[255, 0]`, `[255,0]`},
		{"text", `12`, `!must be a string`},
	} {
		p := params[values.Index(values.Names(params), c[0])]
		for form, read := range map[string]func() (canon.Value, error){
			"JSON": func() (canon.Value, error) { return values.NewReader(strings.NewReader(c[1])).One(p) },
			"HCL":  func() (canon.Value, error) { return fromHCL(c[1], p) },
		} {
			v, err := read()
			right := err == nil && show.Value(v, p.Shape) == c[2]
			if part, fails := strings.CutPrefix(c[2], "!"); fails {
				right = err != nil && strings.Contains(err.Error(), part) && diag.From(err)[0].Hint != ""
			}
			if !right {
				t.Errorf("%s = %s in %s: got %v, %v; want %s", c[0], c[1], form, v, err, c[2])
			}
		}
	}
}

func TestJSONKeepsTheBytesOfText(t *testing.T) {
	p := core.Parameter{Name: "text", Type: core.Text}
	v, err := values.NewReader(strings.NewReader(`"e\u0301\r\n"`)).One(p)
	if got, _ := v.(canon.ArrayChar); err != nil || string(got) != "e\u0301\r\n" {
		t.Errorf("got %q, %v", v, err)
	}
	for _, broken := range []string{"\"\xff\"", `"\ud800"`} {
		if v, err := values.NewReader(strings.NewReader(broken)).One(p); err == nil {
			t.Errorf("%q is read as %q", broken, v)
		}
	}
}

func TestABufferIsAListAndNeverStatic(t *testing.T) {
	for _, c := range []struct {
		element    *core.Type
		text, want string
	}{
		{core.Byte, `[0, 255]`, `[0 255]`},
		{core.Byte, `[0, 256]`, `b[1] is 256`},
		{core.F64, `[]`, `[]`},
		{core.TupleOf(core.I64, core.Bool), `[[1, true], [2, false]]`, `[[1 true] [2 false]]`},
		{core.TupleOf(core.I64, core.Bool), `[[1, true], [2, 3]]`, `b[1][1] must be true or false`},
	} {
		p := core.Parameter{Name: "b", Type: core.BufferOf(c.element)}
		v, err := values.NewReader(strings.NewReader(c.text)).Argument(p)
		got := fmt.Sprint(v)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) || err == nil && !canon.Fits(v, p.Type) {
			t.Errorf("%s as %s gives %s, want %s", c.text, p.Type, got, c.want)
		}
		_, alone := values.NewReader(strings.NewReader(c.text)).One(p)
		_, inFile := values.NewReader(strings.NewReader(`{"b": ` + c.text + `}`)).Object([]core.Parameter{p})
		if strings.Count(fmt.Sprint(alone, inFile), "cannot be static") != 2 {
			t.Errorf("as a static value, %s gives %v and %v", c.text, alone, inFile)
		}
	}
}

func TestASensitiveValueIsKeptOutOfErrors(t *testing.T) {
	for _, p := range parameters(t) {
		for _, text := range []string{`sensitive(8675.309e999)`, `[sensitive("8675x")]`, `sensitive({ k8675 = 1 })`} {
			_, err := fromHCL(text, p)
			if err == nil || strings.Contains(fmt.Sprintf("%#v", diag.From(err)), "8675") {
				t.Errorf("%s as %s gives %v", text, p.Type, err)
			}
		}
	}
	if v, err := fromHCL(`[sensitive(1), true]`, parameters(t)[4]); fmt.Sprint(v) != "[1 true]" {
		t.Errorf("got %v, %v", v, err)
	}
}

func TestAnEndlessTokenIsRefused(t *testing.T) {
	_, err := values.NewReader(strings.NewReader(`"` + strings.Repeat("1", 40<<20))).One(parameters(t)[3])
	if err == nil || !strings.Contains(err.Error(), "longer than 16 MiB") {
		t.Errorf("got %v", err)
	}
}

// fuzz checks that whatever is read has its type, and is read the same once written.
func fuzz(f *testing.F, read func(string, core.Parameter) (canon.Value, error)) {
	params := parameters(f)
	for i, text := range []string{
		`null`, `true`, `-12`, `"0x1p-2"`, `[1, false]`, `{"x": 1, "y": 2e3}`,
		`{"Box": [[1, 2]]}`, `[0.5, "nan"]`, `[1, 2]`, `"a"`,
	} {
		f.Add(uint8(i), text)
	}
	f.Add(uint8(7), `[for i in range(3) : i * 1.5 if i != 1 ? true : "a${i}" == format("%d", 2)]`)
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		p := params[int(which)%len(params)]
		v, err := read(text, p)
		if err != nil {
			if diag.From(err) == nil {
				t.Fatal(err)
			}
			return
		}
		again := testenv.Must(values.NewReader(strings.NewReader(show.Value(v, p.Shape))).One(p))(t)
		if !canon.Fits(v, p.Type) || !bytes.Equal(canon.EncodeValue(v), canon.EncodeValue(again)) {
			t.Fatalf("%q gives %v, and then %v", text, v, again)
		}
	})
}

func FuzzHCL(f *testing.F) { fuzz(f, fromHCL) }

func FuzzJSON(f *testing.F) {
	fuzz(f, func(text string, p core.Parameter) (canon.Value, error) {
		return values.NewReader(strings.NewReader(text)).One(p)
	})
}

func TestGoGetsANumberAsItWasWritten(t *testing.T) {
	for _, written := range []string{"7", "0.1", "0.12345678901234567890123", "1e-400", "1e+400"} {
		if got := string(values.JSON(cty.MustParseNumberVal(written))); got != written {
			t.Errorf("%s gives %s", written, got)
		}
	}
}
