package main

import (
	"bytes"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

const module = "github.com/nauxflow/nauxflow/"

// packagesIn returns the packages in the table of docs/architecture.md whose first column has some title.
func packagesIn(t *testing.T, title string) (packages []string) {
	manual := strings.ReplaceAll(string(testenv.Read(t, testenv.Path("docs", "architecture.md"))), "\r", "")
	_, table, isFound := strings.Cut(manual, "| "+title+" | Packages |")
	if !isFound {
		t.Fatalf("the manual has no table %q", title)
	}
	table, _, _ = strings.Cut(table, "\n\n")
	for _, match := range regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(table, -1) {
		packages = append(packages, match[1])
	}
	return packages
}

func trustedPackages(t *testing.T) []string { return packagesIn(t, "Trusted for") }

func TestTrustedPackagesImportNothingThatIsUnlisted(t *testing.T) {
	trusted, others := trustedPackages(t), packagesIn(t, "Not listed, since it")
	args := []string{"list", "-f", `{{.ImportPath}} {{join .Imports " "}}`}
	for _, pkg := range trusted {
		args = append(args, module+pkg)
	}
	list := exec.Command("go", args...)
	list.Stderr = os.Stderr
	isImported := map[string]bool{}
	for line := range strings.Lines(string(testenv.Must(list.Output())(t))) {
		importer, imports, _ := strings.Cut(line, " ")
		for path := range strings.FieldsSeq(imports) {
			pkg, isOurs := strings.CutPrefix(path, module)
			isImported[pkg] = true
			isListed := slices.Contains(trusted, pkg) || slices.Contains(others, pkg) || strings.HasPrefix(pkg, "host/")
			if isOurs && !isListed {
				t.Errorf("%s is trusted, and imports %s, which docs/architecture.md does not list", importer, pkg)
			}
		}
	}
	for _, pkg := range others {
		if !isImported[pkg] {
			t.Errorf("no trusted package imports %s, which docs/architecture.md lists", pkg)
		}
	}
}

func TestTrustedPackagesSayWhyTheyAreRight(t *testing.T) {
	argument := regexp.MustCompile(`Why it is (right|sound)|right\s+(because|as\s+far)`)
	for _, pkg := range trustedPackages(t) {
		if !argument.MatchString(packageComment(t, testenv.Path(pkg))) {
			t.Errorf(`the comment of package %s has no "# Why it is right", and no "right because"`, pkg)
		}
	}
}

func packageComment(t *testing.T, folder string) (comment string) {
	for _, path := range testenv.Must(filepath.Glob(filepath.Join(folder, "*.go")))(t) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly|parser.ParseComments)
		testenv.Check(t, err)
		comment += file.Doc.Text()
	}
	return comment
}

func TestTrustedPackagesAreSwitchedOff(t *testing.T) {
	isCovered := map[string]bool{}
	root := testenv.Must(filepath.Abs(testenv.Path()))(t)
	testenv.Check(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "switchoff.txt" {
			return err
		}
		for _, file := range testenv.Must(readList(filepath.Dir(filepath.Dir(path))))(t).files {
			isCovered[filepath.Dir(file)] = true
		}
		return nil
	}))
	for _, pkg := range trustedPackages(t) {
		if !isCovered[filepath.Join(root, pkg)] {
			t.Errorf("no testdata/switchoff.txt names a file of %s", pkg)
		}
	}
}

// linesOf counts the lines of some packages, with their comments and without their tests.
func linesOf(t *testing.T, packages ...string) (lines int) {
	for _, pkg := range packages {
		for _, path := range testenv.Glob(t, testenv.Path(pkg), "*.go") {
			if !strings.HasSuffix(path, "_test.go") {
				lines += bytes.Count(testenv.Read(t, path), []byte("\n"))
			}
		}
	}
	return lines
}

func TestTheManualSaysHowLargeTheTrustedCodeIs(t *testing.T) {
	check := func(figure string, packages ...string) {
		stated, lines := testenv.Must(strconv.Atoi(strings.ReplaceAll(figure, ",", "")))(t), linesOf(t, packages...)
		if 10*stated < 9*lines || 10*stated > 11*lines {
			t.Errorf("the manual gives %s lines for %s, which is over a tenth from %d", figure, packages, lines)
		}
	}
	var counted []string
	rows := regexp.MustCompile("(?m)^\\| [^|]+ \\| (`[^|]+`) \\| ([\\d,]+) \\|$")
	page := string(testenv.Read(t, testenv.Path("docs", "architecture.md")))
	for _, row := range rows.FindAllStringSubmatch(page, -1) {
		packages := strings.Split(strings.ReplaceAll(row[1], "`", ""), ", ")
		check(row[2], packages...)
		counted = append(counted, packages...)
	}
	if !slices.Equal(counted, trustedPackages(t)) {
		t.Error("a row of trusted packages in docs/architecture.md has no count of lines")
	}

	sentence := regexp.MustCompile(`checker\s+has\s+about\s+([\d,]+)\s+lines[^.]*\.md[^.]*about\s+([\d,]+)`)
	figures := sentence.FindStringSubmatch(string(testenv.Read(t, testenv.Path("README.md"))))
	if figures == nil {
		t.Fatal("README.md does not say how large the checker is, and all that is trusted")
	}
	check(figures[1], "stages/equiv/internal/checker")
	check(figures[2], counted...)
}
