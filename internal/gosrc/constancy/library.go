package constancy

import (
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// This file holds what is taken on trust of the standard library. Each list may be too short, but not too long.

// deterministic lists the packages whose results depend on nothing but their arguments, whatever caches and
// assembly they use. Their code is still followed, for what it does with those arguments.
var deterministic = strings.Fields(`
	bufio bytes cmp compress/bzip2 compress/flate compress/gzip compress/lzw compress/zlib container/heap
	container/list container/ring embed encoding/ascii85 encoding/base32 encoding/base64 encoding/binary encoding/csv
	encoding/hex encoding/pem errors hash/adler32 hash/crc32 hash/crc64 hash/fnv html index/suffixarray
	internal/bytealg internal/byteorder internal/itoa internal/strconv internal/stringslite io io/fs math math/big
	math/bits math/cmplx net/netip path regexp regexp/syntax slices sort strconv strings text/scanner
	text/tabwriter unicode unicode/utf16 unicode/utf8`)

func (p *Program) isDeterministic(pkg *types.Package) bool {
	return p.isStandard(pkg) && slices.Contains(deterministic, pkg.Path())
}

// isOrderly reports whether neither the order of a package's own maps nor an address shows in what it builds. Unlike
// a deterministic one it may read files and call its callers' code, and those calls count as any others do.
func (p *Program) isOrderly(pkg *types.Package) bool {
	return p.isStandard(pkg) && slices.Contains([]string{"text/template", "text/template/parse"}, pkg.Path())
}

// isStandardTable reports whether a variable is one of the standard library's tables, which are constants of one
// version of Go though many are exported.
func (p *Program) isStandardTable(variable *types.Var) bool {
	if !p.isStandard(variable.Pkg()) {
		return false
	}
	switch variable.Pkg().Path() {
	case "unicode", "internal/bytealg":
		return true
	case "encoding/base32", "encoding/base64", "hash/crc32":
		return variable.Exported()
	}
	return fullName(variable) == "time.UTC" || fullName(variable) == "time.utcLoc"
}

// exportedName returns the variable by which an importer reaches one of the standard library's tables.
func exportedName(table *types.Var) *types.Var {
	if fullName(table) == "time.utcLoc" {
		return table.Pkg().Scope().Lookup("UTC").(*types.Var)
	}
	return table
}

// isSealed reports whether a pointer is to a type of the standard library which has no exported field, and no
// method that changes it. An error among them may wrap another.
func isSealed(pointer *types.Pointer) bool {
	const sealed = "errors.errorString fmt.wrapError time.Location net/netip.addrDetail"
	return slices.Contains(strings.Fields(sealed), types.Unalias(pointer.Elem()).String())
}

// isWriterMethod reports whether a method is the Write of io.Writer or its like, which may neither change nor keep
// what it is given.
func (p *Program) isWriterMethod(method *types.Func) bool {
	params, results := method.Signature().Params(), method.Signature().Results()
	return p.isStandard(method.Pkg()) && method.Name() == "Write" &&
		params.Len() == 1 && isBytes(params.At(0).Type()) && results.Len() == 2
}

// onlyReadsBytes reports whether a function neither changes nor keeps the byte slices that it is given.
func (p *Program) onlyReadsBytes(function *ssa.Function) bool {
	declared, _ := function.Object().(*types.Func)
	if declared == nil || !p.isStandard(declared.Pkg()) {
		return false
	}
	const readers = `os.WriteFile crypto/aes.NewCipher crypto/ed25519.Verify crypto/hmac.Equal crypto/hmac.New
		net/http.DetectContentType`
	return declared.Signature().Recv() != nil && p.isWriterMethod(declared) ||
		slices.Contains(strings.Fields(readers), function.String())
}

func isBytes(t types.Type) bool {
	return types.Identical(t.Underlying(), types.NewSlice(types.Typ[types.Byte]))
}

// readBytes reads the byte slices among some arguments, and returns the others.
func (s *site) readBytes(args []typed) (others []typed) {
	for _, arg := range args {
		if isBytes(arg.typ) {
			s.through(arg, func(p *place) { s.noteRead(p.object) })
		} else {
			others = append(others, arg)
		}
	}
	return others
}

// endsProcess reports whether an instruction is a call that never returns, and runs no deferred function.
func endsProcess(instruction ssa.Instruction) bool {
	call, isCall := instruction.(*ssa.Call)
	return isCall && call.Call.StaticCallee() != nil &&
		startsWithAny(call.Call.StaticCallee().String(), "os.Exit log.Fatal (*log.Logger).Fatal")
}

// readsProcess reports whether a function is known to give what differs from one process to the next.
func readsProcess(name string) bool {
	return startsWithAny(name, "flag. (*flag.FlagSet). os.Getenv os.LookupEnv os.Environ os.ExpandEnv os.Getpid "+
		"os.Hostname runtime.GOMAXPROCS runtime.NumCPU")
}

func startsWithAny(name, starts string) bool {
	isStart := func(start string) bool { return strings.HasPrefix(name, start) }
	return slices.ContainsFunc(strings.Fields(starts), isStart)
}

// A summary describes a function whose source is not read. It keeps its arguments only in its results, which are new.
type summary struct {
	// calls lists the methods that it may call, of anything that its arguments lead to.
	calls []string
	// writesTo says that its first argument is an io.Writer.
	writesTo bool
	// fillsFrom, if not zero, counts from 1 the first argument whose memory it writes, as it does that of the rest.
	fillsFrom int
	// givesText says that it returns the text that it formats, in which an address could show.
	givesText bool
}

var (
	formatting = []string{"Error", "Format", "GoString", "String"}
	encoding   = []string{"AppendText", "IsZero", "MarshalJSON", "MarshalText", "MarshalXML", "MarshalXMLAttr"}
	logging    = slices.Concat(formatting, encoding, []string{"LogValue"})
	decoding   = []string{
		"Read", "ReadByte", "ReadRune", "Scan", "UnreadRune",
		"UnmarshalJSON", "UnmarshalText", "UnmarshalXML", "UnmarshalXMLAttr",
	}
)

// summaries is by the start of a function's name.
var summaries = []struct {
	names string
	summary
}{
	{"fmt.Sprint", summary{calls: formatting, givesText: true}},
	{"fmt.Errorf fmt.Print log.Print log.Fatal log.Panic", summary{calls: formatting}},
	{"(*log.Logger).Print (*log.Logger).Fatal (*log.Logger).Panic", summary{calls: formatting}},
	{"log/slog.Any log/slog.Debug log/slog.Info log/slog.Warn log/slog.Error", summary{calls: logging}},
	{"(*log/slog.Logger).Debug (*log/slog.Logger).Info", summary{calls: logging}},
	{"(*log/slog.Logger).Warn (*log/slog.Logger).Error", summary{calls: logging}},
	{"fmt.Fprint", summary{calls: formatting, writesTo: true, givesText: true}},
	{"fmt.Sscan", summary{calls: decoding, fillsFrom: 2}},
	{"fmt.Fscan (*encoding/json.Decoder). (*encoding/xml.Decoder).Decode", summary{calls: decoding, fillsFrom: 1}},
	{"encoding/json.Unmarshal encoding/xml.Unmarshal", summary{calls: decoding, fillsFrom: 2}},
	{"encoding/json.Marshal", summary{calls: encoding}},
	{"(*encoding/json.Encoder).", summary{calls: append([]string{"Write"}, encoding...)}},
	{"encoding/json.NewDecoder encoding/json.NewEncoder encoding/json.Valid encoding/xml.NewDecoder", summary{}},
	{"crypto/md5.Sum crypto/sha1.Sum crypto/sha256.Sum crypto/sha512.Sum crypto/subtle.ConstantTimeCompare", summary{}},
	{"hash/crc32.Checksum hash/crc32.Update", summary{}},
	{"internal/abi.NoEscape internal/bytealg. reflect.DeepEqual time.Date time.FixedZone", summary{}},
	// sort.Slice and errors.Is use these.
	{"internal/reflectlite.TypeOf internal/reflectlite.ValueOf (internal/reflectlite.Value).Len", summary{}},
	// No residual can read the state of a lock, so taking one is no write.
	{"(*sync.Mutex).Lock (*sync.Mutex).Unlock (*sync.RWMutex).Lock (*sync.RWMutex).Unlock", summary{}},
	{"(*sync.RWMutex).RLock (*sync.RWMutex).RUnlock", summary{}},
	{"sync/atomic.LoadInt sync/atomic.LoadUint (*sync/atomic.Bool).Load", summary{}},
	{"(*sync/atomic.Int32).Load (*sync/atomic.Int64).Load (*sync/atomic.Uint32).Load", summary{}},
	{"(*sync/atomic.Uint64).Load", summary{}},
}

func summaryOf(name string) (summary, bool) {
	for _, row := range summaries {
		if startsWithAny(name, row.names) {
			return row.summary, true
		}
	}
	return summary{}, false
}

// ownRegion returns the new memory that a library call at this site gives.
func (s *site) ownRegion() *object {
	if s.made == nil {
		s.made = s.newRegion()
		s.made.region.isOfLibrary, s.made.writes = true, []write{{s.context, s}}
	}
	return s.made
}

// newImmutable returns an error or a reflect.Type of the library's. Its type is hidden, and no method changes it.
func (g *graph) newImmutable() *object {
	made := g.newRegion()
	made.region.isOfLibrary, made.immutable = true, true
	return made
}

// callLibrary reads a call of the standard library by what its documentation says. It reports false, and does
// nothing, if the function is not one that this file knows.
func (s *site) callLibrary(c call) bool {
	pkg := packageOf(c.function)
	if !s.isStandard(pkg) || s.home[pkg] || c.function.Parent() != nil || len(c.function.FreeVars) > 0 {
		return false
	}
	name := c.function.String()
	takesReference := slices.ContainsFunc(c.args, func(arg typed) bool { return s.holdsReference(arg.typ) })
	found, isSummarized := summaryOf(name)
	switch {
	case name == "errors.New", name == "reflect.TypeOf", strings.HasPrefix(name, "reflect.TypeFor["):
		s.addToAll(c.results, s.newImmutable().root)
	case name == "reflect.ValueOf": // whose result is as good as its argument, to the code that is given it
		s.each(c.args[0].node, func(p *place) { s.addToAll(c.results, p) })
	case s.isDeterministic(pkg) && !takesReference:
		s.addToAll(c.results, s.ownRegion().root)
	case name == "(*sync.Once).Do":
		s.callOnce(c.args[0], c.args[1])
	case strings.HasPrefix(name, "maps.Clone["):
		s.cloneMap(c.args[0], c.results.part(0))
	case name == "internal/reflectlite.Swapper":
		s.swapElements(c.args[0])
		s.addToAll(c.results, s.ownRegion().root)
	case s.isSortedAtOnce(c.function):
		s.through(c.args[0], func(p *place) { s.noteRead(p.object) })
		s.addToAll(c.results, s.ownRegion().root)
	case s.isTrusted && strings.HasPrefix(name, "(*sync.Pool)."):
		// These packages take from a pool only scratch memory, and never write through what it last pointed to.
		s.addToAll(c.results, s.ownRegion().root)
	case s.isTrusted && name == "time.Unix":
		// They only store a time, such as that in a gzip header, and never look at its zone.
		s.addToAll(c.results, s.ownRegion().root)
	case isSummarized:
		s.callSummarized(found, c)
	default:
		return false
	}
	return true
}

func (s *site) callOnce(once, function typed) {
	s.through(once, func(p *place) {
		// Whether the function runs depends on the steps before. Later, a Once is as a lock is.
		s.noteRead(p.object)
		if s.context != s.later {
			s.noteWrite(p.object, value{})
		}
	})
	s.callValue(function, nil, value{})
}

// swapElements reorders the slice that an interface holds. That changes nothing which its elements lead to.
func (s *site) swapElements(boxed typed) {
	s.each(boxed.node, func(p *place) {
		if held := p.object.boxed; held != nil {
			s.through(typed{s.valueAt(p, held), held}, func(p *place) {
				s.noteRead(p.object)
				s.noteWrite(p.object, value{})
			})
		} else {
			s.noteWrite(p.object, value{})
		}
	})
}

func (s *site) cloneMap(original typed, result value) {
	clone, entry := s.allocate().root, targetOf(original.typ)
	s.through(original, func(p *place) { s.load(p, typed{s.valueAt(clone, entry), entry}) })
	s.addToAll(result, clone)
}

func (s *site) callSummarized(by summary, c call) {
	s.dropsResults = false // it uses those of the methods that it calls
	made := s.ownRegion()
	if c.function.Name() == "Errorf" {
		made = s.newImmutable()
	}
	s.addToAll(c.results, made.root)
	for i, arg := range c.args {
		walk := &walk{site: s, calls: by.calls, seen: map[*place]bool{}}
		walk.fills = by.fillsFrom > 0 && i+1 >= by.fillsFrom
		walk.showsAddresses = by.givesText && i == len(c.args)-1 && !s.isInOrderlyCode()
		walk.hasPointerVerb = walk.showsAddresses && strings.HasSuffix(c.function.Name(), "f") && s.formatMayHold("p")
		if by.writesTo && i == 0 {
			walk.calls = []string{"Write"}
		}
		walk.value(arg)
	}
	for _, kept := range s.keptBy(c) {
		made.region.given = append(made.region.given, kept)
		for _, n := range kept.nodes() {
			s.flow(value{node: n}, value{node: made.holds})
		}
	}
}

func (s *site) isInOrderlyCode() bool {
	return s.frame != nil && s.isOrderly(packageOf(s.frame.function))
}

// keptBy lists the arguments of a summarized function that its result may lead to.
func (s *site) keptBy(c call) []typed {
	switch c.function.Name() {
	case "Any", "AnyValue", "Date", "NewDecoder", "NewEncoder", "ValueOf":
		return c.args
	case "Errorf":
		if s.formatMayHold("w") {
			anyType := targetOf(c.args[1].typ)
			operands := typed{s.newValue(anyType), anyType}
			s.through(c.args[1], func(p *place) { s.load(p, operands) })
			wrapped := typed{s.newValue(errorType), errorType}
			s.each(operands.node, func(p *place) {
				if p.object.boxed == nil || types.AssignableTo(p.object.boxed, errorType) {
					s.add(wrapped.node, p)
				}
			})
			return []typed{wrapped}
		}
	}
	return nil
}

// formatMayHold reports whether the format of this call, which comes just before its variadic operands, may use a verb.
func (s *site) formatMayHold(verb string) bool {
	instruction, isCall := s.instruction.(ssa.CallInstruction)
	if !isCall || instruction.Common().StaticCallee() == nil {
		return true
	}
	args := instruction.Common().Args
	format, isConstant := args[len(args)-2].(*ssa.Const)
	if !isConstant || format.Value == nil || format.Value.Kind() != constant.String {
		return true
	}
	directives := strings.Split(constant.StringVal(format.Value), "%")[1:]
	return slices.ContainsFunc(directives, func(directive string) bool {
		return strings.HasPrefix(strings.TrimLeft(directive, "+-# .*[]0123456789"), verb)
	})
}

// callLibraryObject calls a method or a function value of something that the standard library made, such as an
// error, a hash or an iterator.
func (s *site) callLibraryObject(o *object, name string, args []typed, results value) {
	s.dropsResults = false // it uses those of the functions that it is given
	s.noteRead(o)
	s.addToAll(results, o.root)
	if !slices.Contains([]string{"Error", "Is", "String", "Unwrap"}, name) {
		s.noteWrite(o, value{})
	}
	if name == "Unwrap" && len(o.region.given) > 0 {
		// Which of its operands an error gives back is not followed.
		s.escape(s.pointerTo(o), "it is taken out of an error that wraps it")
		s.addToAll(results, s.outside.root)
	}
	for _, arg := range args {
		signature, isFunction := arg.typ.Underlying().(*types.Signature)
		switch {
		case isFunction:
			s.callValue(arg, s.argumentsFor(signature, o.root), value{})
		case name == "Write":
			s.through(arg, func(p *place) { s.noteRead(p.object) })
		default:
			s.escape(arg.value, "it is given to the method %s", name)
			if len(arg.nodes()) > 0 {
				s.addToAll(results, s.outside.root)
				s.vary("calls %s", name)
			}
		}
	}
}

// argumentsFor returns arguments whose references all point to one place.
func (s *site) argumentsFor(signature *types.Signature, p *place) (args []typed) {
	for param := range signature.Params().Variables() {
		args = append(args, typed{s.valueWith(param.Type(), p), param.Type()})
	}
	return args
}
