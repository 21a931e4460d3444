package gogen

import (
	"fmt"
	"go/ast"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// This file chooses names by what they stand for, and not by counting, so that a small change of a program is a small
// change of its Go. Nothing rests on the hashes: a namer, or the set in numberFunctions, keeps the names apart.

func hashOf(parts ...any) uint64 {
	hash := fnv.New64a()
	fmt.Fprintln(hash, parts...)
	return hash.Sum64()
}

// digitsOf returns a number of four digits.
func digitsOf(hash uint64) uint64 { return 1000 + hash%9000 }

// termHash tells a Let by what it does, whatever variables it does that with.
func (p *program) termHash(let *core.Let) uint64 {
	r := &let.Value
	parts, args := []any{r.Kind, r.Primitive, r.Index}, r.Args
	switch {
	case r.Kind == core.Constant:
		parts = append(parts, arrayHash(r.Array))
	case r.Kind == core.Operate && r.Operation.NamesGlue():
		parts, args = append(parts, p.glueHash(fmt.Sprint("foreign", args[0].Value().I64()))), args[1:]
	case r.Kind == core.Operate:
		parts = append(parts, r.Operation.String())
	}
	for _, arg := range args {
		if !arg.IsLocal() {
			parts = append(parts, arg.Value().I64())
		}
	}
	return hashOf(parts...)
}

// arrayHash tells an array by its start, so most edits to a table leave its name.
func arrayHash(array *core.Array) uint64 {
	const numbers = 8
	return hashOf(array.F64[:min(len(array.F64), numbers)], array.I64[:min(len(array.I64), numbers)],
		string(array.Bytes[:min(len(array.Bytes), longestInlinedText)]))
}

// numberFunctions gives each function a number of its own. That comes from one term that no other function has, and so
// outlasts most changes to the rest. If there is no such term, it comes from them all.
func (p *program) numberFunctions() {
	terms, holders := make([][]uint64, len(p.core.Functions)), map[uint64]int{}
	for i, f := range p.core.Functions {
		for block := range f.Body.Blocks() {
			for j := range block.Lets {
				terms[i] = append(terms[i], p.termHash(&block.Lets[j]))
			}
		}
		slices.Sort(terms[i])
		terms[i] = slices.Compact(terms[i])
		for _, term := range terms[i] {
			holders[term]++
		}
	}
	alike, taken := map[uint64]int{}, map[uint64]bool{}
	for _, hashes := range terms {
		if own := slices.IndexFunc(hashes, func(term uint64) bool { return holders[term] == 1 }); own >= 0 {
			hashes = hashes[own : own+1]
		}
		key := hashOf(hashes)
		alike[key]++
		hash := hashOf(key, alike[key])
		number := digitsOf(hash)
		for ; taken[number]; hash /= 10 {
			number = 10*number + hash/9000%10
		}
		taken[number], p.numbers = true, append(p.numbers, number)
	}
}

// sharedName names the nth variable that is made for a target. The first few of a type tend to be handed on to the end
// of the Go function, so their names do not depend on the target's.
func (b *body) sharedName(member, n int, goType string) string {
	const few = 4
	digits := digitsOf(hashOf(goType))
	if b.sharedOfType[digits] == few {
		return fmt.Sprintf("v%dp%d", b.numbers[member], n)
	}
	b.sharedOfType[digits]++
	return fmt.Sprintf("v%ds%d", digits, b.sharedOfType[digits])
}

var (
	// countedName matches the names that the lowering counts, less their placeholder.
	countedName = regexp.MustCompile(`^(foreign|type|mirror)[0-9]+`)
	anyNumber   = regexp.MustCompile(`[0-9]+`)
)

// glueHash tells a declaration of the glue by its text, and by that of the types which it names.
func (p *program) glueHash(name string) uint64 {
	if hash, known := p.glueHashes[name]; known {
		return hash
	}
	p.glueHashes[name] = 0 // for a type that leads back to itself
	declaration := p.firstGlue.declared(name)
	if declaration == nil {
		p.glueHashes[name] = hashOf(name)
		return p.glueHashes[name]
	}
	var parts []any
	for node := range ast.Preorder(declaration) {
		switch node := node.(type) {
		case *ast.Ident:
			switch word, isPlaceholder := strings.CutPrefix(node.Name, gofile.Placeholder); {
			case !isPlaceholder || strings.HasPrefix(node.Name, gofile.Users):
				parts = append(parts, word)
			case countedName.MatchString(word):
				parts = append(parts, p.glueHash(word))
			default:
				parts = append(parts, anyNumber.ReplaceAllString(word, ""))
			}
		case *ast.BasicLit:
			parts = append(parts, node.Value)
		case *ast.BinaryExpr:
			parts = append(parts, node.Op)
		default:
			parts = append(parts, fmt.Sprintf("%T", node))
		}
	}
	p.glueHashes[name] = hashOf(parts...)
	return p.glueHashes[name]
}

// A glueUse is a counted declaration of the glue, less its placeholder. With a directive, it is a copy of a function
// for one line of the original.
type glueUse struct{ name, directive string }

// glueName returns what the file calls a declaration of the glue, as in nxPrice_fieldCents4821. kind starts the name.
func (p *program) glueName(use glueUse, kind string) string {
	if p.firstGlue.declared(use.name) == nil {
		return p.prefix + use.name
	}
	if p.glueNames[use] == "" {
		wanted := fmt.Sprint(kind, subjectOf(p.firstGlue.declared(use.name)), digitsOf(p.glueHash(use.name)))
		p.glueNames[use] = p.prefix + p.takenByGlue.take(wanted)
	}
	return p.glueNames[use]
}

// subjectOf returns the last name in a declaration that would mean something to the user, or "".
func subjectOf(declaration ast.Decl) (subject string) {
	for node := range ast.Preorder(declaration) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			subject = node.Sel.Name
		case *ast.Ident:
			if name, isUsers := strings.CutPrefix(node.Name, gofile.Users); isUsers {
				subject = name
			} else if slices.Contains(builtIns, node.Name) {
				subject = node.Name
			}
		}
	}
	return camelCase(subject)
}

var builtIns = strings.Fields("append cap clear copy delete len make panic")

// kindOf returns the word that starts the name of an operation's glue.
func kindOf(operation *core.Operation) string {
	if strings.HasPrefix(operation.String(), "foreign") {
		return "go"
	}
	return strings.ToLower(camelCase(operation.String()))
}
