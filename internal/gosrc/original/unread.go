package original

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"go/types"
	"index/suffixarray"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file finds the texts and the long numbers of a static value that the entry never reads, such as a password.

// shortestSecret is the length below which a text stands in almost any arguments by chance.
const shortestSecret = 4

// leastSecretNumber is the same for a number. Those below it are mostly sizes and limits.
const leastSecretNumber = 1_000_000

// texts are the strings, the byte slices and the digits of the long integers of a static value.
type texts struct {
	// read has the strings and the byte slices that a copy holds, and needed all else that makes a difference.
	read, needed []string
	// unread has the others, each with the name of the field or the parameter that holds it.
	unread map[string]string
}

type textSearch struct {
	*readable
	heap *goinput.Heap
	seen map[visitedReference]bool
	// hidden has the unread texts that another package keeps to itself.
	hidden []string
	texts
}

type visitedReference struct {
	identity int
	t        types.Type
	path     *access
}

func (r *readable) textsOf(value staticValue, path *access) texts {
	s := &textSearch{readable: r, heap: value.heap, seen: map[visitedReference]bool{}}
	s.unread = map[string]string{}
	s.visit(value.recorded, path, value.Parameter)
	for _, text := range slices.Concat(s.read, s.needed) {
		delete(s.unread, text)
	}
	for _, text := range s.hidden {
		if s.isSourceOfWhatIsRead(text) {
			delete(s.unread, text)
		}
	}
	return s.texts
}

// isSourceOfWhatIsRead reports whether a text was parsed into parts that are read, as a template is. To keep it then
// gives away no more than the argument of any parser does. A secret that was parsed out of it is still found.
func (s *textSearch) isSourceOfWhatIsRead(text string) bool {
	parts := map[string]bool{}
	for _, part := range slices.Concat(s.read, s.needed) {
		if len(part) >= shortestSecret && strings.Contains(text, part) {
			parts[part] = true
		}
	}
	return len(parts) > 1
}

// add notes a text, given what a copy has in its place.
func (s *textSearch) add(text, copied string, path *access, holder string) {
	switch {
	case path != nil && text == copied:
		s.read = append(s.read, text)
	case path != nil:
		s.needed = append(s.needed, text)
	case len(text) >= shortestSecret:
		s.unread[text] = holder
	}
}

func (s *textSearch) visit(v goinput.Value, path *access, holder string) {
	if isReference(v.Type) {
		key := visitedReference{v.Identity(), v.Type, path}
		if v.IsNil() || v.Opaque() != "" || s.seen[key] {
			return
		}
		s.seen[key] = true
	}
	switch t := v.Type.Underlying().(type) {
	case *types.Basic:
		if t.Info()&types.IsString != 0 {
			s.add(v.Text(), path.standIn(v.Text()), path, holder)
		} else if t.Info()&types.IsInteger != 0 && v.Int() >= leastSecretNumber {
			s.add(strconv.FormatInt(v.Int(), 10), "", path, holder)
		}
	case *types.Struct:
		s.visitFields(v, t, path)
	case *types.Array:
		s.visitElements(v, t.Len(), path, holder)
	case *types.Slice:
		s.visitElements(v, v.Len(), path, holder)
	case *types.Pointer, *types.Interface:
		s.visit(v.Elem(), path.at(inside), holder)
	case *types.Map:
		for i := range v.Len() {
			key, element := v.Entry(i)
			var keyPath, elementPath *access
			if s.readsEntry(t, path, key, s.heap) {
				keyPath, elementPath = byTypes, path.at(inside)
			}
			s.visit(key, keyPath, holder)
			s.visit(element, elementPath, holder)
		}
	case *types.Signature:
		for _, captured := range v.Function().Captured {
			s.visit(s.heap.At(captured.Address, s.heap.Type(captured.Type)), path.at(inside), holder)
		}
	}
}

func (s *textSearch) visitFields(v goinput.Value, record *types.Struct, path *access) {
	for i := range record.NumFields() {
		field, fieldPath := record.Field(i), path.at(i)
		if path != nil && field.Name() == "expr" && field.Pkg().Path() == "regexp" {
			// A regular expression keeps its source, which is what it does.
			fieldPath = byTypes
		} else if !s.readsField(record, i) {
			fieldPath = nil
		}
		isHidden := !field.Exported() && field.Pkg() != s.Target().Types
		if fieldPath == nil && isHidden && gotype.Is(field.Type(), types.IsString) {
			s.hidden = append(s.hidden, v.Field(i).Text())
		}
		s.visit(v.Field(i), fieldPath, "the field "+field.Name())
	}
}

func (s *textSearch) visitElements(v goinput.Value, n int64, path *access, holder string) {
	switch element := gotype.ElementOf(v.Type); {
	case n == 0:
	case gotype.IsKind(element, types.Byte):
		s.add(string(v.Index(0).Memory(n)), string(s.bytesRead(v, path, n, s.heap)), path, holder)
	case !gotype.Is(element, types.IsNumeric|types.IsBoolean):
		for i := range n {
			s.visit(v.Index(i), s.elementAt(path, i, s.heap), holder)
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

// percentEscape matches a byte as a URL writes it.
var percentEscape = regexp.MustCompile(`%[[:xdigit:]]{2}`)

func decodePercent(escape []byte) []byte {
	text, _ := url.PathUnescape(string(escape)) // every match is well formed
	return []byte(text)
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
		given = append(append(given, jsonString.ReplaceAll(arg.Bytes, nil)...), 0)
		for _, quoted := range jsonString.FindAll(arg.Bytes, -1) {
			given = append(append(given, decodeString(quoted)...), 0)
		}
	}
	given = append(given, percentEscape.ReplaceAllFunc(given, decodePercent)...)
	index, read := suffixarray.New(given), strings.Join(slices.Concat(t.read, t.needed), "\x00")
	for _, text := range slices.Sorted(maps.Keys(t.unread)) {
		// An argument may itself be JSON or the like, which has the text in one of these forms.
		escaped, _ := json.Marshal(text)
		plainer := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(text)
		data := []byte(text)
		forms := []string{
			text, string(escaped), plainer, hex.EncodeToString(data), strings.ToUpper(hex.EncodeToString(data)),
			base64.RawStdEncoding.EncodeToString(data), base64.RawURLEncoding.EncodeToString(data),
		}
		isGiven := func(form string) bool { return index.Lookup([]byte(form), 1) != nil }
		if slices.ContainsFunc(forms, isGiven) && !strings.Contains(read, text) {
			return t.unread[text]
		}
	}
	return ""
}
