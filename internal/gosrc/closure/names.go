package closure

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gofile"
)

// This file spells each name in a literal so that it means the same in the generated file. All that the literal
// declares gets a new name, which hides nothing. Labels, fields and methods keep theirs, since no scope has them.

// respell returns the text that takes the place of each name.
func (c *copier) respell() map[*ast.Ident]string {
	spellings := map[*ast.Ident]string{}
	ast.PreorderStack(c.literal, nil, func(node ast.Node, around []ast.Node) bool {
		if word, isWord := node.(*ast.Ident); isWord {
			spellings[word] = c.spell(word, around[len(around)-1])
		}
		return true
	})
	return spellings
}

func (c *copier) spell(word *ast.Ident, parent ast.Node) string {
	declared, used := c.home.Info.Defs[word], c.home.Info.Uses[word]
	selector, _ := parent.(*ast.SelectorExpr)
	switch {
	case isMember(declared) && used != nil:
		// An embedded field is named after its type, which must thus keep its name.
		c.member(declared)
		c.require(c.namer.CanRefer(used))
	case isMember(declared):
		c.member(declared)
		return word.Name
	case isMember(used):
		c.member(used)
		return word.Name
	case word.Name == "_":
		return word.Name
	case used == nil && !isLabel(declared):
		return c.local(word.Pos())
	}

	switch imported, isImport := used.(*types.PkgName); {
	case isLabel(declared) || isLabel(used):
		c.require(!strings.HasPrefix(word.Name, gofile.Placeholder))
		return word.Name
	case isImport:
		return c.namer.Import(imported.Imported().Path())
	case selector != nil && selector.Sel == word:
		c.object(used)
		return word.Name
	case used.Pkg() == nil:
		return c.wordOfGo(word.Name)
	case c.literal.Pos() <= used.Pos() && used.Pos() < c.literal.End():
		return c.local(used.Pos())
	case c.namer.CanRefer(used):
		return c.object(used)
	}
	return c.standIn(used, word, parent)
}

func isMember(object types.Object) bool {
	switch object := object.(type) {
	case *types.Var:
		return object.IsField()
	case *types.Func:
		return object.Signature().Recv() != nil
	}
	return false
}

func isLabel(object types.Object) bool {
	_, is := object.(*types.Label)
	return is
}

// local returns the new name of what the literal declares at a position. The variable of a type switch is one
// object in each clause, and all have one position.
func (c *copier) local(declaredAt token.Pos) string {
	if c.locals[declaredAt] == "" {
		c.locals[declaredAt] = fmt.Sprintf("%sv%d", gofile.Local, len(c.locals))
	}
	return c.locals[declaredAt]
}

// pointerName names the pointer to a captured variable.
func pointerName(i int) string { return fmt.Sprintf("%scaptured%d", gofile.Local, i) }

// unguarded are those of Go's own words which the printer lets a package declare anew, as many do in some builds.
var unguarded = strings.Fields("close comparable complex delete imag iota max min print println real")

// wordOfGo returns one of Go's own words, and requires that the generated file's package leaves it its meaning.
func (c *copier) wordOfGo(word string) string {
	if !c.namer.IsOwn(c.home.Types) {
		c.require(c.program.Target().Types.Scope().Lookup(word) == nil && !slices.Contains(unguarded, word))
	}
	return word
}

// standIn returns what takes the place of a name that is not in the generated file's scope.
func (c *copier) standIn(used types.Object, word *ast.Ident, parent ast.Node) string {
	switch used := used.(type) {
	case *types.Const:
		return c.constant(used)
	case *types.TypeName:
		text := c.typeText(c.argumentFor(used.Type()))
		if composite, isComposite := parent.(*ast.CompositeLit); isComposite && composite.Type == word {
			return text
		}
		return "(" + text + ")"
	case *types.Var:
		// All the variables that one literal captures are in scope at one place, so their names differ.
		i := slices.IndexFunc(c.function.FreeVars, func(free *ssa.FreeVar) bool { return free.Name() == used.Name() })
		c.require(i >= 0 && used.Parent() != used.Pkg().Scope())
		return "(*" + pointerName(i) + ")"
	}
	c.require(false)
	return word.Name
}

// constant writes the exact value of a constant, with its type or its kind.
func (c *copier) constant(named *types.Const) string {
	value, basic := named.Val(), named.Type().Underlying().(*types.Basic)
	text := value.ExactString()
	switch {
	case basic.Info()&types.IsBoolean != 0:
		text = c.wordOfGo(text)
		c.require(c.program.Target().Types.Scope().Lookup(text) == nil)
	case basic.Kind() == types.UntypedRune:
		text = `'\x00' + ` + text
	case basic.Info()&types.IsFloat != 0:
		numerator, denominator := constant.Num(value), constant.Denom(value)
		const mostBits = 2000 // which is enough for any float64, and makes no literal too long for the compiler
		c.require(numerator.Kind() == constant.Int && denominator.Kind() == constant.Int &&
			constant.BitLen(numerator) < mostBits && constant.BitLen(denominator) < mostBits)
		text = numerator.ExactString() + ".0 / " + denominator.ExactString() + ".0"
	case basic.Info()&types.IsComplex != 0:
		c.require(false)
	}
	if basic.Info()&types.IsUntyped != 0 {
		return "(" + text + ")"
	}
	return "(" + c.typeText(named.Type()) + ")(" + text + ")"
}
