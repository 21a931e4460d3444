package hclfunc

import (
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func startsWith(args []string) (cty.Value, error) {
	return cty.BoolVal(strings.HasPrefix(args[0], args[1])), nil
}

func endsWith(args []string) (cty.Value, error) {
	return cty.BoolVal(strings.HasSuffix(args[0], args[1])), nil
}

func stringContains(args []string) (cty.Value, error) {
	return cty.BoolVal(strings.Contains(args[0], args[1])), nil
}

// replace takes a pattern between slashes as a regular expression.
func replace(args []string) (cty.Value, error) {
	text, pattern, replacement := args[0], args[1], args[2]
	if expression, ok := betweenSlashes(pattern); ok {
		return stdlib.RegexReplace(cty.StringVal(text), cty.StringVal(expression), cty.StringVal(replacement))
	}
	return cty.StringVal(strings.ReplaceAll(text, pattern, replacement)), nil
}

func betweenSlashes(pattern string) (expression string, ok bool) {
	expression, opens := strings.CutPrefix(pattern, "/")
	expression, closes := strings.CutSuffix(expression, "/")
	return expression, opens && closes
}

func jsonDecode(args []string) (cty.Value, error) {
	if _, err := CheckJSON(args[0]); err != nil {
		return cty.NilVal, err
	}
	v, err := stdlib.JSONDecode(cty.StringVal(args[0]))
	if err != nil && ChangedInJSON(args[0]) != nil { // cty loses track of a key that it has changed
		return v, errors.New("a key is not in Unicode's form NFC, which HCL needs; a static_file keeps text as it is")
	}
	return v, err
}

// CheckJSON refuses what the JSON readers of cty and HCL would let through: a repeated key,
// deep nesting, and a number that [CheckNumber] refuses. It also says where the fault is.
func CheckJSON(text string) (offset int, err error) {
	decoder := jsontext.NewDecoder(strings.NewReader(text))
	for {
		token, err := decoder.ReadToken()
		if err == nil && token.Kind() == '0' {
			err = CheckNumber(token.String())
		}
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return int(syntax.ByteOffset), syntax.Err
		}
		end := int(decoder.InputOffset())
		switch {
		case errors.Is(err, io.EOF):
			return end, errors.New("there is no value")
		case err != nil:
			return end, err
		case decoder.StackDepth() > 0:
		case strings.Trim(text[end:], " \t\r\n") != "":
			return end, errors.New("there is more text after the value")
		default:
			return 0, nil
		}
	}
}
