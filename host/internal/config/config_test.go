package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestPathModuleNamesTheFilesFolderFromAnywhere(t *testing.T) {
	root := testenv.Must(filepath.EvalSymlinks(t.TempDir()))(t)
	dir := filepath.Join(root, "my [project]")
	testenv.Write(t, dir, "data/a.json", "{}")
	testenv.Write(t, root, "other/empty", "")
	testenv.Write(t, dir, "p.hcl", `
		variable "given" { default = "./mine" }
		plugin "p" { args = ["${path.module}/script"] }
		specialization "s" {
			for_each    = setunion(fileset("${path.module}/data", "*"), [
				for path in fileset(".", "${path.module}/data/*") : replace(path, "/", "-")
			])
			source      = "${abspath(path.module)}/a.nx"
			static_file = "${path.module}/data/a.json"
			entry       = abspath(coalesce(var.given, path.module))
		}`)
	for cwd, relative := range map[string]string{
		dir: ".", root: "my [project]", filepath.Join(root, "other"): "../my [project]",
	} {
		t.Chdir(cwd)
		file := testenv.Must(config.Load(filepath.Join(relative, "p.hcl"), nil))(t)
		var got []string
		for _, s := range file.Specs {
			got = append(got, s.Key)
		}
		s := file.Specs[0]
		got = append(got, s.Source, s.StaticFile, filepath.FromSlash(s.Entry), file.Plugins["p"].Args[0])
		want := []string{
			"a.json", "data-a.json", filepath.Join(dir, "a.nx"), filepath.Join(relative, "data", "a.json"),
			filepath.Join(cwd, "mine"), filepath.Join(dir, "script"),
		}
		if !slices.Equal(got, want) {
			t.Errorf("from %s:\ngot  %q\nwant %q", cwd, got, want)
		}
	}
}

func TestAHundredThousandKeysAreAccepted(t *testing.T) {
	if testing.Short() {
		t.Skip("takes seconds")
	}
	const form = `specialization "s" {
		for_each = concat(flatten([for a in range(100) : [for b in range(1000) : "${a}-${b}"]]), %s)
		source   = "a.nx"
		static   = { name = each.key, plan = { rate = length(each.key) * 2, parts = split("-", each.key) } }
	}`
	file := testenv.Must(config.Parse("p.hcl", fmt.Sprintf(form, "[]"), nil))(t)
	if len(file.Specs) != 100_000 {
		t.Errorf("there are %d", len(file.Specs))
	}
	_, err := config.Parse("p.hcl", fmt.Sprintf(form, `["one more"]`), nil)
	if err == nil || !strings.Contains(err.Error(), "more than 100000 specializations") {
		t.Errorf("one more gives %v", err)
	}
}

func TestPinningReplacesADigestAndAddsToAList(t *testing.T) {
	here := canon.HashOf([]byte("here"))
	digests := strings.NewReplacer("HERE", `"`+here.String()+`"`, "OTHER", `"`+strings.Repeat("ab", 32)+`"`, ";", "\n")
	for before, after := range map[string]string{
		`plugin "p" { path = "x" }`:                  `plugin "p" {;  path = "x";  sha256 = HERE;}`,
		`plugin "p" { sha256 = OTHER }`:              `plugin "p" { sha256 = HERE }`,
		`plugin "p" { sha256 = [OTHER] }`:            `plugin "p" { sha256 = [HERE, OTHER] }`,
		`plugin "p" { sha256 = [OTHER, HERE] }`:      `plugin "p" { sha256 = [OTHER, HERE] }`,
		`plugin "p" {;sha256 = [;  OTHER, # arm;];}`: `plugin "p" {;sha256 = [;  HERE,;  OTHER, # arm;];}`,
		`plugin "p" { sha256 = toset([OTHER]) }`:     `plugin "p" { sha256 = setunion(toset([OTHER]), [HERE]) }`,
		"\ufeff# none\r;":                            "\ufeff# none\r;\r;plugin \"p\" {\r;  sha256 = HERE\r;}\r;",
	} {
		path := testenv.Write(t, t.TempDir(), "p.hcl", digests.Replace(before))
		file := testenv.Must(config.Load(path, nil))(t)
		got := testenv.Must(file.Pin(path, testenv.Read(t, path), map[string]canon.Hash{"p": here}))(t)
		if string(got) != digests.Replace(after) {
			t.Errorf("%q becomes %q", before, got)
		}
		_ = os.WriteFile(path, got, 0o600)
		if pins := testenv.Must(config.Load(path, nil))(t).Plugins["p"].Pins; !slices.Contains(pins, here.String()) {
			t.Errorf("%q is then pinned to %q", before, pins)
		}
	}
	for _, bad := range []string{`[]`, `null`, `[OTHER, "ab"]`, `[OTHER, null]`, `{ a = OTHER }`} {
		if _, err := config.Parse("p.hcl", digests.Replace(`plugin "p" { sha256 = `+bad+` }`), nil); err == nil {
			t.Errorf("sha256 = %s is accepted", bad)
		}
	}
}
