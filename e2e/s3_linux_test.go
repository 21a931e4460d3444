package e2e

import (
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// A mockAWS stands in, on loopback, for S3 and for every service that AWS's SDK may ask for a key. It is also the
// proxy, so a request for any other host ends here too, and fails the test.
type mockAWS struct {
	*project
	url string
	// s3 answers requests for objects. By default the bucket is empty, and forgets what it is given.
	s3 http.HandlerFunc

	mutex sync.Mutex
	// signatures has the Authorization of each request to S3, and others the path of every other request.
	signatures, others []string
}

var relayFolder = func() func(testing.TB) string {
	var once sync.Once
	var folder string
	return func(t testing.TB) string {
		once.Do(func() { folder = filepath.Dir(testenv.Build(t, "./cmd/nauxflow-fleet")) })
		return folder
	}
}()

func newMockAWS(t *testing.T) *mockAWS {
	testenv.SkipIfShort(t)
	t.Parallel()
	m := &mockAWS{project: newProject(t), s3: emptyBucket}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	m.through = []string{"env", "PATH=" + relayFolder(t) + ":/usr/bin:/bin", "HOME=" + m.dir,
		"AWS_EC2_METADATA_SERVICE_ENDPOINT=" + m.url, "HTTP_PROXY=" + m.url, "HTTPS_PROXY=" + m.url}
	// When it fetches a key, the SDK does not heed AWS_ENDPOINT_URL, so each service needs its own setting.
	for _, service := range []string{"S3", "STS", "SSO", "SSO_OIDC", "SIGNIN"} {
		m.set("AWS_ENDPOINT_URL_" + service + "=" + m.url)
	}
	return m
}

func (m *mockAWS) set(settings ...string) { m.through = append(m.through, settings...) }

func (m *mockAWS) setKey() { m.set("AWS_ACCESS_KEY_ID=plain", "AWS_SECRET_ACCESS_KEY=secret") }

// useStore runs a pipeline, which must succeed whatever the store does.
func (m *mockAWS) useStore() result {
	m.Helper()
	return m.run(0, "run", "p.hcl", "--store", "s3://bucket/prefix")
}

func (m *mockAWS) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	isS3 := strings.HasPrefix(r.URL.Path, "/bucket/")
	m.mutex.Lock()
	if isS3 {
		m.signatures = append(m.signatures, r.Header.Get("Authorization"))
	} else {
		m.others = append(m.others, r.URL.Path)
	}
	m.mutex.Unlock()
	switch {
	case r.URL.Host != "":
		m.Errorf("a request was meant for %s", r.URL.Host)
		w.WriteHeader(http.StatusForbidden)
	case isS3:
		m.s3(w, r)
	case strings.HasSuffix(r.FormValue("RoleArn"), "/expired"):
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprint(w, "<ErrorResponse><Error><Code>ExpiredToken</Code></Error></ErrorResponse>")
	case r.FormValue("Action") == "AssumeRole":
		fmt.Fprint(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>role</AccessKeyId>
			<SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>
			<Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`)
	case r.URL.Path == "/container" || strings.HasSuffix(r.URL.Path, "/security-credentials/name"):
		fmt.Fprint(w, `{"Code": "Success", "AccessKeyId": "machine", "SecretAccessKey": "s", "Token": "t",
			"Expiration": "2999-01-01T00:00:00Z"}`)
	default: // an instance's token, or the name of its role
		w.Header().Set("X-Aws-Ec2-Metadata-Token-Ttl-Seconds", "300")
		fmt.Fprint(w, "name")
	}
}

func emptyBucket(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	if r.Method != http.MethodPut {
		s3Error(w, http.StatusNotFound, "NoSuchKey", "")
	}
}

func s3Error(w http.ResponseWriter, status int, code, more string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code><Message>no</Message>%s</Error>", code, more)
}

// afterProbe has the store answer the request that opens it, and then behave in another way.
func (m *mockAWS) afterProbe(then http.HandlerFunc) {
	m.s3 = func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/probe") {
			emptyBucket(w, r)
			return
		}
		then(w, r)
	}
}

func (m *mockAWS) requests() (signatures, others []string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Clone(m.signatures), slices.Clone(m.others)
}

// wasUsedWith checks that the store served a whole run, each request being signed by a key for a region.
func (m *mockAWS) wasUsedWith(r result, key, region string) {
	m.Helper()
	signatures, _ := m.requests()
	isWrong := func(s string) bool {
		return !strings.Contains(s, "Credential="+key+"/") || !strings.Contains(s, "/"+region+"/s3/")
	}
	if len(signatures) < 2 || slices.ContainsFunc(signatures, isWrong) || strings.Contains(r.stderr, "going on") {
		m.Errorf("want %s in %s, got %q\n%s", key, region, signatures, r.stderr)
	}
}

const awsProfiles = `
[profile plain]
aws_access_key_id = plain
aws_secret_access_key = secret
region = eu-north-1
[profile role]
role_arn = arn:aws:iam::123456789012:role/builder
source_profile = plain
region = eu-west-3
[profile expired-role]
role_arn = arn:aws:iam::123456789012:role/expired
source_profile = plain
[profile process]
credential_process = ./print-key
[profile garbled]
credential_process = echo SecretAccessKey: hunter2
[profile failing]
credential_process = false
[profile logged-out]
sso_session = work
sso_account_id = 123456789012
sso_role_name = builder
[sso-session work]
sso_region = eu-west-1
sso_start_url = http://127.0.0.1/start
`

func (m *mockAWS) setProfile(name string) {
	m.write(".aws/config", awsProfiles)
	// It reads all its input, which must not be the relay's.
	script := m.write("print-key", `#!/bin/sh
		cat
		echo '{"Version": 1, "AccessKeyId": "process", "SecretAccessKey": "secret"}'`)
	if err := os.Chmod(script, 0o755); err != nil {
		m.Fatal(err)
	}
	m.set("AWS_PROFILE=" + name)
}

func TestS3TakesTheKeyAndTheRegionOfAProfile(t *testing.T) {
	t.Parallel()
	for profile, region := range map[string]string{"plain": "eu-north-1", "role": "eu-west-3", "process": "us-east-1"} {
		t.Run(profile, func(t *testing.T) {
			m := newMockAWS(t)
			m.setProfile(profile)
			m.wasUsedWith(m.useStore(), profile, region)
		})
	}
}

func TestS3IsNotAskedWithNoKey(t *testing.T) {
	t.Parallel()
	for profile, says := range map[string][]string{
		"":             {"no key is set", "AWS_EC2_METADATA_DISABLED=false"},
		"misspelt":     {"cannot read AWS's settings", "misspelt"},
		"garbled":      {"credential_process gave no key"},
		"failing":      {"credential_process gave no key"},
		"expired-role": {"a token has expired"},
		"logged-out":   {"SSO", "log in again"},
	} {
		t.Run(profile, func(t *testing.T) {
			m := newMockAWS(t)
			m.setProfile(profile)
			r := m.useStore()
			r.says(append(says, "going on without the store")...)
			if signatures, _ := m.requests(); signatures != nil || strings.Contains(r.stderr, "hunter2") {
				t.Errorf("it sent %q, and said:\n%s", signatures, r.stderr)
			}
		})
	}
}

func TestS3UsesTheMachinesRoleOnlyIfThatIsTurnedOn(t *testing.T) {
	t.Parallel()
	for _, machine := range []string{"instance", "container"} {
		t.Run(machine, func(t *testing.T) {
			m := newMockAWS(t)
			m.set("AWS_DEFAULTS_MODE=auto")
			if machine == "container" {
				m.set("AWS_CONTAINER_CREDENTIALS_FULL_URI=" + m.url + "/container")
			}
			m.useStore().says("no key is set")
			if signatures, others := m.requests(); signatures != nil || others != nil {
				t.Errorf("it sent %q and %q", signatures, others)
			}
			m.set("AWS_EC2_METADATA_DISABLED=false")
			m.wasUsedWith(m.useStore(), "machine", "us-east-1")
		})
	}
}

func TestS3TrustsTheAuthoritiesThatAWSsSettingsName(t *testing.T) {
	m := newMockAWS(t)
	server := httptest.NewTLSServer(m)
	t.Cleanup(server.Close)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	m.setKey()
	m.set("AWS_ENDPOINT_URL_S3="+server.URL, "AWS_CA_BUNDLE="+m.write("ca.pem", string(authority)))
	m.wasUsedWith(m.useStore(), "plain", "us-east-1")
}

func TestS3sRefusalsNameTheirCause(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		status           int
		code, more, says string
	}{
		{http.StatusBadRequest, "ExpiredToken", "", "token has expired"},
		{http.StatusForbidden, "RequestTimeTooSkewed", "", "this machine's clock"},
		{http.StatusBadRequest, "AuthorizationHeaderMalformed", "<Region>sa-east-1</Region>", "region sa-east-1"},
	} {
		t.Run(c.code, func(t *testing.T) {
			m := newMockAWS(t)
			m.setKey()
			m.s3 = func(w http.ResponseWriter, _ *http.Request) { s3Error(w, c.status, c.code, c.more) }
			m.useStore().says("going on without the store", c.says)
		})
	}
}

// With a full cache, the first request after the probe is a HEAD, whose answer has no body.
func TestS3SaysThatATokenHasExpiredDuringARun(t *testing.T) {
	m := newMockAWS(t)
	m.setKey()
	m.run(0, "run", "p.hcl")
	m.s3 = func(w http.ResponseWriter, r *http.Request) {
		if signatures, _ := m.requests(); len(signatures) == 1 {
			emptyBucket(w, r)
			return
		}
		s3Error(w, http.StatusBadRequest, "ExpiredToken", "")
	}
	m.useStore().says("going on without the store", "token has expired")
}

// The store never answers, so a run that waited for it would be killed, and fail.
func TestS3ThatStallsIsGivenUp(t *testing.T) {
	t.Parallel()
	stall := func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		says    string
	}{
		"after its headers": {func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Last-Modified", "Mon, 02 Jan 2006 15:04:05 GMT")
			w.Header().Set("Content-Length", "100")
			_ = http.NewResponseController(w).Flush()
			stall(w, r)
		}, "going on without the store"},
		"on writes": {func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPut {
				stall(w, r)
			}
			emptyBucket(w, r)
		}, "going on without writing to the store"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMockAWS(t)
			m.setKey()
			m.afterProbe(c.handler)
			m.useStore().says(c.says, "it has stalled", "admitted")
		})
	}
}
