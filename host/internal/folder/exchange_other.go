//go:build !linux && !darwin

package folder

import "errors"

func exchange(string, string) error { return errors.ErrUnsupported }
