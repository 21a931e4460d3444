package canon_test

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

type parcel struct {
	Flag   bool
	Signed int8
	Count  uint8
	Text   string
	Data   []byte
	List   []int64
	ByName map[string]uint64
	Inner  *parcel
}

const parcelDomain = "NAUXFLOW:parcel:v1"

var parcels = canon.Message[parcel]{Domain: parcelDomain}

// A parcel's encoding starts with its head, and the zero parcel then has one zero byte for each field.
const parcelFields = 8

func parcelHead() []byte {
	zero := parcels.Encode(&parcel{})
	return zero[:len(zero)-parcelFields]
}

func fullParcel() *parcel {
	return &parcel{
		Flag: true, Signed: -2, Count: 200, Text: "\xff", Data: []byte{7, 0}, List: []int64{64, math.MinInt64},
		ByName: map[string]uint64{"b": 2, "": 0, "a": 1}, Inner: &parcel{},
	}
}

func TestTheBytesOfAMessage(t *testing.T) {
	want := slices.Concat(parcelHead(), []byte{
		1, 3, 200, 1, 1, 0xff, 2, 7, 0,
		2, 0x80, 1, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1,
		3, 0, 0, 1, 'a', 1, 1, 'b', 2,
		1, 0, 0, 0, 0, 0, 0, 0, 0,
	})
	if got := parcels.Encode(fullParcel()); !bytes.Equal(got, want) {
		t.Errorf("got  %x\nwant %x", got, want)
	}
	if got, err := parcels.Decode(want); err != nil || !reflect.DeepEqual(got, fullParcel()) {
		t.Errorf("it decodes as %+v, %v", got, err)
	}
	empty := &parcel{Data: []byte{}, List: []int64{}, ByName: map[string]uint64{}}
	if got, err := parcels.Decode(parcels.Encode(empty)); err != nil || !reflect.DeepEqual(got, &parcel{}) {
		t.Errorf("empty parts decode as %#v, %v", got, err)
	}
}

func TestNumbersAsKeysAscend(t *testing.T) {
	format := canon.Message[map[int64]bool]{Domain: parcelDomain}
	encoded := format.Encode(&map[int64]bool{10: true, -1: true, 2: false})
	if !bytes.HasSuffix(encoded, []byte{3, 1, 1, 4, 0, 20, 1}) {
		t.Errorf("got %x", encoded)
	}
	if got, err := format.Decode(encoded); err != nil || len(*got) != 3 || !(*got)[-1] {
		t.Errorf("it decodes as %v, %v", got, err)
	}
}

func TestAMessageIsReadStrictly(t *testing.T) {
	const huge = "\xff\xff\xff\xff\xff\xff\xff\xff\xff"
	for body, want := range map[string]string{
		"\x02":                                 "2 is no bool",
		"\x00\x80\x02":                         "128 is no int8",
		"\x00\x00\x80\x02":                     "256 is no uint8",
		"\x00\x81\x00":                         "more bytes than it needs",
		"\x00" + huge + "\x02":                 "more than 64 bits",
		"\x00\x00\x00\x05abc":                  "ends too soon",
		strings.Repeat("\x00", parcelFields+1): "1 bytes follow the end",
		"\x00\x00\x00\x00\x00" + huge + "\x01\x00":                        "ends too soon",
		"\x00\x00\x00\x00\x00\x00\x02\x01b\x00\x01a\x00\x00":              "do not ascend",
		"\x00\x00\x00\x00\x00\x00\x02\x01a\x00\x01a\x00\x00":              "do not ascend",
		strings.Repeat("\x00\x00\x00\x00\x00\x00\x00\x01", core.MaxDepth): "nests more than",
	} {
		_, err := parcels.Decode(append(parcelHead(), body...))
		if diag.From(err) == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %q", body, err, want)
		}
	}
	whole := parcels.Encode(fullParcel())
	for size := range whole {
		if _, err := parcels.Decode(whole[:size]); err == nil {
			t.Errorf("the first %d bytes decode", size)
		}
	}
}

func TestAMessageOfAnotherLayoutIsRefused(t *testing.T) {
	type before struct{ From, To int }
	type after struct{ To, From int }
	encoded := canon.Message[before]{Domain: parcelDomain}.Encode(&before{1, 2})
	_, err := canon.Message[after]{Domain: parcelDomain}.Decode(encoded)
	if err == nil || !strings.Contains(err.Error(), "another release") {
		t.Errorf("got %v", err)
	}
}

// A part that could not be written must not be left out in silence, even where it is nil.
func TestAMessageRefusesWhatItCannotHold(t *testing.T) {
	refuses[*struct{ hidden int }](t)
	refuses[[]struct{}](t)
	refuses[map[bool]int](t)
	refuses[[]any](t)
	refuses[[]float64](t)
}

func refuses[T any](t *testing.T) {
	defer func() {
		if text, _ := recover().(string); !strings.Contains(text, "a message cannot have") {
			t.Errorf("a message may have a %v", reflect.TypeFor[T]())
		}
	}()
	canon.Message[T]{Domain: parcelDomain}.Encode(new(T))
}

func FuzzMessage(f *testing.F) {
	f.Add(parcels.Encode(fullParcel())[len(parcelHead()):])
	f.Fuzz(func(t *testing.T, body []byte) {
		encoded := append(parcelHead(), body...)
		if got, err := parcels.Decode(encoded); err == nil && !bytes.Equal(parcels.Encode(got), encoded) {
			t.Errorf("%x is a second encoding of %+v", body, got)
		}
	})
}
