package config

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/executable"
	"github.com/nauxflow/nauxflow/host/internal/quota"
)

var (
	pluginSchema = &hcl.BodySchema{Attributes: attributes(nil, "path", "sha256", "args", "read"), Blocks: []hcl.BlockHeaderSchema{{Type: "limits"}}}
	limitsSchema = &hcl.BodySchema{Attributes: attributes(nil, quota.LimitNames...)}
	digestForm   = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

func (l *loader) plugin(block *hcl.Block) *Plugin {
	content := l.body(block.Body, pluginSchema)
	// A plugin's working folder is its own, so every path that it is given is absolute.
	absolute := func(path string) string {
		path, err := filepath.Abs(l.resolve(path))
		l.must(block.DefRange, err)
		return path
	}
	p := &Plugin{Limits: l.limits(content, scope{})}
	p.Name, p.Place, p.Pin = l.identifier(block), l.place(block.DefRange), strings.ToLower(l.text(content, "sha256", scope{}))
	if pin := content.Attributes["sha256"]; pin != nil && !digestForm.MatchString(p.Pin) {
		l.fail(pin.Expr.Range(), diag.New("MistypedValue", "sha256 is not 64 hexadecimal digits").Try("remove it, and run `nauxflow plugins pin` on this file"))
	}
	if content.Attributes["path"] != nil {
		path := l.requiredText(content, "path", scope{})
		if p.Path = absolute(path); filepath.Base(path) == path && !isFile(p.Path) && executable.OnPath(path) != "" {
			p.Path = executable.OnPath(path)
		}
	}
	p.Args = l.texts(content, "args")
	for i, arg := range p.Args {
		if strings.HasPrefix(arg, "./") || strings.HasPrefix(arg, "../") {
			p.Args[i] = absolute(arg)
		}
	}
	for _, path := range l.texts(content, "read") {
		p.Read = append(p.Read, absolute(path))
	}
	if slices.ContainsFunc(p.Args, func(arg string) bool { return strings.ContainsRune(arg, 0) }) {
		l.fail(content.Attributes["args"].Range, diag.New("MistypedValue", "an argument holds a zero byte").Try("remove it"))
	}
	return p
}

func (l *loader) requiredText(content *hcl.BodyContent, name string, s scope) string {
	value := l.text(content, name, s)
	if value == "" {
		l.fail(content.Attributes[name].Expr.Range(), diag.New("MistypedValue", "%s is empty", name).Try("give it a value"))
	}
	return value
}

// limits reads the limits block in a body, if there is one.
func (l *loader) limits(outer *hcl.BodyContent, s scope) (limits quota.Limits) {
	for _, block := range outer.Blocks.OfType("limits") {
		content := l.body(block.Body, limitsSchema)
		for _, name := range quota.LimitNames {
			if attribute := content.Attributes[name]; attribute != nil {
				l.must(attribute.Expr.Range(), limits.Set(name, l.text(content, name, s)))
			}
		}
	}
	return limits
}
