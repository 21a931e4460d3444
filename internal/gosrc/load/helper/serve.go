// Package helper runs inside the helper program, which is the user's package built
// with this one. It makes static values, lets the host read memory, and passes on the
// host's requests to compare a generated function with its original.
//
// It is trusted. It is right because a static value is what the user's own function returns, or what encoding/json
// decodes with no unknown field and no rounded integer. After that the helper only copies memory out.
//
// These files are copied into that build, so they import only the standard library
// and keep to Go 1.24. The host imports the package for the types of its messages.
package helper

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime/debug"
	"sync"
	"unsafe"
)

// Marker starts the program's answers. Before it, other packages may have printed.
const Marker = "\x00nauxflow-helper\n"

// A Manifest is the first message to the program, which follows the Marker.
type Manifest struct {
	// Folder is where relative paths start.
	Folder string
	// Statics says how to make the static values of each job, by key.
	Statics []map[string][]Static
}

// An Operation is something that the host asks for.
type Operation string

// The operations, with the fields of a Question that they use.
const (
	// Make makes the static values of Job and Key, and answers with their addresses.
	Make Operation = "make"
	// Read answers with Size bytes from Address.
	Read Operation = "read"
	// Describe answers with the runtime type at Address.
	Describe Operation = "describe"
	// Entries answers with the keys, and then the values, of the map at Address.
	Entries Operation = "entries"
	// Compare passes a Request about Job and Key to its Comparer, with the static values that were made last.
	Compare Operation = "compare"
)

// A Question is one message from the host, as JSON.
type Question struct {
	Operation     Operation
	Job           int
	Key           string
	Address, Size uint64
	Keys, Values  Layout
	Request       json.RawMessage
}

// An Answer is a line of JSON, which Payload bytes follow.
type Answer struct {
	Error string
	// Static is which static value Error is about.
	Static    int
	Addresses []uint64
	// Doc is what the static values say of themselves.
	Doc   []string
	Type  *Type
	Count int
	// Progress, if set, is all that this line says, and another follows. Report is the last word on a Request.
	Progress, Report json.RawMessage `json:",omitempty"`
	Payload          int
}

// Anchor is where the host learns how far the program was moved when it was loaded.
var Anchor uint64

var (
	questions *json.Decoder
	answers   *bufio.Writer
	manifest  Manifest
)

// Start must run before the user's package is initialized.
func Start() {
	input, output, err := takeStreams()
	check(err)
	questions, answers = json.NewDecoder(input), bufio.NewWriter(output)
	_, err = answers.WriteString(Marker)
	check(errors.Join(err, answers.Flush()))
	check(questions.Decode(&manifest))
	check(os.Chdir(manifest.Folder))
	// A recursion that never ends should not reach the limit on memory first.
	debug.SetMaxStack(256 << 20)
}

// A Comparer answers a request about the two functions of one key. Before that it may report its progress.
type Comparer func(
	entry, generated reflect.Value, statics map[int]reflect.Value, request []byte, progress func(any),
) (report any, err error)

// Serve answers questions until there are no more, and ends the program.
func Serve(jobs map[int]Job, comparers map[int]Comparer) {
	send(Answer{Addresses: []uint64{uint64(uintptr(unsafe.Pointer(&Anchor)))}}, nil)
	server := server{jobs: jobs, comparers: comparers}
	for {
		var question Question
		err := questions.Decode(&question)
		if err == io.EOF {
			os.Exit(0)
		}
		check(err)
		send(server.answer(question))
	}
}

type server struct {
	jobs      map[int]Job
	comparers map[int]Comparer
	// statics keeps alive what Make last made.
	statics map[int]reflect.Value
}

func (s *server) answer(question Question) (Answer, []byte) {
	switch question.Operation {
	case Make:
		return s.make(question), nil
	case Read:
		return read(question.Address, question.Size)
	case Describe:
		return Answer{Type: describeAt(question.Address)}, nil
	case Entries:
		return entries(question.Address, question.Keys, question.Values)
	case Compare:
		return s.compare(question), nil
	}
	return Answer{Error: "unknown operation"}, nil
}

func (s *server) make(question Question) Answer {
	var answer Answer
	s.statics = map[int]reflect.Value{}
	for i, static := range manifest.Statics[question.Job][question.Key] {
		pointer, err := static.make(s.jobs[question.Job])
		if err != nil {
			return Answer{Error: err.Error(), Static: i}
		}
		s.statics[static.Parameter] = pointer.Elem()
		answer.Addresses = append(answer.Addresses, uint64(pointer.Pointer()))
	}
	answer.Doc = docOf(s.statics)
	return answer
}

func send(answer Answer, payload []byte) {
	answer.Payload = len(payload)
	check(json.NewEncoder(answers).Encode(answer))
	_, err := answers.Write(payload)
	check(err)
	check(answers.Flush())
}

func (s *server) compare(question Question) Answer {
	encode := func(message any) json.RawMessage {
		encoded, err := json.Marshal(message)
		check(err)
		return encoded
	}
	job := s.jobs[question.Job]
	report, err := s.comparers[question.Job](reflect.ValueOf(job.Entry), job.generated(question.Key), s.statics,
		question.Request, func(progress any) { send(Answer{Progress: encode(progress)}, nil) })
	check(err)
	return Answer{Report: encode(report)}
}

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "nauxflow's helper:", err)
		os.Exit(1)
	}
}

type stubKey struct {
	job int
	key string
}

// stubStatics holds what StubStatics has made.
var stubStatics sync.Map

// StubStatics returns pointers to the static values of a job's key, if it has that
// key. The stand-in for a generated function calls it, in case init uses that function.
func StubStatics(number int, key string, job Job) ([]any, bool) {
	statics, ok := manifest.Statics[number][key]
	if !ok {
		return nil, false
	}
	if made, ok := stubStatics.Load(stubKey{number, key}); ok {
		return made.([]any), true
	}
	var pointers []any
	for _, static := range statics {
		pointer, err := static.make(job)
		if err != nil {
			panic(err)
		}
		pointers = append(pointers, pointer.Interface())
	}
	stubStatics.Store(stubKey{number, key}, pointers)
	return pointers, true
}
