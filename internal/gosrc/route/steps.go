package route

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
	"github.com/nauxflow/nauxflow/internal/gosrc/spell"
)

// This file writes each step as Go. Its statements find a pointer to one place in $local_at, and leave there a
// pointer to the next. They use package reflect only for what the generated file cannot name.

type step struct {
	golowered.Step
	// gives is the type of the place that it leads to.
	gives types.Type
	// isElement says that the place is an element of an array or a slice, and that ToSlice is set.
	isElement bool
	reflects  bool
	// variable is the one that it starts from, if it does.
	variable *types.Var
}

// steps makes each step once.
type steps struct {
	names    *spell.Namer
	standard map[*types.Package]bool
	made     map[stepKey]*step
	// declarations has the errors of a file that stands alone.
	declarations strings.Builder
}

type stepKey struct {
	// kind names the method of steps that makes it.
	kind     string
	after    *step
	from, to types.Type
	number   int
}

func newSteps(names *spell.Namer, standard map[*types.Package]bool) *steps {
	return &steps{names: names, standard: standard, made: map[stepKey]*step{}}
}

func (s *steps) once(key stepKey, write func() *step) *step {
	made, isKnown := s.made[key]
	if !isKnown {
		made = write()
		s.made[key] = made
	}
	return made
}

// typed returns the place in hand, given its type.
func (s *steps) typed(t types.Type) string {
	return spell.Template("(*$local_at.(*%s))", s.names.Type(t))
}

// reflected returns the place in hand as a reflect.Value.
func (s *steps) reflected() string {
	return spell.Template("%s.ValueOf($local_at).Elem()", s.names.Import("reflect"))
}

// moveTo returns a statement that puts something in hand.
func moveTo(format string, args ...any) string {
	return spell.Template("$local_at = "+format+"\n", args...)
}

// moveToCopy returns a statement that puts in hand a new place, with a value that has none of its own.
func moveToCopy(value string) string {
	return spell.Template("{\n$local_copy := %s\n$local_at = &$local_copy\n}\n", value)
}

func plainStep(gives types.Type, expression, statements string) *step {
	code := golowered.Code{Expression: expression, Statements: statements}
	return &step{Step: golowered.Step{ToPlace: code}, gives: gives}
}

func reflectStep(gives types.Type, statements string) *step {
	made := plainStep(gives, "", statements)
	made.reflects = true
	return made
}

func (s *steps) variable(variable *types.Var) *step {
	name := s.names.Object(variable)
	made := plainStep(variable.Type(), name, moveTo("&%s", name))
	made.variable = variable
	return made
}

func (s *steps) parameter(parameter Parameter, mustRepeat string) *step {
	made := plainStep(parameter.Value.Type, "(*"+parameter.Address+")", moveTo("%s", parameter.Address))
	made.Parameter, made.MustRepeat = parameter.Name, mustRepeat
	return made
}

// ownError is made on first use, which may come before the package's variables are initialized.
const ownError = `var $ownOnce_%[1]s %[2]s.Once

var $ownError_%[1]s %[5]s

func $own_%[1]s() *%[5]s {
	$ownOnce_%[1]s.Do(func() { $ownError_%[1]s = %[3]s.New(%[4]q) })
	return &$ownError_%[1]s
}

`

// ownError starts from a new error that takes the place of a variable.
func (s *steps) ownError(variable *types.Var, text string) *step {
	s.declarations.WriteString(spell.Template(ownError,
		variable.Name(), s.names.Import("sync"), s.names.Import("errors"), text, s.names.Type(variable.Type())))
	address := spell.Template("$own_%s()", variable.Name())
	made := plainStep(variable.Type(), "(*"+address+")", moveTo("%s", address))
	made.variable = variable
	return made
}

