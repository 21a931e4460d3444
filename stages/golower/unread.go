package golower

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"go/types"
	"index/suffixarray"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/goinput"
)

// This file finds text in a static value that the entry never reads, such as a password.

// shortestSecret is the length below which a text stands in almost any arguments by chance.
const shortestSecret = 4

// texts are the strings and the byte slices of a static value.
type texts struct {
	read []string
	// unread has the others, each with the name of the field or the parameter that holds it.
	unread map[string]string
}

type textSearch struct {
	*readable
	heap *goinput.Heap
	seen map[visitedReference]bool
	texts
}

type visitedReference struct {
	identity int
	t        types.Type
	isRead   bool
}

func (r *readable) textsOf(value staticValue, isRead bool) texts {
	s := &textSearch{readable: r, heap: value.heap, seen: map[visitedReference]bool{}}
	s.unread = map[string]string{}
	s.visit(value.recorded, isRead, value.Parameter)
	for _, text := range s.read {
		delete(s.unread, text)
	}
	return s.texts
}

func (s *textSearch) add(text string, isRead bool, holder string) {
	switch {
	case isRead:
		s.read = append(s.read, text)
	case len(text) >= shortestSecret:
		s.unread[text] = holder
	}
}

func (s *textSearch) visit(v goinput.Value, isRead bool, holder string) {
	if isReference(v.Type) {
		key := visitedReference{v.Identity(), v.Type, isRead}
		if v.IsNil() || v.Opaque() != "" || s.seen[key] {
			return
		}
		s.seen[key] = true
	}
	switch t := v.Type.Underlying().(type) {
	case *types.Basic:
		if t.Info()&types.IsString != 0 {
			s.add(v.Text(), isRead, holder)
		}
	case *types.Struct:
		for i := range t.NumFields() {
			// A regular expression keeps its source, which is what it does.
			field := t.Field(i)
			isPattern := field.Name() == "expr" && field.Pkg().Path() == "regexp"
			s.visit(v.Field(i), isRead && (isPattern || s.readsField(t, i)), "the field "+field.Name())
		}
	case *types.Array:
		s.visitElements(v, t.Len(), isRead, holder)
	case *types.Slice:
		s.visitElements(v, v.Len(), isRead, holder)
	case *types.Pointer, *types.Interface:
		s.visit(v.Elem(), isRead, holder)
	case *types.Map:
		readsEntry := s.readsEntries(t, s.heap)
		for i := range v.Len() {
			key, element := v.Entry(i)
			s.visit(key, isRead && readsEntry(key), holder)
			s.visit(element, isRead && readsEntry(key), holder)
		}
	case *types.Signature:
		for _, captured := range v.Function().Captured {
			s.visit(s.heap.At(captured.Address, s.heap.Type(captured.Type)), isRead, holder)
		}
	}
}

func (s *textSearch) visitElements(v goinput.Value, n int64, isRead bool, holder string) {
	switch element := elementOf(v.Type); {
	case n == 0:
	case isKind(element, types.Byte):
		s.add(string(v.Index(0).Memory(n)), isRead, holder)
	case !is(element, types.IsNumeric|types.IsBoolean):
		for i := range n {
			s.visit(v.Index(i), isRead, holder)
		}
	}
}

// jsonString matches a string of a JSON text, with the colon if it is a member's name.
var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"(?:\s*:)?`)

// decodeString returns the text of a match of jsonString.
func decodeString(quoted []byte) (text string) {
	_ = json.Unmarshal(bytes.TrimSuffix(quoted, []byte(":")), &text) // the host has checked the JSON
	return text
}

// blankUnread returns data in which each string value that is never read is empty.
func (t texts) blankUnread(data goinput.Data) goinput.Data {
	if data.Raw || len(t.unread) == 0 {
		return data
	}
	return goinput.Data{Bytes: jsonString.ReplaceAllFunc(data.Bytes, func(quoted []byte) []byte {
		if quoted[len(quoted)-1] != ':' && t.unread[decodeString(quoted)] != "" {
			return []byte(`""`)
		}
		return quoted
	})}
}

// unreadIn says what holds a text that is never read and stands in some arguments, or is empty if none does.
func (t texts) unreadIn(args []goinput.Data) string {
	if len(t.unread) == 0 {
		return ""
	}
	var given []byte
	for _, arg := range args {
		if arg.Raw {
			given = append(append(given, arg.Bytes...), 0)
			continue
		}
		for _, quoted := range jsonString.FindAll(arg.Bytes, -1) {
			given = append(append(given, decodeString(quoted)...), 0)
		}
	}
	index, read := suffixarray.New(given), strings.Join(t.read, "\x00")
	for _, text := range slices.Sorted(maps.Keys(t.unread)) {
		// An argument may itself be JSON or the like, which has the text in one of these forms.
		escaped, _ := json.Marshal(text)
		plainer := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(text)
		forms := []string{text, string(escaped), plainer, base64.StdEncoding.EncodeToString([]byte(text))}
		isGiven := func(form string) bool { return index.Lookup([]byte(form), 1) != nil }
		if slices.ContainsFunc(forms, isGiven) && !strings.Contains(read, text) {
			return t.unread[text]
		}
	}
	return ""
}
