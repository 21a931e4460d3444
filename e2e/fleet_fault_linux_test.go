package e2e

import (
	"crypto/tls"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"slices"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/nauxflow/nauxflow/internal/test/servers"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// Each of this many tenants is a batch of its own, and together they last long enough to be cut short.
const tenantsToCutShort = 16

func (r *rig) published() int { return len(testenv.Glob(r, r.path("out/s/*"))) }

func (r *rig) testKilledWorker() {
	r.declareTenants(tenantsToCutShort, "r0", false)
	doomed := r.startWorker()
	submitter := r.background(r.command(r.onFleet("fleet.hcl", "--trust-fleet")...))
	r.await("it is in its third batch", func() bool { return doomed.batches() >= 2 && doomed.stages() != nil })
	doomed.kill()
	doomed.leftNoProcess()
	heir := r.startWorker()
	submitter.endsWith(0)
	// The batch that it had just logged may not have reached Temporal.
	repeated := doomed.batches() + heir.batches() - tenantsToCutShort
	if r.published() != tenantsToCutShort || heir.batches() == 0 || repeated > 1 {
		r.Errorf("the workers ran %d and %d batches, for %d tenants", doomed.batches(), heir.batches(), r.published())
	}
}

func (r *rig) testKilledSubmitter() {
	r.declareTenants(tenantsToCutShort, "r0", false)
	worker := r.startWorker()
	arguments := r.onFleet("fleet.hcl", "--trust-fleet")
	for _, says := range []string{"started a run", "joined a run"} {
		submitter := r.background(r.command(arguments...))
		submitter.awaitLog(says)
		submitter.kill()
	}
	// The run finishes with nobody there to collect it.
	r.await("every batch ran", func() bool { return worker.batches() >= tenantsToCutShort })
	r.await("the run is complete", func() bool { return len(r.openRuns()) == 0 })
	r.run(0, arguments...).says("joined a run", fmt.Sprint(tenantsToCutShort, " admitted"))
	if worker.batches() != tenantsToCutShort || r.published() != tenantsToCutShort {
		r.Errorf("%d batches ran, for %d tenants", worker.batches(), r.published())
	}
	// Now it has been collected, and is not given out again.
	r.run(0, arguments...).says("started a run")
}

// openRuns asks Temporal which of the queue's workflows are running.
func (r *rig) openRuns() []string {
	query := fmt.Sprintf("TaskQueue = %q AND ExecutionStatus = 'Running'", r.queue)
	listed := testenv.Must(r.servers.CLI("workflow", "list", "--query", query, "--output", "jsonl").Output())(r)
	return slices.Collect(strings.Lines(string(listed)))
}

func (r *rig) testInterrupt() {
	r.needConfinement()
	r.write("hangs.hcl", fmt.Sprintf(scaleSpec, 3)+r.swap("r0b", "hang"))
	worker := r.startWorker("--plugin", "r0b="+rogue(r))
	submitter := r.background(r.command(r.onFleet("hangs.hcl", "--max-idle", "5m")...))
	r.await("the stage hangs", func() bool { return strings.Contains(strings.Join(worker.stages(), " "), "hang") })
	submitter.interrupt()
	submitter.endsWith(3)
	worker.leftNoProcess()
	worker.awaitLog("its run was stopped")
	r.await("the run is closed", func() bool { return len(r.openRuns()) == 0 })
	r.publishedNothing()
	r.run(0, r.onFleet("p.hcl")...)
}

func (r *rig) testNoWorker() {
	r.run(3, r.onFleet("p.hcl")...).says("error[NoWorker]", r.queue, "nauxflow worker --fleet")
}

// Temporal goes on listing a worker that has died.
func (r *rig) testDeadWorker() {
	r.declareTenants(3, "r0", false)
	worker := r.startWorker()
	r.run(0, r.onFleet("p.hcl", "--out", "before")...)
	worker.kill()
	if printed := r.run(3, r.onFleet("fleet.hcl")...).stderr; strings.Count(printed, "error[NoWorker]") != 1 {
		r.Errorf("it should say once that there is no worker:\n%s", printed)
	}
	r.await("the run is closed", func() bool { return len(r.openRuns()) == 0 })
}

func (r *rig) testWorkerWithOtherStore() {
	worker := r.startWorker()
	r.store = r.TempDir()
	r.run(3, r.onFleet("p.hcl")...).says("error[BatchFailed]", worker.name(), "the same --store")
}

// listenOnLoopback returns a listener that lasts as long as the test.
func (r *rig) listenOnLoopback() net.Listener {
	listener := testenv.Must(net.Listen("tcp", "127.0.0.1:0"))(r)
	r.Cleanup(func() { _ = listener.Close() })
	return listener
}

// hangsUp returns the address of a server that closes every connection.
func (r *rig) hangsUp() string {
	listener := r.listenOnLoopback()
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			_ = connection.Close()
		}
	}()
	return listener.Addr().String()
}

