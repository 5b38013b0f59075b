package github

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const tries = 5

// errAgain is for a step that has to start over, though no request of it failed for good.
var errAgain = errors.New("the comments changed meanwhile")

// retry runs step until it succeeds or cannot. A request that failed may have
// been applied, so a step must look before it writes.
func (c *Client) retry(step func() error) error {
	for try := 0; ; try++ {
		err := step()
		if err == nil {
			return nil
		}
		wait, limited := rateLimit(err, try)
		if !limited {
			wait = time.Second << try
		}
		if !limited && !transient(err) || try+1 == tries {
			return c.explain(err)
		}
		if wait > c.opts.Patience-c.waited {
			return fmt.Errorf("%w; another try would take a wait of %s, which --wait does not allow", c.explain(err), wait)
		}
		c.log("%v; trying again in %s", err, wait)
		c.sleep(wait)
		c.waited += wait
	}
}

func transient(err error) bool {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return false
	}
	return status(err) == 0 || status(err) >= http.StatusInternalServerError
}

// rateLimit returns the wait that GitHub's documentation asks for, if err is a rate limit.
func rateLimit(err error, try int) (wait time.Duration, limited bool) {
	response, message := refusal(err)
	if response == nil || response.StatusCode != http.StatusForbidden && response.StatusCode != http.StatusTooManyRequests {
		return 0, false
	}
	header := response.Header
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(max(seconds, 1)) * time.Second, true
	}
	spent := header.Get("X-Ratelimit-Remaining") == "0"
	if reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && spent {
		// The reset is by the server's clock, and in whole seconds.
		now, err := http.ParseTime(header.Get("Date"))
		if err != nil {
			now = time.Now().Truncate(time.Second)
		}
		return max(time.Unix(reset+1, 0).Sub(now), time.Second), true
	}
	return time.Minute << try, spent || response.StatusCode == http.StatusTooManyRequests || strings.Contains(strings.ToLower(message), "rate limit")
}
