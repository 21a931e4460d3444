package process

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"

	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/wire"
)

// connect reads the handshake and dials. It does both itself because go-plugin would
// dial any address announced, and then has go-plugin attach to the result.
func (p *Process) connect(dir string) (*plugin.Client, error) {
	var line string
	select {
	case line = <-p.output.handshake:
	case <-p.life.Done():
		return nil, context.Cause(p.life)
	}
	conn, err := dial(line, dir)
	if err != nil {
		p.end(err)
		return nil, err
	}
	context.AfterFunc(p.life, func() { _ = conn.Close() })
	client := plugin.NewClient(&plugin.ClientConfig{
		Plugins: plugin.PluginSet{wire.PluginName: &wire.Plugin{}},
		Reattach: &plugin.ReattachConfig{
			Protocol: plugin.ProtocolGRPC, Addr: conn.RemoteAddr(),
			ReattachFunc: func() (runner.AttachedRunner, error) { return attached{p}, nil },
		},
		Logger: hclog.NewNullLogger(), SyncStdout: p.output.stdout(), SyncStderr: p.output.stderr(),
		GRPCDialOptions: dialOptions(conn),
	})
	protocol, err := client.Client()
	if err != nil {
		return client, fault("does not speak gRPC: %v", err)
	}
	stage, err := protocol.Dispense(wire.PluginName)
	p.stage, _ = stage.(wire.StageClient)
	return client, err
}

// dialOptions has gRPC use one connection, which is already made, and never another.
func dialOptions(conn net.Conn) []grpc.DialOption {
	// gRPC's own timers go by the clock, so they are turned off. The watcher has the limits.
	const never = 100 * 365 * 24 * time.Hour
	var used atomic.Bool
	return []grpc.DialOption{
		grpc.WithContextDialer(func(context.Context, string) (net.Conn, error) {
			if used.Swap(true) {
				return nil, net.ErrClosed
			}
			return conn, nil
		}),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: backoff.DefaultConfig, MinConnectTimeout: never}),
		grpc.WithIdleTimeout(0),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(2 * wire.ChunkSize)), grpc.WithMaxHeaderListSize(64 << 10),
		grpc.WithStaticStreamWindowSize(wire.Window), grpc.WithStaticConnWindowSize(wire.Window),
		grpc.WithReadBufferSize(128 << 10), grpc.WithWriteBufferSize(128 << 10),
		grpc.WithStreamInterceptor(withoutBroker), grpc.WithDisableServiceConfig(), grpc.WithNoProxy(),
	}
}

// withoutBroker keeps shut the channel on which a plugin could name more addresses.
func withoutBroker(
	ctx context.Context, desc *grpc.StreamDesc, conn *grpc.ClientConn, method string,
	open grpc.Streamer, options ...grpc.CallOption,
) (grpc.ClientStream, error) {
	if strings.HasPrefix(method, "/plugin.GRPCBroker/") {
		return nil, errors.ErrUnsupported
	}
	return open(ctx, desc, conn, method, options...)
}

// dial checks a handshake, CORE|VERSION|NETWORK|ADDRESS|grpc, and connects.
func dial(handshake, dir string) (net.Conn, error) {
	version := strconv.Itoa(wire.ProtocolVersion)
	parts := strings.Split(strings.TrimRight(handshake, "|"), "|")
	core := strconv.Itoa(plugin.CoreProtocolVersion)
	if len(parts) != 5 || parts[0] != core || parts[4] != string(plugin.ProtocolGRPC) {
		return nil, fault("broke the handshake: its first line is %.200q", handshake).
			Try("a plugin's first line on stdout must be 1|%s|unix|SOCKET|grpc; "+
				"a Go plugin gets that from sdk.Serve", version)
	}
	if parts[1] != version {
		return nil, fault("speaks version %.20q of the stage protocol in its handshake, not %s", parts[1], version).
			Try("use a plugin made for this nauxflow")
	}
	network, address := parts[2], parts[3]
	conn, err := dialAddress(network, address, dir)
	if text.OutOfDescriptors(err) {
		return nil, text.TooManyOpenFiles("could not be connected to")
	}
	if err != nil {
		return nil, fault("announced the address %.20q %.200q, which the host refuses: %v", network, address, err).
			Try("listen on a Unix socket in the working folder, and announce its name")
	}
	return conn, nil
}

// dialAddress connects only to a socket in the stage's own folder.
func dialAddress(network, address, dir string) (net.Conn, error) {
	if runtime.GOOS == "windows" && network == "tcp" { // go-plugin offers nothing else there
		if tcp, _ := netip.ParseAddrPort(address); tcp.Addr().IsLoopback() {
			return net.Dial(network, address)
		}
	}
	name := strings.TrimPrefix(filepath.Clean(address), dir+string(filepath.Separator))
	if network != "unix" || name != filepath.Base(name) || !filepath.IsLocal(name) {
		return nil, errors.New("it is not a Unix socket in the stage's own folder")
	}
	return dialSocket(filepath.Join(dir, name))
}

// attached is a process as go-plugin sees it.
type attached struct{ *Process }

func (a attached) ID() string { return a.plugin.Name }

func (a attached) Wait(context.Context) error {
	<-a.dead
	return nil
}

func (a attached) Kill(context.Context) error {
	a.Close()
	return nil
}

func (attached) PluginToHost(string, string) (string, string, error) {
	return "", "", errors.ErrUnsupported
}

func (attached) HostToPlugin(string, string) (string, string, error) {
	return "", "", errors.ErrUnsupported
}
