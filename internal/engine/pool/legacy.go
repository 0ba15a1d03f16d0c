package pool

import (
	"github.com/wavg/wavg/internal/engine/legacy"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/view"
)
