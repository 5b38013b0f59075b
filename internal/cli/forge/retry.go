package forge

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const tries = 5

// Retry runs step until it succeeds or cannot. A request that failed may have
// been applied, so a step must look before it writes.
func (c *Client) Retry(ctx context.Context, step func() error) error {
	for try := 0; ; try++ {
		err := step()
		if err == nil {
			return nil
		} else if ctx.Err() != nil {
			return ctx.Err()
		}
		wait, limited := rateLimit(err, try)
		if !limited {
			wait = time.Second << try
		}
		if !limited && !transient(err) || try+1 == tries {
			return c.explain(err)
		}
		if wait > c.opts.Patience-c.waited {
			return fmt.Errorf("%w; another try would take a wait of %s, which --wait does not allow",
				c.explain(err), wait)
		}
		c.log("%v; trying again in %s", err, wait)
		c.sleep(ctx, wait)
		c.waited += wait
	}
}

func (c *Client) sleep(ctx context.Context, wait time.Duration) {
	if c.opts.Sleep != nil {
		c.opts.Sleep(wait)
		return
	}
	select {
	case <-time.After(wait):
	case <-ctx.Done():
	}
}

func transient(err error) bool {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return false
	}
	return Status(err) == 0 || Status(err) >= http.StatusInternalServerError
}

// rateLimit returns the wait that the services' documentation asks for, if err is a rate limit.
// GitLab's is a 429, mostly with Retry-After. GitHub has all of these forms.
func rateLimit(err error, try int) (wait time.Duration, limited bool) {
	r, ok := errors.AsType[*refusal](err)
	if !ok || r.status != http.StatusForbidden && r.status != http.StatusTooManyRequests {
		return 0, false
	}
	if seconds, err := strconv.ParseInt(r.header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(max(seconds, 1)) * time.Second, true
	}
	spent := r.header.Get("X-Ratelimit-Remaining") == "0"
	if reset, err := strconv.ParseInt(r.header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && spent {
		// The reset is by the server's clock, and in whole seconds.
		now, err := http.ParseTime(r.header.Get("Date"))
		if err != nil {
			now = time.Now().Truncate(time.Second)
		}
		return max(time.Unix(reset+1, 0).Sub(now), time.Second), true
	}
	saysSo := strings.Contains(strings.ToLower(r.message), "rate limit")
	return time.Minute << try, spent || saysSo || r.status == http.StatusTooManyRequests
}
