package original

import (
	"go/types"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file writes the Go that reads back what rebuild.go wrote. The keys of a function share it.

const streamDeclarations = `type $shared_stream struct {
	rest  string
	made  map[uint64]interface{}
	texts []string
}

func $shared_number(s *$shared_stream) (n uint64) {
	for shift := uint64(0); ; shift += 5 {
		digit := uint64($shared_next(s, 1)[0])
		if digit < %[2]q {
			return n | (digit-%[1]q)<<shift
		}
		n |= (digit - %[2]q) << shift
	}
}

func $shared_next(s *$shared_stream, n uint64) (text string) {
	text, s.rest = s.rest[:n], s.rest[n:]
	return text
}

func $shared_text(s *$shared_stream) string {
	n := $shared_number(s)
	if n%%2 == 1 {
		return s.texts[n/2]
	}
	text := $shared_next(s, n/2)
	s.texts = append(s.texts, text)
	return text
}

`

// declarations returns the readers of all the types that were met.
func (b *rebuilder) declarations() string {
	var text strings.Builder
	text.WriteString(template(streamDeclarations, lastDigit, otherDigit))
	for _, r := range b.readers {
		if r.possible {
			text.WriteString(template("func $shared_read%d($local_s *$shared_stream, $local_v *%s) {\n%s}\n\n",
				r.number, b.Type(r.t), b.readerBody(r)))
		}
	}
	return text.String()
}

// reading returns a statement that reads a value to an address. It is empty if none of the type was written.
func (b *rebuilder) reading(t types.Type, stream, address string) string {
	r := b.readerOf[b.canonical(t)]
	if r == nil || !r.possible {
		return ""
	}
	return template("$shared_read%d(%s, %s)\n", r.number, stream, address)
}

// readingPart is reading, within a reader.
func (b *rebuilder) readingPart(t types.Type, address string) string {
	return b.reading(t, template("$local_s"), address)
}

func (b *rebuilder) readerBody(r *reader) string {
	name := b.Type(r.t)
	var body strings.Builder
	switch t := r.t.Underlying().(type) {
	case *types.Basic:
		return b.readBasic(t, name)
	case *types.Struct:
		for _, i := range r.fields {
			if field := t.Field(i); b.CanSelect(field) {
				body.WriteString(b.readingPart(field.Type(), template("&$local_v.%s", field.Name())))
			}
		}
		return body.String()
	case *types.Array:
		return b.readElements(t.Elem())
	case *types.Signature:
		for i, function := range r.functions {
			body.WriteString(template("case %d:\n*$local_v = %s\n", i+1, b.Object(function)))
		}
		return template("switch $shared_number($local_s) {\n%s}\n", &body)
	}
	return template(readReference, name) + b.readContent(r, name)
}

const readReference = `$local_id := $shared_number($local_s)
if $local_made := $local_s.made[$local_id]; $local_id == 0 || $local_made != nil {
	*$local_v, _ = $local_made.(%s)
	return
}
`

// readSlice reads all that is within the capacity.
const readSlice = `$local_length := $shared_number($local_s)
*$local_v = make(%s, $shared_number($local_s))
$local_s.made[$local_id] = (*$local_v)[:$local_length]
%s*$local_v = (*$local_v)[:$local_length]
`

// makeMap leaves a large map half empty, since a look-up then probes less.
const makeMap = `$local_n := $shared_number($local_s)
$local_room := $local_n
if $local_n > 64 {
	$local_room *= 2
}
*$local_v = make(%s, $local_room)
`

const readEntries = `for ; $local_n > 0; $local_n-- {
	var $local_key %s
	var $local_element %s
	%s%s(*$local_v)[$local_key] = $local_element
}
`

// readContent reads a pointer, a slice, a map or an interface that is new.
func (b *rebuilder) readContent(r *reader, name string) string {
	remember := template("$local_s.made[$local_id] = *$local_v\n")
	switch t := r.t.Underlying().(type) {
	case *types.Pointer:
		return template("var $local_target %s\n*$local_v = &$local_target\n", b.Type(t.Elem())) + remember +
			b.readingPart(t.Elem(), template("&$local_target"))
	case *types.Slice:
		return template(readSlice, name, b.readElements(t.Elem()))
	case *types.Map:
		return template(makeMap, name) + remember +
			template(readEntries, b.Type(t.Key()), b.Type(t.Elem()),
				b.readingPart(t.Key(), template("&$local_key")), b.readingPart(t.Elem(), template("&$local_element")))
	}
	var cases strings.Builder
	for i, held := range r.held {
		cases.WriteString(template("case %d:\nvar $local_held %s\n%s*$local_v = $local_held\n",
			i, b.Type(held.t), b.readingPart(held.t, template("&$local_held"))))
	}
	return template("switch $shared_number($local_s) {\n%s}\n", &cases) + remember
}

func (b *rebuilder) readElements(element types.Type) string {
	statement := b.readingPart(element, template("&(*$local_v)[$local_i]"))
	if gotype.IsKind(element, types.Byte) {
		statement = template("(*$local_v)[$local_i] = %s($shared_next($local_s, 1)[0])\n", b.Type(element))
	}
	if statement == "" {
		return ""
	}
	return template("for $local_i := range *$local_v {\n%s}\n", statement)
}

const readWord = `$local_n := $shared_number($local_s)
*$local_v = %s($local_n)
if uint64(*$local_v) != $local_n {
	panic("a static value is too large for this machine's %s")
}
`

func (b *rebuilder) readBasic(t *types.Basic, name string) string {
	read := template("$shared_number($local_s)")
	switch t.Kind() {
	case types.Int, types.Uint, types.Uintptr:
		return template(readWord, name, t.Name())
	case types.Bool:
		return template("*$local_v = %s != 0\n", read)
	case types.String:
		read = template("$shared_text($local_s)")
	case types.Float64:
		read = code("%s.Float64frombits(%s)", b.Import("math"), read)
	case types.Float32:
		read = code("%s.Float32frombits(uint32(%s))", b.Import("math"), read)
	}
	return template("*$local_v = %s(%s)\n", name, read)
}
