// Package e2e tests the real binaries and real plugin processes, on Linux.
package e2e
