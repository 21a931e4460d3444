package goinput

// MaxSnapshotBytes is the most memory that the static values of one instance may hold.
const MaxSnapshotBytes = 64 << 20

// A Snapshot is the memory that an entry can reach from its static parameters
// and from package-level variables. Read it with [Program.Open].
//
// Objects are laid out as the compiler does, but little-endian and with padding
// zeroed. A string, pointer, slice, map, interface, function or channel is all
// zeros if it is nil or "". Otherwise its first four bytes hold one more than an
// index into References. Everything is numbered in the order of a walk from the
// roots, so equal heaps give equal snapshots.
type Snapshot struct {
	Types      []Type
	Objects    []Object
	References []Reference
	// Parameters says where each of the instance's Statics is, in their order.
	Parameters []Address
	Variables  []Variable
}

// An Object is a block of memory that overlaps no other: Len values of one type.
type Object struct {
	Type TypeID
	Len  int64
	Data []byte
}

// An Address is a place in an object. Two pointers of one type are equal exactly
// when their addresses are.
type Address struct {
	Object int
	Offset int64
}

// Plus returns the address that is some bytes further on.
func (a Address) Plus(bytes int64) Address { return Address{a.Object, a.Offset + bytes} }

// A Variable is a package-level variable, as it is after init.
type Variable struct {
	Package, Name string
	Address       Address
}

// A Reference is the content of a value that is not a number, a bool, a struct or
// an array. The value's type says which fields count.
type Reference struct {
	// Opaque, if set, says why the value could not be recorded. It is not nil, and
	// nothing else is known of it.
	Opaque string
	// Text is a string's.
	Text string
	// Address is what a pointer points to, a slice's first element, an interface's
	// value, or a map's keys.
	Address Address
	// Len is a slice's or a map's, and Cap a slice's.
	Len, Cap int64
	// Type is an interface's dynamic type, or that which an opaque pointer of package reflect describes.
	Type TypeID
	// Values is where a map's values are, in the order of its keys.
	Values   Address
	Function *Function
}

// A Function is a function value. It is a function literal if Literal is set,
// else a method if Receiver is, and else a function of a package. It is never
// generic, though a method's receiver may be an instance of a generic type.
type Function struct {
	Package, Name string
	// Literal is the place of the keyword func.
	Literal Place
	// Receiver is the type that has the method Name.
	Receiver TypeID
	// Captured holds a literal's free variables. For a method value, x.M, it holds
	// the receiver; for a method expression, T.M, nothing.
	Captured []Capture
}

// A Capture is a variable that a function value holds.
type Capture struct {
	Name    string
	Type    TypeID
	Address Address
}