// thenField returns a step that goes on from another to a field. It is nil for a blank field.
func (s *steps) thenField(before *step, record types.Type, number int) *step {
	return s.once(stepKey{kind: "thenField", after: before, number: number}, func() *step {
		field := record.Underlying().(*types.Struct).Field(number)
		longer := &step{Step: before.Step, gives: field.Type(), reflects: before.reflects, variable: before.variable}
		longer.ToSlice = golowered.Code{}
		switch code := &longer.ToPlace; {
		case field.Name() == "_":
			return nil
		case s.names.CanName(record) && s.names.CanSelect(field):
			code.Statements += moveTo("&%s.%s", s.typed(record), field.Name())
			if code.Expression != "" {
				code.Expression += "." + field.Name()
			}
		default:
			code.Statements += moveTo("$addressOf(%s.FieldByName(%q))", s.reflected(), field.Name())
			code.Expression, longer.reflects = "", true
			longer.InLibrary = longer.InLibrary || s.standard[field.Pkg()]
		}
		return longer
	})
}

// element leads to an element of an array or a slice. One that is spare lies beyond the slice's length.
func (s *steps) element(whole types.Type, isSpare bool) *step {
	key := stepKey{kind: "element", from: whole}
	if isSpare {
		key.number = 1
	}
	return s.once(key, func() *step {
		var made *step
		gives := whole.Underlying().(interface{ Elem() types.Type }).Elem()
		if s.names.CanName(whole) && s.names.CanName(gives) {
			rest := spell.Template("%[1]s[$local_index:cap(%[1]s)]", s.typed(whole))
			made = plainStep(gives, "@[#]", moveTo("&%s[0]", rest))
			made.ToSlice = golowered.Code{
				Expression: "@[#:cap(@)]", Statements: moveTo("[]%s(%s)", s.names.Type(gives), rest),
			}
		} else {
			rest := spell.Template("$restOf(%s, $local_index)", s.reflected())
			made = reflectStep(gives, moveTo("$addressOf(%s.Index(0))", rest))
			made.ToSlice.Statements = moveTo("%s.Interface()", rest)
		}
		if isSpare && !made.reflects {
			made.ToPlace.Expression = "@[#:cap(@)][0]"
		}
		made.isElement = true
		return made
	})
}

func (s *steps) pointee(pointer types.Type) *step {
	return s.once(stepKey{kind: "pointee", from: pointer}, func() *step {
		gives := pointer.Underlying().(*types.Pointer).Elem()
		if s.names.CanName(pointer) {
			return plainStep(gives, "(*@)", moveTo("&*%s", s.typed(pointer)))
		}
		return reflectStep(gives, moveTo("$addressOf(%s.Elem())", s.reflected()))
	})
}

// content leads to what an interface holds.
func (s *steps) content(holder, held types.Type) *step {
	return s.once(stepKey{kind: "content", from: holder, to: held}, func() *step {
		if s.names.CanName(holder) && s.names.CanName(held) {
			return plainStep(held, "", moveToCopy(fmt.Sprintf("%s.(%s)", s.typed(holder), s.names.Type(held))))
		}
		return reflectStep(held, moveTo("$copyOf(%s.Elem())", s.reflected()))
	})
}

// asInterface leads to an interface of another type that holds the same. It is nil if that type cannot be named.
func (s *steps) asInterface(have, want types.Type) *step {
	return s.once(stepKey{kind: "asInterface", from: have, to: want}, func() *step {
		switch {
		case !s.names.CanName(want):
			return nil
		case s.names.CanName(have):
			return plainStep(want, "", moveToCopy(fmt.Sprintf("%s.(%s)", s.typed(have), s.names.Type(want))))
		}
		return reflectStep(want, moveToCopy(fmt.Sprintf("%s.Interface().(%s)", s.reflected(), s.names.Type(want))))
	})
}

// conversion gives the same place another type that is alike.
func (s *steps) conversion(have, want types.Type) *step {
	return s.once(stepKey{kind: "conversion", from: have, to: want}, func() *step {
		switch {
		case !s.names.CanName(want):
			return reflectStep(want, "") // what follows does not look at its type
		case s.names.CanName(have):
			return plainStep(want, "", moveTo("(*%s)(&%s)", s.names.Type(want), s.typed(have)))
		}
		return reflectStep(want, moveTo("(*%s)($rawPointer($local_at))", s.names.Type(want)))
	})
}

