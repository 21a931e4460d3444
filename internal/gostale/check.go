package gostale

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// A checker digests inputs as they are now. An input that is not there has the digest "".
type checker struct {
	// file is the generated file, and here is its folder.
	file, here string
	// changed and absent describe the inputs that are not as they were.
	changed, absent []string
	packages        map[string][]*declaration
	// needed has the optional code that has run. It is not copied.
	needed map[string]bool
}

func (c *checker) expect(was, input, now string) {
	if now == "" {
		c.absent = append(c.absent, input)
	} else if now != was {
		c.changed = append(c.changed, input)
	}
}

func (c *checker) digest(parts []string) string {
	return fmt.Sprintf("%.3x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

// folder finds a place, which is a path from here, or else "PATH:IMPORT", a package as the one at PATH imports it.
func (c *checker) folder(place string) string {
	if path, imported, isImport := strings.Cut(place, ":"); isImport {
		c.need("go list")
		return c.importedFolder(c.folder(path), imported)
	}
	if _, err := os.Stat(c.here); err != nil {
		c.need(onlyToGenerate)
		return filepath.Join(c.here, place)
	}
	// This leaves ".." in the path, since `go test` notices changes only to what seems to be inside the module.
	return c.here + "/" + place
}

func (c *checker) importedFolder(from, imported string) string {
	if strings.Contains(c.here, "@v") {
		return "" // In the module cache, another module chooses the versions.
	}
	list := exec.Command("go", "list", "-e", "-find", "-f={{.Dir}}", imported)
	list.Dir = from
	list.Env = append(list.Environ(), "GOPROXY=off")
	found, _ := list.Output()
	path := strings.TrimSpace(string(found))
	here, _ := filepath.EvalSymlinks(c.here)
	if relative, err := filepath.Rel(here, path); err == nil && path != "" {
		return c.folder(relative)
	}
	return path
}

func (c *checker) read(place, file string) ([]byte, bool) {
	folder := c.folder(place)
	if _, err := os.Stat(folder); err != nil && folder != "" {
		c.need(onlyToGenerate)
		folder, file = filepath.Split(filepath.Join(folder, file))
	}
	content, err := os.ReadFile(folder + "/" + file)
	return content, folder != "" && err == nil
}

// readText drops a byte order mark and the zeros of UTF-16, and gives each line the same end.
func (c *checker) readText(file string) (string, bool) {
	content, found := c.read(".", file)
	text := strings.NewReplacer("\ufeff", "", "\xff\xfe", "", "\xfe\xff", "", "\x00", "").Replace(string(content))
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), found
}

func (c *checker) rawFile(place, file string) string {
	content, found := c.read(place, file)
	if !found {
		return ""
	}
	return c.digest([]string{string(content)})
}

func (c *checker) textFile(file string) string {
	text, found := c.readText(file)
	if !found {
		return ""
	}
	return c.digest([]string{text})
}

// jsonFile digests a file less its layout. With some names, it takes only those members.
func (c *checker) jsonFile(file string, names ...string) string {
	text, found := c.readText(file)
	if !found {
		return ""
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, []byte(text))
	if len(names) > 0 {
		c.need("members")
		var members map[string]json.RawMessage
		_ = json.Unmarshal(compact.Bytes(), &members)
		var values []string
		for _, name := range names {
			values = append(values, string(members[name]))
		}
		return c.digest(values)
	}
	return c.digest([]string{compact.String()})
}

// nxFile digests a program less its comments and layout.
func (c *checker) nxFile(file string) string {
	text, found := c.readText(file)
	if !found {
		return ""
	}
	var words []string
	for _, word := range regexp.MustCompile(`"(\\.|[^"\\])*"|//.*|\w+|\S`).FindAllString(text, -1) {
		if !strings.HasPrefix(word, "//") {
			words = append(words, word)
		}
	}
	return c.digest(words)
}

// fileNames digests the paths that match a pattern, less those of generated Go. It enters the folders that match below.
func (c *checker) fileNames(place, pattern, below string) string {
	folder := c.folder(place)
	if _, err := os.Stat(folder); err != nil {
		return ""
	}
	wanted, entered := regexp.MustCompile("^("+pattern+")$"), regexp.MustCompile("^("+below+")$")
	var names []string
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, _ error) error {
		if name == "." {
			return nil
		}
		if entry.IsDir() && (!entered.MatchString(name) || entry.Name() == ".git") {
			return fs.SkipDir
		}
		if !entry.IsDir() && wanted.MatchString(name) && !c.isGenerated(folder+"/"+name) {
			names = append(names, name)
		}
		return nil
	})
	return c.digest(names)
}

func (c *checker) isGenerated(path string) bool {
	if filepath.Ext(path) != ".go" {
		return false
	}
	content, _ := os.ReadFile(path)
	return c.isGeneratedText(string(content))
}

func (c *checker) isGeneratedText(text string) bool {
	return strings.HasPrefix(text, "//") && strings.Contains(text, "// Code generated by "+"nauxflow")
}

// loopVariables digests whether a go.mod gives each turn of a loop its own variables, as it does from Go 1.22.
func (c *checker) loopVariables(place, file string) string {
	content, found := c.read(place, file)
	if !found {
		return ""
	}
	return c.digest([]string{fmt.Sprint(regexp.MustCompile(`(?m)^\s*go\s+1\.(2[2-9]|[3-9]\d)`).Match(content))})
}

// version digests the lines of a go.mod that require a module, or replace it by another version.
func (c *checker) version(file, module string) string {
	text, found := c.readText(file)
	if !found {
		return ""
	}
	line := `(?m)^\s*(?:require|replace)?\s*"?` + regexp.QuoteMeta(module) +
		`"?(?:.*=>\s*(\S+))?[ \t]+(v\S+)\s*(?://.*)?$`
	var versions []string
	for _, match := range regexp.MustCompile(line).FindAllStringSubmatch(text, -1) {
		versions = append(versions, match[1], match[2])
	}
	return c.digest(versions)
}
