package temporal

import (
	"context"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/taskqueue/v1"
	"go.temporal.io/api/workflow/v1"
	service "go.temporal.io/api/workflowservice/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/relay"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// A mock is a server that differs from the one for development: in its version, in its clock, and in refusing
// the health check, as Temporal Cloud does for an API key. It lists one worker.
type mock struct {
	service.UnimplementedWorkflowServiceServer
	version         string
	lacksSystemInfo bool
	clockAhead      time.Duration
}

func (m *mock) GetSystemInfo(context.Context, *service.GetSystemInfoRequest) (*service.GetSystemInfoResponse, error) {
	if m.lacksSystemInfo {
		return nil, status.Error(codes.Unimplemented, "unknown method GetSystemInfo")
	}
	return &service.GetSystemInfoResponse{ServerVersion: m.version}, nil
}

func (m *mock) GetClusterInfo(
	context.Context, *service.GetClusterInfoRequest,
) (*service.GetClusterInfoResponse, error) {
	if !m.lacksSystemInfo {
		return nil, errUnauthorized
	}
	return &service.GetClusterInfoResponse{ServerVersion: m.version}, nil
}

func (m *mock) DescribeTaskQueue(
	context.Context, *service.DescribeTaskQueueRequest,
) (*service.DescribeTaskQueueResponse, error) {
	worker := &taskqueue.PollerInfo{LastAccessTime: timestamppb.New(time.Now().Add(m.clockAhead))}
	return &service.DescribeTaskQueueResponse{Pollers: []*taskqueue.PollerInfo{worker}}, nil
}

// DescribeWorkflowExecution answers as servers did before 1.25.
func (*mock) DescribeWorkflowExecution(
	context.Context, *service.DescribeWorkflowExecutionRequest,
) (*service.DescribeWorkflowExecutionResponse, error) {
	info := &workflow.WorkflowExecutionInfo{Status: enums.WORKFLOW_EXECUTION_STATUS_RUNNING}
	return &service.DescribeWorkflowExecutionResponse{WorkflowExecutionInfo: info}, nil
}

var errUnauthorized = status.Error(codes.PermissionDenied, "Request unauthorized.")

// serve starts the mock on loopback, and leaves only the settings that lead to it.
func (m *mock) serve(t *testing.T) *grpc.Server {
	server := grpc.NewServer(grpc.UnknownServiceHandler(func(any, grpc.ServerStream) error { return errUnauthorized }))
	service.RegisterWorkflowServiceServer(server, m)
	listener := testenv.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "TEMPORAL_") {
			t.Setenv(name, "") // which restores it afterwards
			_ = os.Unsetenv(name)
		}
	}
	t.Setenv("TEMPORAL_CONFIG_FILE", testenv.Write(t, t.TempDir(), "temporal.toml", ""))
	t.Setenv("TEMPORAL_ADDRESS", listener.Addr().String())
	return server
}

func wantFault(t *testing.T, err error, code diag.Code, text string) {
	t.Helper()
	if faults := diag.From(err); len(faults) != 1 || faults[0].Code != code || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %s with %q", err, code, text)
	}
}

func TestAnOldServerIsRefusedByName(t *testing.T) {
	for _, old := range []*mock{{version: "1.24.3"}, {version: "1.9.2", lacksSystemInfo: true}} {
		old.serve(t)
		_, err := Connect(t.Context())
		wantFault(t, err, "TemporalTooOld", "version "+old.version+", and nauxflow needs 1.25")
	}
	for _, version := range []string{"1.25.0", "1.25.0-116.0", "1.100.1", ""} {
		(&mock{version: version}).serve(t)
		if _, err := Connect(t.Context()); err != nil {
			t.Errorf("%q: %v", version, err)
		}
	}
}

func TestAnOldServerThatGivesNoVersionIsRefusedOnJoining(t *testing.T) {
	new(mock).serve(t)
	_, err := testenv.Must(Connect(t.Context()))(t).Submit(t.Context(), relay.Run{ID: "run", Queue: "queue"})
	wantFault(t, err, "TemporalTooOld", "needs 1.25")
}

func TestAWorkerIsFoundWhateverTheServersClockSays(t *testing.T) {
	for _, ahead := range []time.Duration{-time.Hour, time.Hour} {
		(&mock{clockAhead: ahead}).serve(t)
		if err := testenv.Must(Connect(t.Context()))(t).FindWorker(t.Context(), "queue"); err != nil {
			t.Errorf("%v: %v", ahead, err)
		}
	}
}

func TestSilenceIsBlamedOnTheWorkersUnlessTheServerHasGone(t *testing.T) {
	server := new(mock).serve(t)
	connection := testenv.Must(Connect(t.Context()))(t)
	s := &Submission{Connection: connection, run: relay.Run{Queue: "queue"}, ctx: t.Context()}
	wantFault(t, s.giveUp(true), "NoWorker", `"queue"`)
	server.Stop()
	wantFault(t, s.giveUp(true), "TemporalUnavailable", "cannot use")
}
