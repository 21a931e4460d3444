// Package servers starts a real Temporal server and a real S3 server on loopback, for tests and the benchmark.
// It takes the programs from .tools/servers, where .ci/run installs them, or else from PATH.
package servers

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"time"
)

// The S3 server's one bucket, and its key.
const (
	Bucket    = "nauxflow"
	AccessKey = "test-key"
	SecretKey = "test-secret"
)

// startTime bounds the wait for a server, on a busy machine.
const startTime = 2 * time.Minute

// ErrMissing says that a server's program is not installed.
var ErrMissing = errors.New("temporal or rclone is not installed; .ci/run installs both")

// Servers are running, until they are stopped.
type Servers struct {
	// Temporal and S3 are addresses, as HOST:PORT.
	Temporal, S3 string
	// BucketFolder has the bucket's objects, as files.
	BucketFolder string

	dir, temporalProgram string
	processes            []*exec.Cmd
}

// Start starts both servers, with their files in dir, and waits until they answer.
func Start(dir string) (*Servers, error) {
	temporal, rclone := find("temporal"), find("rclone")
	if temporal == "" || rclone == "" {
		return nil, ErrMissing
	}
	s := &Servers{BucketFolder: filepath.Join(dir, "s3", Bucket), dir: dir, temporalProgram: temporal}
	if err := errors.Join(s.startS3(rclone), s.startTemporal()); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

func find(program string) string {
	_, self, _, _ := runtime.Caller(0)
	installed := filepath.Join(filepath.Dir(self), "..", "..", "..", ".tools", "servers", "bin", program)
	for _, candidate := range []string{installed, program} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	return ""
}

func (s *Servers) startS3(rclone string) error {
	port, err := freePort()
	if err = errors.Join(err, os.MkdirAll(s.BucketFolder, 0o755)); err != nil {
		return err
	}
	s.S3 = "127.0.0.1:" + port
	server := s.command(rclone, "serve", "s3", filepath.Dir(s.BucketFolder), "--addr", s.S3,
		"--auth-key", AccessKey+","+SecretKey, "--config", os.DevNull)
	return s.launch(server, func() error {
		connection, err := net.Dial("tcp", s.S3)
		if err != nil {
			return err
		}
		return connection.Close()
	})
}

func (s *Servers) startTemporal() error {
	port, err := freePort()
	if err != nil {
		return err
	}
	s.Temporal = "127.0.0.1:" + port
	server := s.CLI("server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port)
	return s.launch(server, func() error { return s.CLI("operator", "namespace", "describe", "-n", "default").Run() })
}

// launch starts a server, and waits until it passes a check.
func (s *Servers) launch(server *exec.Cmd, check func() error) error {
	endWithParent(server)
	if err := server.Start(); err != nil {
		return err
	}
	s.processes = append(s.processes, server)
	for began := time.Now(); ; time.Sleep(500 * time.Millisecond) {
		err := check()
		if err == nil {
			return nil
		}
		if time.Since(began) > startTime {
			return fmt.Errorf("%s does not answer: %w", server, err)
		}
	}
}

func freePort() (string, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return "", err
	}
	address, _ := listener.Addr().(*net.TCPAddr)
	return strconv.Itoa(address.Port), listener.Close()
}

// Environment returns the settings that lead to these servers, and to no others. It is meant to be a
// process's whole environment, so that none of the user's own keys, profiles or proxies apply.
func (s *Servers) Environment() []string {
	return []string{
		"HOME=" + s.dir,
		"TEMPORAL_ADDRESS=" + s.Temporal,
		"TEMPORAL_VERSION_CHECK_DISABLED=1",
		"AWS_ENDPOINT_URL_S3=http://" + s.S3,
		// If a test takes the key away, AWS's SDK still has only this server to ask for another.
		"AWS_ENDPOINT_URL_STS=http://" + s.S3,
		"AWS_EC2_METADATA_SERVICE_ENDPOINT=http://" + s.S3,
		"AWS_ACCESS_KEY_ID=" + AccessKey,
		"AWS_SECRET_ACCESS_KEY=" + SecretKey,
	}
}

// CLI returns a command of Temporal's own tool, aimed at the server.
func (s *Servers) CLI(arguments ...string) *exec.Cmd {
	return s.command(s.temporalProgram, arguments...)
}

func (s *Servers) command(program string, arguments ...string) *exec.Cmd {
	command := exec.Command(program, arguments...)
	command.Env = s.Environment()
	return command
}

// ProcessIDs returns those of the S3 server and the Temporal server.
func (s *Servers) ProcessIDs() (s3, temporal int) {
	return s.processes[0].Process.Pid, s.processes[1].Process.Pid
}

// Stop ends both servers.
func (s *Servers) Stop() {
	for _, server := range s.processes {
		_ = server.Process.Kill() // it may have ended by itself
		_ = server.Wait()         // it reports the kill
	}
}
