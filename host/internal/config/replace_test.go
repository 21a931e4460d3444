package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestReplaceKeepsTheSignature(t *testing.T) {
	t.Chdir(t.TempDir())
	block := func(title, source, more string) string {
		const form = "specialization %q {\nsource = %q\nentry = \"parse\"\nreplace = true\n%s\n}\n"
		return fmt.Sprintf(form, title, source, more)
	}
	file := testenv.Must(config.Parse("nauxflow.hcl", block("a", ".", `frozen = ["main.table"]`), nil))(t)
	if !file.Specs[0].Replace {
		t.Error("replace is not set")
	}
	for content, want := range map[string]string{
		block("a", ".", "static = { n = 1 }"):                     "static cannot go with replace",
		block("a", ".", `static_file = "a.json"`):                 "static_file cannot go with replace",
		block("a", ".", `for_each = ["x"]`):                       "for_each cannot go with replace",
		block("a", ".", "go {\nfile = \"a.go\"\nfunc = \"F\"\n}"): "a go block cannot go with replace",
		block("a", "a.nx", ""):                                    "replace needs a Go source",
		block("a", ".", "") + block("b", "./", ""):                "a already replaces parse",
	} {
		if _, err := config.Parse("nauxflow.hcl", content, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, not %q", content, err, want)
		}
	}
}
