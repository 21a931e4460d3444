package snapshot

import (
	"encoding/binary"
	"fmt"
	"go/types"
	"net/url"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/load/helper"
	"github.com/nauxflow/nauxflow/internal/gosrc/session"
)

// wordSize is the size of a pointer. Every system that nauxflow runs on is 64-bit and little-endian.
const wordSize = 8

// A subject is a running helper program, and what is known of it so far.
type subject struct {
	source  *load.Package
	session *session.Session
	memory  *memory
	program *readableProgram
	// slide is how far the program was moved when it was loaded.
	slide uint64

	declarations *load.Bodies
	layouts      *layouts
	dynamicTypes map[uint64]dynamicType
	code         map[uint64]*code
	// errorVariables are the errors that a file of the source package could name.
	errorVariables []*types.Var
	// watches has each job's variables as they were before any static value was made, and watchCounts counts them.
	watches     map[*load.Job][]watch
	watchCounts map[*load.Job]int
}

func newSubject(p *load.Package, running *session.Session, program *readableProgram) *subject {
	return &subject{
		source: p, session: running, program: program,
		memory:       &memory{session: running},
		slide:        running.Anchor - program.symbols.variables[linkerPath(p.HelperPath())+".Anchor"],
		declarations: load.NewBodies(p.Program),
		layouts:      &layouts{program: p.Program},
		dynamicTypes: map[uint64]dynamicType{},
		code:         map[uint64]*code{},

		errorVariables: p.ErrorVariables(),
	}
}

func (s *subject) close() {
	if s != nil {
		s.session.Close()
	}
}

// addressOf returns where a package-level variable is. The linker drops one that nothing uses.
func (s *subject) addressOf(variable *types.Var) (uint64, bool) {
	path := linkerPath(variable.Pkg().Path())
	if variable.Pkg().Name() == "main" {
		path = "main"
	}
	address, ok := s.program.symbols.variables[path+"."+variable.Name()]
	return address + s.slide, ok
}

// packageAt returns the package that has a path in the running program, or nil.
func (s *subject) packageAt(path string) *types.Package {
	if path == "main" {
		return s.source.Program.Target().Types
	}
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	if checked := s.source.Program.Package(path); checked != nil {
		return checked.Types
	}
	return nil
}

// linkerPath escapes an import path as it is in the names of symbols.
func linkerPath(path string) string {
	var escaped strings.Builder
	lastSlash := strings.LastIndex(path, "/")
	for i, c := range []byte(path) {
		if c <= ' ' || c == '%' || c == '"' || c >= 0x7f || c == '.' && i > lastSlash {
			fmt.Fprintf(&escaped, "%%%02x", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}

// memory reads the helper program's memory, and holds values that have no address there.
type memory struct {
	session *session.Session
	pages   map[uint64][]byte
	// copies are at the addresses that copyBase starts, each copySpan after the last.
	copies [][]byte
}

const (
	// pageSize is no more than any system's, so all of a page can be read if any of it can.
	pageSize = 4096
	copyBase = 1 << 63
	copySpan = 1 << 32
)

// forget drops all that was read, because the program has run since.
func (m *memory) forget() { m.pages, m.copies = map[uint64][]byte{}, nil }

// hold gives an address to bytes that have none of their own, such as a map's keys.
func (m *memory) hold(data []byte) uint64 {
	m.copies = append(m.copies, data)
	return copyBase + uint64(len(m.copies)-1)*copySpan
}

// read returns bytes that the caller must not change.
func (m *memory) read(address uint64, size int64) ([]byte, error) {
	first, offset := address-address%pageSize, int64(address%pageSize)
	switch {
	case size == 0:
		return nil, nil
	case address >= copyBase:
		return m.copies[(address-copyBase)/copySpan][address%copySpan:][:size], nil
	case offset+size > pageSize:
		return m.fetch(address, size)
	}
	if m.pages[first] == nil {
		page, err := m.fetch(first, pageSize)
		if err != nil {
			return nil, err
		}
		m.pages[first] = page
	}
	return m.pages[first][offset:][:size], nil
}

func (m *memory) fetch(address uint64, size int64) ([]byte, error) {
	question := helper.Question{Operation: helper.Read, Address: address, Size: uint64(size)}
	answer, data, err := m.session.Ask(question, m.session.Patience)
	if err == nil && answer.Error != "" {
		err = errUnreadable
	}
	return data, err
}

func (m *memory) word(address uint64) (uint64, error) {
	data, err := m.read(address, wordSize)
	if err != nil {
		return 0, err
	}
	return wordAt(data, 0), nil
}

func wordAt(data []byte, i int) uint64 { return binary.LittleEndian.Uint64(data[i*wordSize:]) }

func wordBytes(word uint64) []byte { return binary.LittleEndian.AppendUint64(nil, word) }
