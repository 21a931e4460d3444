package config

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/quota"
)

var (
	pluginSchema = &hcl.BodySchema{
		Attributes: attributes(nil, "path", "sha256", "args", "read"),
		Blocks:     []hcl.BlockHeaderSchema{{Type: "limits"}},
	}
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
	p.Name, p.Place = l.identifier(block), l.place(block.DefRange)
	p.Pins, p.pinsAreList = l.pins(content)
	if content.Attributes["path"] != nil {
		path := l.requiredText(content, "path", scope{})
		p.Path = absolute(path)
		if filepath.Base(path) == path && !isFile(p.Path) {
			p.Path = cmp.Or(process.OnPath(path), p.Path)
		}
	}
	for _, arg := range l.texts(content, "args") {
		if strings.ContainsRune(arg, 0) {
			l.fail(content.Attributes["args"].Range,
				diag.New("MistypedValue", "an argument holds a zero byte").Try("remove it"))
		}
		arg = l.withoutModule(arg)
		if strings.HasPrefix(arg, "./") || strings.HasPrefix(arg, "../") {
			arg = absolute(arg)
		}
		p.Args = append(p.Args, arg)
	}
	for _, path := range l.texts(content, "read") {
		p.Read = append(p.Read, absolute(path))
	}
	return p
}

// pins reads sha256, which is one digest or a list of them.
func (l *loader) pins(content *hcl.BodyContent) (pins []string, isList bool) {
	attribute := content.Attributes["sha256"]
	if attribute == nil {
		return nil, false
	}
	v := l.attribute(content, "sha256", cty.DynamicPseudoType, scope{})
	isList = !v.IsNull() && v.CanIterateElements()
	if isList {
		pins = l.texts(content, "sha256")
	} else {
		pins = []string{l.text(content, "sha256", scope{})}
	}
	const hint = "remove it, and run `nauxflow plugins pin` on this file"
	if len(pins) == 0 {
		l.fail(attribute.Expr.Range(), diag.New("MistypedValue", "sha256 lists no digest").Try(hint))
	}
	for i := range pins {
		pins[i] = strings.ToLower(pins[i])
		if !digestForm.MatchString(pins[i]) {
			l.fail(within(attribute.Expr, strconv.Itoa(i)),
				diag.New("MistypedValue", "sha256 is not 64 hexadecimal digits").Try(hint))
		}
	}
	return pins, isList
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
