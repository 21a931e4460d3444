package snapshot

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/reflection"
)

// A walk finds all the memory that one instance can reach. A snapshot is then made of
// it in two steps: extents that overlap become one block, and blocks are numbered.
type walk struct {
	*subject
	reach *load.Reach

	parameters []*extent
	variables  map[*types.Var]*extent
	// extents has all that were found. The first scanned of them have been searched for references.
	extents []*extent
	scanned int
	// lowest has, for the end of a run of values, the lowest address that was scanned.
	lowest     map[runEnd]uint64
	references map[referenceKey]*reference
	// held has the data words of the interfaces that were found.
	held map[uint64]bool
	// textBytes counts the bytes of the strings, and scannedBytes those of what was scanned.
	textBytes, scannedBytes int64
}

// An extent is some values of one type that lie one after another.
type extent struct {
	address uint64
	layout  *layout
	count   int64
	block   *block
}

func (e *extent) end() uint64 { return e.address + uint64(e.count*e.layout.size) }

type runEnd struct {
	address uint64
	layout  *layout
}

// A referenceKey is the type and the bytes of a reference.
type referenceKey struct {
	layout *layout
	words  [3]uint64
}

// A reference is a goinput.Reference that does not have its numbers yet.
type reference struct {
	opaque, text     string
	target, values   *extent
	length, capacity int64
	dynamic          types.Type
	code             *code
	captured         []*extent
	// number is one more than its index in the snapshot, once it is there.
	number int
}

var (
	errUnreadable = diag.New("GoStatic", "the static values hold a pointer to memory that cannot be read")
	errTooLarge   = diag.New("StaticTooLarge", "the static values, and the package-level variables that the entry "+
		"reaches, hold more than %d MiB", goinput.MaxSnapshotBytes>>20).
		Try("pass a large table as a dynamic parameter, and drop spare capacity with slices.Clip")
)

func newWalk(s *subject, reached *load.Reach) *walk {
	return &walk{
		subject: s, reach: reached, variables: map[*types.Var]*extent{},
		lowest: map[runEnd]uint64{}, references: map[referenceKey]*reference{}, held: map[uint64]bool{},
	}
}

func (w *walk) addParameter(address uint64, t types.Type) {
	w.parameters = append(w.parameters, w.add(address, w.layouts.of(t), 1))
}

func (w *walk) add(address uint64, of *layout, count int64) *extent {
	added := &extent{address: address, layout: of, count: count}
	w.extents = append(w.extents, added)
	return added
}

func (w *walk) addVariable(variable *types.Var) {
	address, linked := w.addressOf(variable)
	if linked && w.variables[variable] == nil {
		w.variables[variable] = w.add(address, w.layouts.of(variable.Type()), 1)
	}
}

// snapshot walks from the parameters and from the variables that the entry reaches.
func (w *walk) snapshot() (goinput.Snapshot, error) {
	// What is in the heap can lead to more code, and that to more variables.
	for added := 0; added < len(w.reach.Variables) || w.scanned < len(w.extents); {
		for ; added < len(w.reach.Variables); added++ {
			w.addVariable(w.reach.Variables[added])
		}
		if err := w.scanAll(); err != nil {
			return goinput.Snapshot{}, err
		}
	}
	if err := w.addSentinels(); err != nil {
		return goinput.Snapshot{}, err
	}
	if w.formBlocks()+w.textBytes > goinput.MaxSnapshotBytes {
		return goinput.Snapshot{}, errTooLarge
	}
	return newNumbering(w).snapshot()
}

// addSentinels adds the variables that can name an error which was found, though no code mentions them.
func (w *walk) addSentinels() error {
	for _, variable := range w.errorVariables {
		address, linked := w.addressOf(variable)
		if !linked || len(w.held) == 0 {
			continue
		}
		data, err := w.memory.word(address + wordSize)
		if err != nil {
			return err
		}
		if data != 0 && w.held[data] {
			w.addVariable(variable)
		}
	}
	return w.scanAll()
}

// sortedVariables returns the variables in an order that does not depend on the walk.
func (w *walk) sortedVariables() []*types.Var {
	var sorted []*types.Var
	for variable := range w.variables {
		sorted = append(sorted, variable)
	}
	slices.SortFunc(sorted, func(a, b *types.Var) int {
		return cmp.Or(cmp.Compare(a.Pkg().Path(), b.Pkg().Path()), cmp.Compare(a.Name(), b.Name()))
	})
	return sorted
}

func (w *walk) scanAll() error {
	for ; w.scanned < len(w.extents); w.scanned++ {
		if w.scanned == goinput.ManyObjects {
			goinput.SaveMemory()
		}
		if err := w.scan(w.extents[w.scanned]); err != nil {
			return err
		}
	}
	return nil
}

