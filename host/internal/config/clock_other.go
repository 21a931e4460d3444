//go:build !unix

package config

import "time"

func workDone() time.Duration { return time.Duration(time.Now().UnixNano()) }
