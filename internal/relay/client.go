package relay

import (
	"context"
	"errors"
	"io"
	"net/rpc"
	"os/exec"
	"time"

	"github.com/nauxflow/nauxflow/diag"
)

// closeTime is how long a relay has to end by itself. An interrupted nauxflow lasts one second.
const closeTime = 700 * time.Millisecond

// A Client is a running relay. Its methods may be called at the same time.
type Client struct {
	process *exec.Cmd
	rpc     *rpc.Client
}

// Start runs the relay at path, which writes its log to stderr. The client must be closed.
func Start(path string, stderr io.Writer) (*Client, error) {
	process := exec.Command(path, Argument)
	process.Stderr = stderr
	process.WaitDelay = 100 * time.Millisecond // a credential_process may outlive it, and hold stderr open
	requests, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, stopped(err)
	}
	connection := struct {
		io.Reader
		io.WriteCloser
	}{replies, requests}
	return &Client{process: process, rpc: rpc.NewClient(connection)}, nil
}

// Close ends the relay. A run that it has submitted goes on.
func (c *Client) Close() {
	_ = c.rpc.Close() // it fails only if the relay has ended already
	kill := time.AfterFunc(closeTime, func() { _ = c.process.Process.Kill() })
	defer kill.Stop()
	_ = c.process.Wait() // every call has had its own error
}

// call waits for a reply until ctx ends. The relay is not told of that.
func call[Request, Reply any](ctx context.Context, c *Client, method string, request Request) (Reply, error) {
	var reply, none Reply
	pending := c.rpc.Go("Relay."+method, request, &reply, make(chan *rpc.Call, 1))
	select {
	case <-ctx.Done():
		return none, context.Cause(ctx)
	case <-pending.Done:
	}
	if text, ok := errors.AsType[rpc.ServerError](pending.Error); ok {
		return none, decodeError(string(text))
	}
	if pending.Error != nil {
		return none, stopped(pending.Error)
	}
	return reply, nil
}

// send is [call] for a method that has no reply.
func send[Request any](ctx context.Context, c *Client, method string, request Request) error {
	_, err := call[Request, Nothing](ctx, c, method, request)
	return err
}

func stopped(cause error) error {
	return diag.New("RelayStopped", "nauxflow-fleet is not running: %v", cause).
		Try("check that it is from the same release as nauxflow")
}

// OpenBucket checks that a bucket answers, and makes it the one that Get, Size and Put use.
func (c *Client) OpenBucket(ctx context.Context, bucket Bucket) error {
	return send(ctx, c, "OpenBucket", bucket)
}

// Get reads an object.
func (c *Client) Get(ctx context.Context, read Read) (Object, error) {
	return call[Read, Object](ctx, c, "Get", read)
}

// Size returns the size of an object, which is zero if there is none.
func (c *Client) Size(ctx context.Context, name string) (int64, error) {
	return call[string, int64](ctx, c, "Size", name)
}

// Put writes an object, over any that has its name.
func (c *Client) Put(ctx context.Context, object Object) error {
	return send(ctx, c, "Put", object)
}

// Connect dials the Temporal server that the environment names. The calls below need it.
func (c *Client) Connect(ctx context.Context) error {
	return send(ctx, c, "Connect", Nothing{})
}

// FindWorker returns an error if no worker has asked a queue for work lately.
func (c *Client) FindWorker(ctx context.Context, queue string) error {
	return send(ctx, c, "FindWorker", queue)
}

// Submit starts a run, or joins one that has its ID.
func (c *Client) Submit(ctx context.Context, run Run) (joined bool, err error) {
	return call[Run, bool](ctx, c, "Submit", run)
}

// NextEvent waits for news of the submitted run. A run that was joined tells all its news again.
func (c *Client) NextEvent(ctx context.Context) (Event, error) {
	return call[Nothing, Event](ctx, c, "NextEvent", Nothing{})
}

// StopRun ends the run that has an ID, and with it the workers' work.
func (c *Client) StopRun(ctx context.Context, id string) error {
	return send(ctx, c, "StopRun", id)
}

// Serve starts to ask a queue for work.
func (c *Client) Serve(ctx context.Context, worker Worker) error {
	return send(ctx, c, "Serve", worker)
}

// NextAssignment waits for a batch to run.
func (c *Client) NextAssignment(ctx context.Context) (Assignment, error) {
	return call[Nothing, Assignment](ctx, c, "NextAssignment", Nothing{})
}

// Heartbeat says that an assignment is still being worked on, and asks whether it is still wanted.
func (c *Client) Heartbeat(ctx context.Context, ticket int) (wanted bool, err error) {
	return call[int, bool](ctx, c, "Heartbeat", ticket)
}

// Complete ends an assignment.
func (c *Client) Complete(ctx context.Context, completion Completion) error {
	return send(ctx, c, "Complete", completion)
}
