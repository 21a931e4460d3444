package servemux

import (
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"workloads/internal/harness"
)

func request(r *rand.Rand) *http.Request {
	id := strconv.Itoa(r.IntN(1e6))
	method, target := "GET", harness.Text(r,
		"/healthz", "/users", "/users/"+id, "/users/"+id, "/users/"+id+"/orders", "/orders/"+id, "/static/css/"+harness.Word(r)+".css")
	switch n := r.IntN(100); {
	case n < 4:
		method, target = harness.Pick(r, "GET", "GET", "POST", "PUT"), harness.Text(r, "/"+harness.Word(r), "/favicon.ico", "/users/", "/orders/"+id, "/static", "/")
	case n < 14:
		method, target = "POST", harness.Text(r, "/users")
	case n < 17:
		method, target = "DELETE", "/users/"+id
	}
	return &http.Request{
		Method: strings.Clone(method), URL: &url.URL{Path: target}, Host: harness.Text(r, "shop.example", "shop.example", "shop.example:8080"),
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
	}
}

// An answer is what was routed to. The mux makes a new handler for each
// redirect or refusal, so those are compared by what they write.
type answer struct {
	pattern    string
	registered http.HandlerFunc
	status     int
	header     http.Header
	body       string
}

func served(route func(*http.Request) (http.Handler, string)) func(*http.Request) answer {
	return func(req *http.Request) answer {
		handler, pattern := route(req)
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, req)
		a := answer{pattern: pattern, status: w.Code, header: w.Header(), body: w.Body.String()}
		if pattern != "" {
			a.registered, _ = handler.(http.HandlerFunc)
		}
		return a
	}
}

func TestSame(t *testing.T) {
	harness.Same(t, 100, served(route), served(Route), func(r *rand.Rand) []any {
		req := request(r)
		switch u := req.URL; r.IntN(16) {
		case 0, 1, 2:
			u.Path = harness.Garble(r, u.Path)
		case 3:
			u.Path, u.RawQuery = harness.Pick(r, u.Path+"/", u.Path+"/..", "/."+u.Path, "/"+u.Path, "/static", ""), harness.Pick(r, "", "page=2")
		case 4:
			req.URL = harness.Must(url.Parse(harness.Pick(r, "/users/a%2Fb", "/%75sers", "/users%2F1", "/static/a%20b")))
		case 5, 6:
			req.Method = harness.Pick(r, "HEAD", "POST", "DELETE", "OPTIONS", "CONNECT", "get", "")
		case 7:
			req.Host = harness.Pick(r, "", "[::1]:80", harness.Garble(r, req.Host))
		}
		if harness.OneIn(r, 200) {
			req.URL = nil
		}
		return harness.Args(req)
	})
}

func TestGain(t *testing.T) {
	harness.Gain("servemux", harness.Many(10000, request),
		func(req *http.Request) string { _, pattern := route(req); return pattern },
		func(req *http.Request) string { _, pattern := Route(req); return pattern })
}
