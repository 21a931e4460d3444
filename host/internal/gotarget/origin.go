package gotarget

import (
	"bufio"
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// An Origin is what a generated file was made from. The line under its header states it, so that
// a pipeline file can tell its own files from another's.
type Origin struct {
	// Pipeline is the pipeline file, as [folder.RealPath] gives it. It is empty if it is not stated.
	Pipeline string
	// Titles name the specializations. A file from before origins were stated has none.
	Titles []string
}

const quoted = `"(?:[^"\\]|\\.)*"`

var (
	quotedText = regexp.MustCompile(quoted)
	originLine = regexp.MustCompile(`^// From specialization (` + quoted + `(?:, ` + quoted + `)*)` +
		`(?: in (` + quoted + `))?\.$`)
)

// Stamp returns the content of a generated file, with its origin. The pipeline file's path is
// written relative to the file, so it is the same in every checkout.
func (o Origin) Stamp(path string, content []byte) []byte {
	before, after, found := bytes.Cut(content, []byte(gofile.FileHeader+"\n"))
	if !found {
		return content
	}
	var titles []string
	for _, title := range o.Titles {
		titles = append(titles, strconv.Quote(title))
	}
	line := "// From specialization " + strings.Join(titles, ", ")
	// There is no relative path to a pipeline file that is not stated, or is on another drive.
	if relative, err := filepath.Rel(filepath.Dir(target(path)), o.Pipeline); err == nil {
		line += " in " + strconv.Quote(filepath.ToSlash(relative))
	}
	return slices.Concat(before, []byte(gofile.FileHeader+"\n"+line+".\n"), after)
}

// target returns the file that writing to a path changes.
func target(path string) string {
	path = folder.RealPath(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// ReadOrigin returns a file's origin, and whether `nauxflow generate` wrote it. It reads no further than the
// comments at the top.
func ReadOrigin(path string) (origin Origin, generated bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return origin, false
	}
	file, err := os.Open(path)
	if err != nil {
		return origin, false
	}
	defer file.Close()
	for lines := bufio.NewScanner(file); lines.Scan(); {
		line := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\ufeff"))
		if generated {
			return parseOrigin(line, path), true
		}
		if line != "" && !strings.HasPrefix(line, "//") {
			break
		}
		generated = line == gofile.FileHeader
	}
	return origin, generated
}

func parseOrigin(line, path string) (origin Origin) {
	parts := originLine.FindStringSubmatch(line)
	if parts == nil {
		return origin
	}
	for _, text := range quotedText.FindAllString(parts[1], -1) {
		title, _ := strconv.Unquote(text)
		origin.Titles = append(origin.Titles, title)
	}
	if relative, err := strconv.Unquote(parts[2]); err == nil {
		origin.Pipeline = filepath.Join(filepath.Dir(target(path)), filepath.FromSlash(relative))
	}
	return origin
}

// ProjectOf returns the folder in which a pipeline file's generated files are looked for: the
// repository or Go workspace that it is in, or else its module, or else its own folder.
func ProjectOf(pipeline string) string {
	own := filepath.Dir(pipeline)
	for _, marker := range []string{".git", "go.work", "go.mod"} {
		for dir := own; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if _, err := os.Lstat(filepath.Join(dir, marker)); err == nil {
				return dir
			}
		}
	}
	return own
}
