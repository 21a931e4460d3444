// Package server is the relay's end of package relay. It passes each call to S3 or to Temporal.
package server

import (
	"context"
	"io"
	"net/rpc"

	"github.com/nauxflow/nauxflow/internal/relay"
	"github.com/nauxflow/nauxflow/internal/relay/bucket"
	"github.com/nauxflow/nauxflow/internal/relay/temporal"
)

// Serve answers requests until there are no more, which is when nauxflow has ended or was killed.
func Serve(requests io.Reader, replies io.WriteCloser) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	state := &service{ctx: ctx}
	server := rpc.NewServer()
	if err := server.RegisterName("Relay", state); err != nil {
		return err
	}
	server.ServeConn(connection{requests: requests, WriteCloser: replies, ended: cancel})
	if state.worker != nil {
		state.worker.Stop()
	}
	return nil
}

// A connection reports the end of its requests, since net/rpc waits for the calls that are under way.
type connection struct {
	io.WriteCloser
	requests io.Reader
	ended    func()
}

func (c connection) Read(buffer []byte) (int, error) {
	count, err := c.requests.Read(buffer)
	if err != nil {
		c.ended()
	}
	return count, err
}

// A service has a method for each one of [relay.Client], which says what it does. The client makes the
// call that sets a field before any call that uses it.
type service struct {
	ctx        context.Context
	bucket     *bucket.Bucket
	temporal   *temporal.Connection
	submission *temporal.Submission
	worker     *temporal.Worker
}

func (s *service) OpenBucket(place relay.Bucket, _ *relay.Nothing) (err error) {
	s.bucket, err = bucket.Open(s.ctx, place)
	return relay.EncodeError(err)
}

func (s *service) Get(read relay.Read, object *relay.Object) (err error) {
	*object, err = s.bucket.Get(s.ctx, read)
	return relay.EncodeError(err)
}

func (s *service) Size(name string, size *int64) (err error) {
	*size, err = s.bucket.Size(s.ctx, name)
	return relay.EncodeError(err)
}

func (s *service) Put(object relay.Object, _ *relay.Nothing) error {
	return relay.EncodeError(s.bucket.Put(s.ctx, object))
}

func (s *service) Connect(relay.Nothing, *relay.Nothing) (err error) {
	s.temporal, err = temporal.Connect(s.ctx)
	return relay.EncodeError(err)
}

func (s *service) FindWorker(queue string, _ *relay.Nothing) error {
	return relay.EncodeError(s.temporal.FindWorker(s.ctx, queue))
}

func (s *service) Submit(run relay.Run, joined *bool) (err error) {
	s.submission, err = s.temporal.Submit(s.ctx, run)
	*joined = err == nil && s.submission.Joined
	return relay.EncodeError(err)
}

func (s *service) NextEvent(_ relay.Nothing, event *relay.Event) (err error) {
	*event, err = s.submission.NextEvent()
	return relay.EncodeError(err)
}

// StopRun outlives the requests: an interrupted nauxflow may not wait for the reply.
func (s *service) StopRun(id string, _ *relay.Nothing) error {
	return relay.EncodeError(s.temporal.StopRun(context.WithoutCancel(s.ctx), id))
}

func (s *service) Serve(worker relay.Worker, _ *relay.Nothing) (err error) {
	s.worker, err = s.temporal.Serve(s.ctx, worker)
	return relay.EncodeError(err)
}

func (s *service) NextAssignment(_ relay.Nothing, assignment *relay.Assignment) (err error) {
	*assignment, err = s.worker.NextAssignment()
	return relay.EncodeError(err)
}

func (s *service) Heartbeat(ticket int, wanted *bool) error {
	*wanted = s.worker.Heartbeat(ticket)
	return nil
}

func (s *service) Complete(completion relay.Completion, _ *relay.Nothing) error {
	s.worker.Complete(completion)
	return nil
}
