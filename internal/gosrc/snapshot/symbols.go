package snapshot

import (
	"debug/dwarf"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"runtime"
)

// symbols is what a helper program's debugging information says. Its addresses are
// those of the file, before the program is loaded.
type symbols struct {
	// variables has the package-level variables, by the names that the linker gives them.
	variables map[string]uint64
	functions map[uint64]functionEntry
	data      *dwarf.Data
}

// A functionEntry says where a function is described.
type functionEntry struct {
	unit   *dwarf.Entry
	offset dwarf.Offset
}

// A compiledFunction is a function as the compiler made it.
type compiledFunction struct {
	name string
	file string
	line int
	// captured has the offset in the closure of each variable that is there. The name of one
	// that the function uses through its address starts with "&".
	captured map[string]int64
}

// attrClosureOffset is Go's DW_AT_go_closure_offset.
const attrClosureOffset dwarf.Attr = 0x2907

func readSymbols(program string) (*symbols, error) {
	file, err := os.Open(program)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := debuggingData(file)
	if err != nil {
		return nil, fmt.Errorf("read the helper program's debugging information: %w", err)
	}
	found := &symbols{variables: map[string]uint64{}, functions: map[uint64]functionEntry{}, data: data}
	var unit *dwarf.Entry
	for reader := data.Reader(); ; {
		entry, err := reader.Next()
		if entry == nil || err != nil {
			return found, err
		}
		name, _ := entry.Val(dwarf.AttrName).(string)
		switch entry.Tag {
		case dwarf.TagCompileUnit:
			unit = entry
			// The runtime is most of a small program, and is never looked into.
			if name != "runtime" {
				continue
			}
		case dwarf.TagVariable:
			const opAddress = 0x03 // DW_OP_addr
			location, _ := entry.Val(dwarf.AttrLocation).([]byte)
			if len(location) == 1+wordSize && location[0] == opAddress {
				found.variables[name] = binary.LittleEndian.Uint64(location[1:])
			}
		case dwarf.TagSubprogram:
			if address, ok := entry.Val(dwarf.AttrLowpc).(uint64); ok {
				found.functions[address] = functionEntry{unit, entry.Offset}
			}
		}
		reader.SkipChildren()
	}
}

func debuggingData(file io.ReaderAt) (*dwarf.Data, error) {
	var executable interface{ DWARF() (*dwarf.Data, error) }
	var err error
	switch runtime.GOOS {
	case "darwin":
		executable, err = macho.NewFile(file)
	case "windows":
		executable, err = pe.NewFile(file)
	default:
		executable, err = elf.NewFile(file)
	}
	if err != nil {
		return nil, err
	}
	return executable.DWARF()
}

// function describes the function that starts at an address. It gives nil if there is none.
func (s *symbols) function(address uint64) (*compiledFunction, error) {
	where, ok := s.functions[address]
	if !ok {
		return nil, nil
	}
	reader := s.data.Reader()
	reader.Seek(where.offset)
	entry, err := reader.Next()
	if err != nil {
		return nil, err
	}
	function := &compiledFunction{captured: map[string]int64{}}
	function.name, _ = s.attribute(entry, dwarf.AttrName).(string)
	line, _ := s.attribute(entry, dwarf.AttrDeclLine).(int64)
	function.line = int(line)
	// Only a literal is found by its place. A wrapper that the compiler wrote has none.
	if literalName().MatchString(function.name) {
		if function.file, err = s.fileOf(where.unit, entry, address); err != nil {
			return nil, err
		}
	}
	for depth := 1; entry.Children && depth > 0; {
		child, err := reader.Next()
		if child == nil || err != nil {
			return nil, fmt.Errorf("the description of %s is cut short: %w", function.name, err)
		}
		if offset, ok := child.Val(attrClosureOffset).(int64); ok {
			name, _ := s.attribute(child, dwarf.AttrName).(string)
			function.captured[name] = offset
		}
		switch {
		case child.Tag == 0:
			depth--
		case child.Tag == dwarf.TagLexDwarfBlock && child.Children:
			depth++
		default:
			reader.SkipChildren()
		}
	}
	return function, nil
}

// attribute returns an entry's attribute. A function that is also inlined somewhere, and its
// variables, leave some of theirs to an abstract entry.
func (s *symbols) attribute(entry *dwarf.Entry, name dwarf.Attr) any {
	origin, abstract := entry.Val(dwarf.AttrAbstractOrigin).(dwarf.Offset)
	if !abstract || entry.Val(name) != nil {
		return entry.Val(name)
	}
	reader := s.data.Reader()
	reader.Seek(origin)
	entry, _ = reader.Next()
	if entry == nil {
		return nil
	}
	return entry.Val(name)
}

// fileOf returns the file that declares a function, or "" if that is not known.
func (s *symbols) fileOf(unit, function *dwarf.Entry, address uint64) (string, error) {
	lines, err := s.data.LineReader(unit)
	if lines == nil || err != nil {
		return "", err
	}
	index, declared := function.Val(dwarf.AttrDeclFile).(int64)
	if declared && index < int64(len(lines.Files())) && lines.Files()[index] != nil {
		return lines.Files()[index].Name, nil
	}
	var first dwarf.LineEntry
	if err := lines.SeekPC(address, &first); err != nil {
		return "", fmt.Errorf("find the file of the function at %#x: %w", address, err)
	}
	return first.File.Name, nil
}