// scan follows the references in an extent. Slices of one array share their end, so
// only the part of it that is new is read.
func (w *walk) scan(e *extent) error {
	run := runEnd{e.end(), e.layout}
	upTo := cmp.Or(w.lowest[run], e.end())
	if len(e.layout.references) == 0 || e.address >= upTo {
		return nil
	}
	w.lowest[run] = e.address
	size := int64(upTo - e.address)
	// Extents can overlap, so this is only a guard. The exact size is known from the blocks.
	w.scannedBytes += size
	if w.scannedBytes > 4*goinput.MaxSnapshotBytes {
		return errTooLarge
	}
	data, err := w.memory.read(e.address, size)
	if err != nil {
		return err
	}
	for start := int64(0); start < size; start += e.layout.size {
		for _, slot := range e.layout.references {
			if _, err := w.reference(slot.layout, data[start+slot.offset:]); err != nil {
				return err
			}
		}
	}
	return nil
}

// keyOf returns the key of the reference that some bytes start with, and false if it is nil or "".
func keyOf(of *layout, data []byte) (referenceKey, bool) {
	key := referenceKey{layout: of}
	for i := range int(of.size / wordSize) {
		key.words[i] = wordAt(data, i)
	}
	if isString(of.t) {
		return key, key.words[1] != 0
	}
	return key, key.words[0] != 0
}

func isString(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Kind() == types.String
}

// reference returns the reference that some bytes start with, or nil for nil and "".
func (w *walk) reference(of *layout, data []byte) (*reference, error) {
	key, present := keyOf(of, data)
	if !present {
		return nil, nil
	}
	if known := w.references[key]; known != nil {
		return known, nil
	}
	found, err := w.follow(key)
	w.references[key] = found
	return found, err
}

func (w *walk) follow(key referenceKey) (*reference, error) {
	address, length, capacity := key.words[0], int64(key.words[1]), int64(key.words[2])
	switch t := key.layout.t.(type) {
	case *types.Pointer:
		if belongsToRuntime(t.Elem()) {
			return w.followIntoRuntime(t, address)
		}
		return &reference{target: w.add(address, w.layouts.elementOf(key.layout), 1)}, nil
	case *types.Slice:
		elements := w.add(address, w.layouts.elementOf(key.layout), capacity)
		return &reference{target: elements, length: length, capacity: capacity}, nil
	case *types.Map:
		return w.followMap(t, address)
	case *types.Interface:
		return w.followInterface(t, key.words[0], key.words[1])
	case *types.Signature:
		return w.followFunction(t, address)
	case *types.Chan:
		return &reference{opaque: "a channel"}, nil
	}
	if !isString(key.layout.t) {
		return &reference{opaque: "an unsafe.Pointer"}, nil
	}
	w.textBytes += length
	if w.textBytes > goinput.MaxSnapshotBytes {
		return nil, errTooLarge
	}
	text, err := w.memory.read(address, length)
	return &reference{text: string(text)}, err
}

// followIntoRuntime notes only which type such a pointer describes, if it is of that sort.
func (w *walk) followIntoRuntime(t *types.Pointer, address uint64) (*reference, error) {
	found := &reference{opaque: "a pointer into the Go runtime"}
	if !reflection.IsDescriptor(t) {
		return found, nil
	}
	described, err := w.dynamicType(address)
	found.dynamic = described.t
	return found, err
}

func belongsToRuntime(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return false
	}
	return slices.Contains([]string{"runtime", "reflect", "internal/abi"}, named.Obj().Pkg().Path())
}

func (w *walk) followInterface(t *types.Interface, typeWord, dataWord uint64) (*reference, error) {
	if !t.Empty() {
		// The word points to a table of methods, whose second word is the type.
		var err error
		if typeWord, err = w.memory.word(typeWord + wordSize); err != nil {
			return nil, err
		}
	}
	dynamic, err := w.dynamicType(typeWord)
	if err != nil || dynamic.t == nil {
		return &reference{opaque: dynamic.unknown}, err
	}
	w.held[dataWord] = true
	w.reach.AddType(dynamic.t)
	// What an interface holds has no identity, and the runtime shares it freely. So it is copied.
	of := w.layouts.of(dynamic.t)
	data := wordBytes(dataWord)
	if !dynamic.direct {
		if data, err = w.memory.read(dataWord, of.size); err != nil {
			return nil, err
		}
	}
	return &reference{dynamic: dynamic.t, target: w.add(w.memory.hold(data), of, 1)}, nil
}
