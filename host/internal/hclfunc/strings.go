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
	if len(pattern) > 1 && strings.HasPrefix(pattern, "/") && strings.HasSuffix(pattern, "/") {
		expression := pattern[1 : len(pattern)-1]
		return stdlib.RegexReplace(cty.StringVal(text), cty.StringVal(expression), cty.StringVal(replacement))
	}
	return cty.StringVal(strings.ReplaceAll(text, pattern, replacement)), nil
}

func jsonDecode(args []string) (cty.Value, error) {
	if _, err := CheckJSON(args[0]); err != nil {
		return cty.NilVal, err
	}
	return stdlib.JSONDecode(cty.StringVal(args[0]))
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
