//go:build linux && !amd64 && !arm64

package sandbox

import "errors"

const auditArch = 0

func restrictCalls() error { return errors.ErrUnsupported }
