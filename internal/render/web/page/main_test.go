package page_test

import (
	"testing"

	"github.com/tare-bench/tare/internal/testutil/browsertest"
)

func TestMain(m *testing.M) { browsertest.Main(m) }
