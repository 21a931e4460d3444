package scan

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/encoding/unicode"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// This file reads and extends nauxflow.hcl. It only appends, so every byte that the user wrote stays.

// A pipelineFile is empty if there is no file.
type pipelineFile struct {
	content []byte
	specs   []*config.Spec
}

func readFile(settings []config.Setting) (*pipelineFile, error) {
	if _, err := os.Lstat(File); errors.Is(err, fs.ErrNotExist) {
		return &pipelineFile{}, nil
	}
	content, err := text.ReadBytes(File, config.MaxFileSize)
	if err != nil {
		return nil, err
	}
	parsed, err := config.Parse(File, text.Of(content), settings)
	if err != nil {
		return nil, err
	}
	return &pipelineFile{content: content, specs: parsed.Specs}, nil
}

// specOf returns a specialization of a function, if the file has one.
func (p *pipelineFile) specOf(packageFolder, entry string) *config.Spec {
	for _, spec := range p.specs {
		if spec.IsGo && spec.Entry == entry && folder.RealPath(spec.Source) == folder.RealPath(packageFolder) {
			return spec
		}
	}
	return nil
}

func (p *pipelineFile) titles() map[string]bool {
	titles := map[string]bool{}
	for _, spec := range p.specs {
		titles[spec.Title] = true
	}
	return titles
}

// extendFile declares the candidates that specialize, and returns the names of the new blocks.
func extendFile(settings []config.Setting, candidates []*entry) ([]string, error) {
	// The trials take a while, in which the user may have edited the file.
	file, err := readFile(settings)
	if err != nil {
		return nil, err
	}
	names, taken := []string{}, file.titles()
	var blocks []string
	for _, e := range candidates {
		if e.Status == Specializes && file.specOf(e.pkg.Dir, e.Entry) == nil {
			name := e.freeName(taken)
			names, blocks = append(names, name), append(blocks, e.replaceBlock(name, nil))
		}
	}
	if blocks == nil {
		return names, nil
	}
	extended := appendText(file.content, strings.Join(blocks, "\n"))
	if _, err := config.Parse(File, text.Of(extended), settings); err != nil {
		return nil, err
	}
	return names, folder.WriteFile(File, extended)
}

// appendText adds lines after an empty one, with the line ends and the encoding that a file has.
func appendText(content []byte, lines string) []byte {
	if old := text.Of(content); old != "" {
		endings := len(old) - len(strings.TrimRight(old, "\n"))
		lines = strings.Repeat("\n", max(2-endings, 0)) + lines
	}
	encoding := unicode.UTF8
	switch {
	case bytes.HasPrefix(content, []byte{0xff, 0xfe}):
		encoding = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(content, []byte{0xfe, 0xff}):
		encoding = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	// These encodings fail on nothing: they replace what is not valid.
	if decoded, _ := encoding.NewDecoder().Bytes(content); bytes.Contains(decoded, []byte("\r\n")) {
		lines = strings.ReplaceAll(lines, "\n", "\r\n")
	}
	encoded, _ := encoding.NewEncoder().Bytes([]byte(lines))
	return append(bytes.Clone(content), encoded...)
}

// freeName takes a name for an entry's block.
func (e *entry) freeName(taken map[string]bool) string {
	name := e.Entry
	if taken[name] {
		name = filepath.Base(e.pkg.Dir) + "." + e.Entry
	}
	for number := 2; taken[name]; number++ {
		name = fmt.Sprintf("%s.%d", e.Entry, number)
	}
	taken[name] = true
	return name
}

func (e *entry) replaceBlock(name string, frozen []string) string {
	lines := "replace = true\n"
	if len(frozen) > 0 {
		lines += frozenLine(frozen)
	}
	return e.block(name, lines)
}

func frozenLine(variables []string) string {
	var quoted []string
	for _, variable := range variables {
		quoted = append(quoted, quote(variable))
	}
	return "frozen = [" + strings.Join(quoted, ", ") + "]\n"
}

// block returns a specialization of the entry, with some more lines.
func (e *entry) block(name, lines string) string {
	block := fmt.Sprintf("specialization %s {\nsource = %s\nentry = %s\n%s}\n",
		quote(name), quote(e.Source), quote(e.Entry), lines)
	return string(hclwrite.Format([]byte(block)))
}

func quote(s string) string { return string(hclwrite.TokensForValue(cty.StringVal(s)).Bytes()) }

// warnOfFolder says so if blocks were written where no build will look.
func warnOfFolder(survey *load.Survey, written []string) diag.List {
	if len(written) == 0 {
		return nil
	}
	if _, err := os.Stat("go.mod"); err == nil {
		return nil
	}
	root := survey.Matched[0].Module.Dir
	return diag.List{diag.New("NotAtRoot", "`nauxflow go` reads the %s at the module's root, and not this one", File).
		Try("remove it, and scan from %s", root)}
}