// entry leads to the value for a key of a map. It has no step if the key cannot be written.
func (s *steps) entry(table types.Type, key goinput.Value) route {
	var by route
	var operand string
	switch basic, _ := key.Type.Underlying().(*types.Basic); {
	case basic != nil && basic.Info()&types.IsString != 0:
		by.key, operand = key.Text(), spell.Template("$local_key")
	case basic != nil && basic.Info()&types.IsInteger != 0:
		by.index, operand = key.Int(), spell.Template("$local_index")
	default:
		by.step = s.entryByLiteral(table, key)
		return by
	}
	by.step = s.once(stepKey{kind: "entry", from: table}, func() *step {
		gives := table.Underlying().(*types.Map).Elem()
		if s.names.CanName(table) && s.names.CanName(key.Type) {
			entry := fmt.Sprintf("%s[%s(%s)]", s.typed(table), s.names.Type(key.Type), operand)
			return plainStep(gives, "", moveToCopy(entry))
		}
		return reflectStep(gives, moveTo("$entryOf(%s, %s)", s.reflected(), operand))
	})
	return by
}

// entryByLiteral is a step for one key alone, or nil.
func (s *steps) entryByLiteral(table types.Type, key goinput.Value) *step {
	literal := s.literal(key)
	if literal == "" || !s.names.CanName(table) {
		return nil
	}
	return plainStep(table.Underlying().(*types.Map).Elem(), "", moveToCopy(s.typed(table)+"["+literal+"]"))
}

// literal writes a key that is made of strings, integers and bools. It is empty for any other.
func (s *steps) literal(v goinput.Value) string {
	if types.IsInterface(v.Type) && isRecorded(v) {
		return s.literal(v.Elem())
	}
	if !s.names.CanName(v.Type) {
		return ""
	}
	var parts []string
	switch t := v.Type.Underlying().(type) {
	case *types.Basic:
		if text := basicLiteral(v, t.Info()); text != "" {
			return s.names.Type(v.Type) + "(" + text + ")"
		}
		return ""
	case *types.Struct:
		for i := range t.NumFields() {
			if !s.names.CanSelect(t.Field(i)) {
				return ""
			}
			parts = append(parts, s.literal(v.Field(i)))
		}
	case *types.Array:
		for i := range t.Len() {
			parts = append(parts, s.literal(v.Index(i)))
		}
	default:
		return ""
	}
	if slices.Contains(parts, "") {
		return ""
	}
	return s.names.Type(v.Type) + "{" + strings.Join(parts, ", ") + "}"
}

func basicLiteral(v goinput.Value, info types.BasicInfo) string {
	switch {
	case info&types.IsString != 0:
		return strconv.QuoteToASCII(v.Text())
	case info&types.IsBoolean != 0:
		return strconv.FormatBool(v.Bool())
	case info&types.IsUnsigned != 0:
		return strconv.FormatUint(uint64(v.Int()), 10)
	case info&types.IsInteger != 0:
		return strconv.FormatInt(v.Int(), 10)
	}
	return ""
}

// helpers are what the steps call. They take the names of the packages reflect and unsafe.
const helpers = `func $addressOf($local_v %[1]s.Value) interface{} {
	return %[1]s.NewAt($local_v.Type(), %[2]s.Pointer($local_v.UnsafeAddr())).Interface()
}

func $copyOf($local_v %[1]s.Value) interface{} {
	$local_copy := %[1]s.New($local_v.Type())
	$local_copy.Elem().Set($local_v)
	return $local_copy.Interface()
}

func $restOf($local_v %[1]s.Value, $local_index int64) %[1]s.Value {
	return $local_v.Slice(int($local_index), $local_v.Cap())
}

func $entryOf($local_v %[1]s.Value, $local_key interface{}) interface{} {
	return $copyOf($local_v.MapIndex(%[1]s.ValueOf($local_key).Convert($local_v.Type().Key())))
}

func $rawPointer($local_at interface{}) %[2]s.Pointer {
	return %[2]s.Pointer(%[1]s.ValueOf($local_at).Pointer())
}

func $sliceOfOne($local_at interface{}) interface{} {
	$local_array := %[1]s.ArrayOf(1, %[1]s.TypeOf($local_at).Elem())
	return %[1]s.NewAt($local_array, $rawPointer($local_at)).Elem().Slice(0, 1).Interface()
}

`
