package gobuilds

import (
	"bytes"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/used"
)

// This file finds whether Unicode's tables went into a function. They change with the version of Go.

// unicodeVersion returns unicode.Version, as the user's Go has it.
func (s *Source) unicodeVersion() string {
	if checked := s.loaded.Program.Package("unicode"); checked != nil {
		return constant.StringVal(checked.Types.Scope().Lookup("Version").(*types.Const).Val())
	}
	// Only strconv has tables of its own, and it does not import unicode.
	library := filepath.Dir(filepath.Dir(s.loaded.Path(s.packages["strconv"].Files[0].Name)))
	text, _ := os.ReadFile(filepath.Join(library, "unicode", "tables.go"))
	if found := regexp.MustCompile(`const Version = "(.+)"`).FindSubmatch(text); found != nil {
		return string(found[1])
	}
	return "unknown"
}

func (n *needs) dependsOnUnicode(job *load.Job) bool {
	var late, early []used.Declaration
	for declared := range n.own() {
		if declared.Late {
			late = append(late, declared)
		} else {
			early = append(early, declared)
		}
	}
	// Early code mostly quotes text for messages. If it kept any that the tables had a say in, that shows.
	matters := isUnicodeTable
	if slices.ContainsFunc(job.Instances, holdsOtherCharacters) {
		matters = isTable
	}
	return n.reaches(late, isTable) || n.reaches(early, matters) && !n.ranOnlyOnASCII(job)
}

// holdsOtherCharacters reports whether a snapshot has a string with more than ASCII, or with an escape for more.
func holdsOtherCharacters(instance goinput.Instance) bool {
	return slices.ContainsFunc(instance.Snapshot.References, func(reference goinput.Reference) bool {
		return !isASCII(reference.Text) || otherEscape.MatchString(reference.Text)
	})
}

// reaches reports whether some declarations lead to a table. Within the standard library it
// follows no call through an interface, since nearly every error's text could quote something.
func (n *needs) reaches(pending []used.Declaration, isWanted func(types.Object) bool) bool {
	unseen := map[types.Object]used.Declaration{}
	for _, declared := range n.used {
		unseen[declared.Object] = declared
	}
	for ; len(pending) > 0; pending = pending[1:] {
		for object := range mentionsOf(pending[0]) {
			if function, ok := object.(*types.Func); ok {
				object = function.Origin()
			}
			declared, isNew := unseen[object]
			delete(unseen, object)
			if isNew && isWanted(object) {
				return true
			}
			if isNew && declared.Standard && declared.Node != nil {
				pending = append(pending, declared)
			}
		}
	}
	return false
}

// isTable also counts the table by which strconv quotes.
func isTable(object types.Object) bool {
	return isUnicodeTable(object) || object.Pkg().Path() == "strconv" && object.Name() == "isPrint16"
}

func isUnicodeTable(object types.Object) bool {
	// These are settled: the spaces, and the properties of Latin-1.
	settled := []string{"White_Space", "_White_Space", "properties"}
	_, isVariable := object.(*types.Var)
	isCounted := object.Name() == "Version" || isVariable && !slices.Contains(settled, object.Name())
	return object.Pkg().Path() == "unicode" && isCounted
}

// ranOnlyOnASCII reports whether the early code had no way to come by any other character. All tables agree on ASCII.
func (n *needs) ranOnlyOnASCII(job *load.Job) bool {
	for _, instance := range job.Instances {
		for _, static := range instance.Statics {
			if slices.ContainsFunc(static.Args, mayGiveOtherCharacters) {
				return false
			}
		}
	}
	for declared := range n.own() {
		if !declared.Early {
			continue
		}
		// A variable with no initializer may embed a file.
		if spec, ok := declared.Node.(*ast.ValueSpec); ok && spec.Values == nil {
			return false
		}
		for node := range nodesOf(declared) {
			if n.mayMakeOtherCharacters(node, declared.Info) {
				return false
			}
		}
	}
	return true
}

// mayGiveOtherCharacters is false for a text of ASCII, without the escapes for other characters, and for a bool.
func mayGiveOtherCharacters(arg goinput.Data) bool {
	isText := arg.Raw || bytes.HasPrefix(arg.Bytes, []byte(`"`))
	if !isText {
		return string(arg.Bytes) != "true" && string(arg.Bytes) != "false"
	}
	return !isASCII(string(arg.Bytes)) || otherEscape.Match(arg.Bytes)
}

var otherEscape = regexp.MustCompile(`\\(U|x|[23][0-7]{2}|u([^0]|0[^0]|00[^0-7]))`)

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// keepASCII are the packages of the standard library that make no other characters out of ASCII.
var keepASCII = strings.Fields(`bufio bytes cmp encoding/csv encoding/json errors fmt io maps math math/bits slices
	sort strconv strings sync sync/atomic text/scanner time unicode unicode/utf8`)

func (n *needs) mayMakeOtherCharacters(node ast.Node, info *types.Info) bool {
	isRune := func(x ast.Expr) bool { return kindOf(info.TypeOf(x)) == types.Int32 }
	if expression, ok := node.(ast.Expr); ok && info.Types[expression].Value != nil {
		value := info.Types[expression].Value
		if value.Kind() == constant.String {
			text := constant.StringVal(value)
			return !isASCII(text) || otherEscape.MatchString(text) || strings.Contains(text, "%c")
		}
		return isRune(expression) && constant.Compare(value, token.GEQ, constant.MakeInt64(utf8.RuneSelf))
	}
	switch node := node.(type) {
	case *ast.Ident:
		object := info.Uses[node]
		if object == nil || object.Pkg() == nil || !n.packages[object.Pkg().Path()].Standard {
			return false
		}
		return isTable(object) || !slices.Contains(keepASCII, object.Pkg().Path())
	case *ast.IncDecStmt:
		return isRune(node.X)
	case *ast.RangeStmt:
		return isRune(node.X)
	case *ast.CallExpr:
		if !info.Types[node.Fun].IsType() {
			return false
		}
		from := info.TypeOf(node.Args[0])
		isToCharacter := isRune(node) || has(info.TypeOf(node), types.IsString)
		return isToCharacter && has(from, types.IsNumeric) && kindOf(from) != types.Byte && !isRune(node.Args[0])
	}
	operator, left, _ := operationOf(node)
	return slices.Contains([]token.Token{token.ADD, token.MUL, token.SHL, token.OR}, operator) && isRune(left)
}
