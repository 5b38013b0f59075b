package main

import (
	"testing"
	"time"
)

func TestToolsAtWorkTogetherCountOnce(t *testing.T) {
	at := func(seconds int64) time.Time { return time.Unix(seconds, 0) }
	spans := []span{{at(10), at(11)}, {at(1), at(4)}, {at(2), at(3)}, {at(3), at(6)}}
	if got := covered(spans); got != 6*time.Second {
		t.Errorf("got %v", got)
	}
}
