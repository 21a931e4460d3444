package config

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// Pin returns the text of a file with each plugin pinned, in a new block if it has none. One
// digest is replaced, but a list is added to, since its others are for other platforms.
// Nothing else changes, line ends included. The original must be what gave f.
func (f *File) Pin(path string, original []byte, digests map[string]canon.Hash) ([]byte, error) {
	content, left := text.Of(original), maps.Clone(digests)
	l := newLoader(path, content)
	err := l.guarded(func() {
		for _, block := range slices.Backward(l.parse(path).Blocks) {
			if block.Type == "plugin" {
				name := block.Labels[0]
				content = f.Plugins[name].pin(content, block, left[name].String())
				delete(left, name)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		content = strings.TrimRight(content, "\n")
		content += fmt.Sprintf("\n\nplugin %q {\n  sha256 = %q\n}\n", name, left[name])
	}
	if bytes.Contains(original, []byte("\r\n")) {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	if bom := "\ufeff"; bytes.HasPrefix(original, []byte(bom)) {
		content = bom + content
	}
	return []byte(content), nil
}

// pin splices text, because hclwrite would break a block written on one line.
func (p *Plugin) pin(content string, block *hclsyntax.Block, digest string) string {
	quoted, old := strconv.Quote(digest), block.Body.Attributes["sha256"]
	if old == nil {
		return addAttribute(content, block, "sha256 = "+quoted)
	}
	at := old.Expr.Range()
	list, isWrittenOut := old.Expr.(*hclsyntax.TupleConsExpr)
	switch {
	case !p.pinsAreList:
		return splice(content, at, quoted)
	case slices.Contains(p.Pins, digest):
		return content
	case !isWrittenOut:
		return splice(content, at, fmt.Sprintf("setunion(%s, [%s])", content[at.Start.Byte:at.End.Byte], quoted))
	}
	// It goes first, so that a comment after any other stays with that one.
	first := list.Exprs[0].Range()
	separator := ", "
	if first.Start.Line > at.Start.Line {
		separator = ",\n" + strings.Repeat(" ", first.Start.Column-1)
	}
	return content[:first.Start.Byte] + quoted + separator + content[first.Start.Byte:]
}

func splice(content string, at hcl.Range, replacement string) string {
	return content[:at.Start.Byte] + replacement + content[at.End.Byte:]
}

// addAttribute adds a last line to a block, which it first spreads out if it is on one line.
func addAttribute(content string, block *hclsyntax.Block, line string) string {
	open, end := block.OpenBraceRange.End.Byte, block.CloseBraceRange.Start.Byte
	body := strings.TrimRight(content[open:end], " \t\n")
	for _, attribute := range block.Body.Attributes {
		if attribute.SrcRange.Start.Line == block.OpenBraceRange.Start.Line {
			body = "\n  " + strings.TrimSpace(body)
			break
		}
	}
	return content[:open] + body + "\n  " + line + "\n" + content[end:]
}
