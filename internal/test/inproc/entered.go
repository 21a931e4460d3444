package inproc

import (
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// Entered returns a lowered Go source without its offer to keep the whole entry. A test of the lowering would show
// nothing if R1 took that.
func Entered(t testing.TB, source []byte) []byte {
	t.Helper()
	program, err := canon.DecodeProgram(source)
	if err != nil {
		t.Fatal(err)
	}
	lets := program.Function(program.Entry).Body.Lets
	offersEntry := func(let core.Let) bool {
		return let.Value.Operation == core.OpKeep && let.Value.Args[0].Value().I64() == 0
	}
	if i := slices.IndexFunc(lets, offersEntry); i >= 0 {
		lets[i].Value = core.RValue{Kind: core.Use, Args: []core.Operand{core.Literal(core.BoolValue(false))}}
	}
	return canon.EncodeProgram(program)
}
