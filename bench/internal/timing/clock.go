//go:build !windows

package timing

import "time"

var epoch = time.Now()

func now() time.Duration { return time.Since(epoch) }
