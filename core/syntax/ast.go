package syntax

import "github.com/nauxflow/nauxflow/core"

// A name is an identifier where it is written.
type name struct {
	text string
	at   span
}

// wildcard is the name that binds nothing, and the pattern that takes the rest.
const wildcard = "_"

// A binder names a new local or function, and may pin its id.
type binder struct {
	name
	id *uint32
}

func namesOf(binders []binder) []name {
	names := make([]name, len(binders))
	for i, b := range binders {
		names[i] = b.name
	}
	return names
}

type file struct {
	// asksForX2 says that the file has the line "profile X2".
	asksForX2 bool
	types     []*typeDecl
	constants []*constDecl
	functions []*funcDecl
}

// A label is the name of a sum or a constructor, with the name that it has in Core.
type label struct {
	name
	inCore string
}

// A typeDecl has either an alias or constructors.
type typeDecl struct {
	label
	alias        *typeExpr
	constructors []constructorDecl
}

type constructorDecl struct {
	label
	fields []*typeExpr
}

type constDecl struct {
	name
	typ   *typeExpr // may be nil
	value *expr
}

type funcDecl struct {
	binder
	params  []paramDecl
	result  *typeExpr
	regions []core.Region
	effects []core.Fault
	body    *expr // nil if it has a syntax error
}

type paramDecl struct {
	binder
	static bool
	typ    *typeExpr
}

// A typeExpr is a name, an array or a buffer of parts[0], a foreign type, or a tuple of parts, which with fields is
// a record.
type typeExpr struct {
	name
	kind   core.Kind // KindArray, KindBuffer, KindForeign, KindTuple, or else a name
	region core.Region
	number uint32 // of a foreign type
	parts  []*typeExpr
	fields []name
}

type exprKind uint8

// The expressions, with the fields of expr that each one uses.
const (
	literalExpr  exprKind = iota // value, which may be an array or a text
	nameExpr                     // text
	tupleExpr                    // args
	recordExpr                   // text, args, more.fields
	fieldExpr                    // args[0], text
	callExpr                     // args[0] is called with the rest
	operatorExpr                 // text, args; "[]" is indexing
	notExpr                      // args[0]
	ifExpr                       // args: condition, then, else
	matchExpr                    // args[0], more.arms
	blockExpr                    // more.lets, args[0]
)

type expr struct {
	name
	kind  exprKind
	value core.Value
	args  []*expr
	more  *exprParts
}

// exprParts holds what few expressions have, to keep the others small.
type exprParts struct {
	fields []name
	arms   []matchArm
	lets   []letStmt
}

// A letStmt binds one name, or takes a tuple apart.
type letStmt struct {
	binders []binder
	apart   bool
	typ     *typeExpr // may be nil
	value   *expr
	at      span
}

type matchArm struct {
	patterns []pattern
	body     *expr
}

// A pattern is "_", an integer, or the name of a constant or a constructor.
type pattern struct {
	name
	qualifier name  // what stands before a dot, if anything
	integer   *expr // a number
	binders   []binder
}
