package stock

import (
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/sdk"
)

func TestTheTableFitsTheSignatures(t *testing.T) {
	for _, operation := range trusted {
		signature := sdk.Stock(operation.Name) // which panics if there is none
		if operation.Role == Validator && len(operation.Files) != len(signature.Inputs) {
			t.Errorf("%s needs a file for each input", operation.Name)
		}
	}
}

// A stock operation that judges or prints, and has no row, would be cached and have no say.
func TestEveryStockVerdictAndPrinterHasItsRole(t *testing.T) {
	roles := map[sdk.Kind]Role{sdk.KindVerdict: Validator, sdk.KindGo: Printer}
	for _, signature := range sdk.StockSignatures() {
		want, matters := roles[signature.Outputs[0].Kind]
		if matters && RoleOf(signature.Name) != want {
			t.Errorf("%s has the role %d", signature.Name, RoleOf(signature.Name))
		}
	}
}

func TestWhatIsNotInTheTableIsNotTrusted(t *testing.T) {
	if RoleOf("my.check") != Untrusted || TreatmentOf("wasm") != Unchecked {
		t.Error("an unknown operation or kind passes")
	}
}

// The tests of internal/tools/switchoff go on from this table, to all that these stages import.
func TestTheManualListsEachTrustedStage(t *testing.T) {
	manual := string(testenv.Read(t, testenv.Path("docs", "architecture.md")))
	_, table, _ := strings.Cut(manual, "| Trusted for |")
	table, _, _ = strings.Cut(table, "They import only")
	for _, signature := range sdk.StockSignatures() {
		isTrusted := RoleOf(signature.Name) != Untrusted || strings.HasSuffix(signature.Name, ".import")
		if isTrusted && !strings.Contains(table, "`stages/"+signature.Plugin()+"`") {
			t.Errorf("%s is trusted, and docs/architecture.md does not list its package", signature.Name)
		}
	}
}
