package config

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// Pin returns a file that [Parse] accepts with each plugin's sha256 set, in a new
// block if it has none. It changes nothing else, line ends included.
func Pin(path string, original []byte, digests map[string]canon.Hash) ([]byte, error) {
	l := &loader{path: path, content: text.Of(original)}
	content, left := l.content, maps.Clone(digests)
	err := l.guarded(func() {
		for _, block := range slices.Backward(l.parse().Blocks) {
			if block.Type == "plugin" {
				content = pinBlock(content, block, left[block.Labels[0]])
				delete(left, block.Labels[0])
			}
		}
	})
	for _, name := range slices.Sorted(maps.Keys(left)) {
		content = fmt.Sprintf("%s\n\nplugin %q {\n  sha256 = %q\n}\n", strings.TrimRight(content, "\n"), name, left[name])
	}
	if bytes.Contains(original, []byte("\r\n")) {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	if bom := "\ufeff"; bytes.HasPrefix(original, []byte(bom)) {
		content = bom + content
	}
	return []byte(content), err
}

// pinBlock splices text, because hclwrite would break a block written on one line.
func pinBlock(content string, block *hclsyntax.Block, digest canon.Hash) string {
	quoted := fmt.Sprintf("%q", digest)
	if old := block.Body.Attributes["sha256"]; old != nil {
		return content[:old.Expr.Range().Start.Byte] + quoted + content[old.Expr.Range().End.Byte:]
	}
	open, end := block.OpenBraceRange.End.Byte, block.CloseBraceRange.Start.Byte
	body := strings.TrimRight(content[open:end], " \t\n")
	if first, _, _ := strings.Cut(body, "\n"); slices.ContainsFunc(slices.Collect(maps.Values(block.Body.Attributes)), func(a *hclsyntax.Attribute) bool {
		return a.SrcRange.Start.Byte < open+len(first)
	}) {
		body = "\n  " + strings.TrimSpace(body)
	}
	return content[:open] + body + "\n  sha256 = " + quoted + "\n" + content[end:]
}
