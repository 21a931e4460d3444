// Package relay is how nauxflow reaches S3 and Temporal without linking their libraries.
//
// nauxflow starts itself again for every stage, so each library that it links is paid for at every
// stage. The libraries live in nauxflow-fleet instead, the relay. A command that needs them starts one
// relay, and calls it with net/rpc over its standard input and output. The relay ends when its input
// does. It carries bytes and digests, and understands neither.
//
// This package has the messages and the client. Package server is the other end.
package relay

import (
	"encoding/json"
	"errors"

	"github.com/nauxflow/nauxflow/diag"
)

// Argument is the relay's one argument. It changes whenever the messages do.
const Argument = "relay-v1"

// Nothing is the request or reply of a call that has none.
type Nothing struct{}

// A Bucket is the place of a store at the S3 endpoint that the environment names.
type Bucket struct {
	Name, Prefix string
}

// A Read asks for an object of at most Limit bytes.
type Read struct {
	Name  string
	Limit int64
}

// An Object is a name in the store, and what is under it.
type Object struct {
	Name    string
	Content []byte
	// Missing is set in a reply if there is no such object, or it is over the limit.
	Missing bool
}

// A Run is some batches for the workers of a queue.
type Run struct {
	// ID is the same for the same work, so that a second submitter joins the first one's run.
	ID    string
	Queue string
	// Manifest is the digest of the object that lists the batches.
	Manifest string
	Batches  int
	// Uncollected says that the last run with this ID lost its submitter. It is then joined even if it
	// has finished.
	Uncollected bool
}

// An Event is news of a run: one batch has ended, or the whole run has.
type Event struct {
	RunEnded bool
	Batch    int
	// Result is the digest of the batch's results. If it is empty, Failure says why.
	Result  string
	Failure diag.Diagnostic
}

// A Worker describes this machine to Temporal.
type Worker struct {
	Queue, Name string
	// Slots is how many batches it takes at once.
	Slots int
}

// An Assignment is a batch that this worker is to run.
type Assignment struct {
	// Ticket names the assignment in later calls.
	Ticket   int
	Manifest string
	Batch    int
}

// A Completion ends an assignment.
type Completion struct {
	Ticket int
	// Result is the digest of the batch's results. If it is empty, Failure says why, and Temporal
	// offers the batch again.
	Result  string
	Failure string
}

// EncodeError puts a diagnostic in the text of an error, which is all of it that net/rpc carries.
func EncodeError(err error) error {
	list := diag.From(err)
	if list == nil {
		return err
	}
	encoded, _ := json.Marshal(list) // strings and numbers always encode
	return errors.New(string(encoded))
}

// decodeError is the reverse of [EncodeError].
func decodeError(text string) error {
	var list diag.List
	if json.Unmarshal([]byte(text), &list) != nil || len(list) == 0 {
		return errors.New(text)
	}
	return list
}