// refusesKeys stands in for a Temporal server that checks keys, which the one for development does not.
func (r *rig) refusesKeys() string {
	refuse := func(any, grpc.ServerStream) error { return status.Error(codes.Unauthenticated, "unknown key") }
	server, listener := grpc.NewServer(grpc.UnknownServiceHandler(refuse)), r.listenOnLoopback()
	go func() { _ = server.Serve(listener) }()
	r.Cleanup(server.Stop)
	return listener.Addr().String()
}

func (r *rig) testWrongSettings() {
	worker := []string{"worker", "--fleet", r.queue, "--store", r.store}
	strict := "TEMPORAL_ADDRESS=" + r.refusesKeys()
	for _, c := range []struct {
		settings []string
		says     string
	}{
		{[]string{"AWS_SECRET_ACCESS_KEY=wrong"}, "refused the key"},
		{[]string{"AWS_ACCESS_KEY_ID=wrong"}, "refused the key"},
		{[]string{"AWS_ACCESS_KEY_ID="}, "no key is set"},
		{[]string{"AWS_ENDPOINT_URL_S3=http://" + r.hangsUp()}, "cannot use the store"},
		{[]string{"AWS_ENDPOINT_URL_S3=" + r.servers.S3}, "the S3 endpoint is not http://HOST"},
		{[]string{"TEMPORAL_ADDRESS=" + r.hangsUp()}, "cannot use the Temporal server"},
		{[]string{"TEMPORAL_NAMESPACE=absent"}, `has no namespace "absent"`},
		{[]string{strict, "TEMPORAL_API_KEY=k", "TEMPORAL_TLS=false"}, "refused the key"},
	} {
		machine := r.machine(r.T, c.settings...)
		machine.run(3, r.onFleet("p.hcl")...).says(c.says)
		machine.run(3, worker...).says(c.says)
		if strings.HasPrefix(c.settings[0], "AWS") {
			machine.run(0, "run", "p.hcl", "--store", r.store).says("going on without the store", c.says)
		}
	}
	r.store = "s3://absent/prefix"
	r.run(3, r.onFleet("p.hcl")...).says("has no such bucket")
}

func (r *rig) testCredentialsFileAndTLS() {
	keys := fmt.Sprintf("[ci]\r\naws_access_key_id = %s\r\naws_secret_access_key = %s\r\n",
		servers.AccessKey, servers.SecretKey)
	temporal, s3, authority := r.behindTLS()
	machine := r.machine(r.T,
		"AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY=", "AWS_SHARED_CREDENTIALS_FILE="+r.write("keys", keys),
		"AWS_PROFILE=ci", "AWS_ENDPOINT_URL_S3=", "AWS_ENDPOINT_URL=https://"+s3, "SSL_CERT_FILE="+authority,
		"TEMPORAL_ADDRESS="+temporal, "TEMPORAL_TLS_SERVER_CA_CERT_PATH="+authority, "TEMPORAL_API_KEY=key")
	r.startWorkerOn(machine)
	machine.run(0, r.onFleet("p.hcl")...).says("1 admitted")
	if _, err := os.Stat(r.storeFolder); err != nil {
		r.Error(err)
	}
}

// behindTLS returns addresses that lead to the two servers through TLS, and the file of their certificate.
func (r *rig) behindTLS() (temporal, s3, authority string) {
	certified := httptest.NewTLSServer(nil) // for its certificate, which names 127.0.0.1
	certified.Close()
	front := func(server, protocol string) string {
		config := &tls.Config{Certificates: certified.TLS.Certificates, NextProtos: []string{protocol}}
		listener := tls.NewListener(r.listenOnLoopback(), config)
		go func() {
			for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
				go forward(client, server)
			}
		}()
		return listener.Addr().String()
	}
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certified.Certificate().Raw})
	return front(r.servers.Temporal, "h2"), front(r.servers.S3, "http/1.1"), r.write("ca.pem", string(certificate))
}

func forward(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	go func() { _, _ = io.Copy(client, server) }()
	_, _ = io.Copy(server, client)
}
