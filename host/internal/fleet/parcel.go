package fleet

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/store"
)

// An Item is a job or a result: a body in JSON, and the artifacts that the body names by digest.
type Item struct {
	Body      json.RawMessage
	Artifacts map[canon.Hash][]byte
}

// The first line of each kind of object. Nothing keeps these objects from one release to the next.
const (
	parcelDomain   = "NAUXFLOW:fleet-parcel:v1\n"
	manifestDomain = "NAUXFLOW:fleet-manifest:v1\n"
)

const (
	// A request to a store costs more than a small artifact does, so those of up to largestPacked bytes
	// travel inside the parcel, until it holds mostPacked bytes of them.
	largestPacked = 64 << 10
	mostPacked    = 16 << 20
	// maxParcelSize leaves the rest for the bodies.
	maxParcelSize = 64 << 20
)

// A parcelIndex is a parcel's second line. The packed artifacts follow it, back to back.
type parcelIndex struct {
	Bodies      []json.RawMessage
	PackedSizes []int
	// Separate has the digests of the artifacts that are objects of their own.
	Separate []canon.Hash
}

// uploads puts each separate artifact in the store once, however many parcels name it.
type uploads struct {
	store *store.Store
	mutex sync.Mutex
	begun map[canon.Hash]*upload
}

type upload struct {
	once sync.Once
	err  error
}

func newUploads(s *store.Store) *uploads { return &uploads{store: s, begun: map[canon.Hash]*upload{}} }

func (u *uploads) put(ctx context.Context, digest canon.Hash, content []byte) error {
	u.mutex.Lock()
	one := u.begun[digest]
	if one == nil {
		one = &upload{}
		u.begun[digest] = one
	}
	u.mutex.Unlock()
	one.once.Do(func() { _, one.err = u.store.PutObject(ctx, content) })
	return one.err
}

// A packer makes one parcel. The same items, added in the same order, give the same digest.
type packer struct {
	uploads *uploads

	mutex      sync.Mutex
	bodies     map[int]json.RawMessage
	packed     map[canon.Hash][]byte
	packedSize int
	separate   map[canon.Hash]bool
}

func newPacker(u *uploads) *packer {
	return &packer{
		uploads:  u,
		bodies:   map[int]json.RawMessage{},
		packed:   map[canon.Hash][]byte{},
		separate: map[canon.Hash]bool{},
	}
}

// add puts an item at a position in the parcel. It uploads large artifacts at once, and does not hold them.
func (p *packer) add(ctx context.Context, position int, item Item) error {
	for _, digest := range p.pack(position, item) {
		if err := p.uploads.put(ctx, digest, item.Artifacts[digest]); err != nil {
			return err
		}
	}
	return nil
}

// pack takes what fits of an item, and returns the digests of the rest.
func (p *packer) pack(position int, item Item) (separate []canon.Hash) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.bodies[position] = item.Body
	for _, digest := range sortedDigests(item.Artifacts) {
		content := item.Artifacts[digest]
		_, isPacked := p.packed[digest]
		switch {
		case isPacked:
		case len(content) <= largestPacked && p.packedSize < mostPacked:
			p.packed[digest] = content
			p.packedSize += len(content)
		default:
			p.separate[digest] = true
			separate = append(separate, digest)
		}
	}
	return separate
}

// finish stores the parcel.
func (p *packer) finish(ctx context.Context) (canon.Hash, error) {
	index := parcelIndex{Separate: sortedDigests(p.separate)}
	for position := range len(p.bodies) {
		index.Bodies = append(index.Bodies, p.bodies[position])
	}
	var packed [][]byte
	for _, digest := range sortedDigests(p.packed) {
		packed = append(packed, p.packed[digest])
		index.PackedSizes = append(index.PackedSizes, len(p.packed[digest]))
	}
	line, err := json.Marshal(index)
	if err != nil {
		return canon.Hash{}, err
	}
	content := slices.Concat([]byte(parcelDomain), line, []byte("\n"), slices.Concat(packed...))
	if len(content) > maxParcelSize {
		return canon.Hash{}, diag.New("BatchTooLarge", "a batch takes more than %d MiB", maxParcelSize>>20).
			Try("run these specializations without --fleet")
	}
	return p.uploads.store.PutObject(ctx, content)
}

func sortedDigests[V any](byDigest map[canon.Hash]V) []canon.Hash {
	return slices.SortedFunc(maps.Keys(byDigest), func(a, b canon.Hash) int { return bytes.Compare(a[:], b[:]) })
}

// A parcel has been read. Its packed artifacts are under the digests that they really have.
type parcel struct {
	bodies   []json.RawMessage
	packed   map[canon.Hash][]byte
	separate []canon.Hash
}

func readParcel(ctx context.Context, s *store.Store, digest canon.Hash) (*parcel, error) {
	content, err := s.GetObject(ctx, digest, maxParcelSize)
	if err != nil {
		return nil, err
	}
	content, hasDomain := bytes.CutPrefix(content, []byte(parcelDomain))
	line, rest, _ := bytes.Cut(content, []byte("\n"))
	var index parcelIndex
	if !hasDomain || json.Unmarshal(line, &index) != nil {
		return nil, unreadable("parcel", digest)
	}
	p := &parcel{bodies: index.Bodies, packed: map[canon.Hash][]byte{}, separate: index.Separate}
	for _, size := range index.PackedSizes {
		if size < 0 || size > len(rest) {
			return nil, unreadable("parcel", digest)
		}
		p.packed[canon.HashOf(rest[:size])] = rest[:size:size]
		rest = rest[size:]
	}
	return p, nil
}

func unreadable(kind string, digest canon.Hash) error {
	return diag.New("FleetMismatch", "the object %.12s is not a %s that this nauxflow can read", digest, kind).
		Try("install the same release of nauxflow on the submitter and on every worker")
}
