package forge

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

// ErrDenied is a token that the service knows, but that may not do what was asked.
var ErrDenied = errors.New("the token may not comment")

// A refusal is an answer that is not what was asked for.
type refusal struct {
	request string
	status  int
	header  http.Header
	message string
}

func (r *refusal) Error() string {
	// GitLab's messages tend to begin with the status.
	message := strings.TrimPrefix(r.message, strconv.Itoa(r.status)+" ")
	return fmt.Sprintf("%s: %d %s", r.request, r.status, message)
}

// messageOf finds the reason in a refusal's body. One that is not JSON, such as a proxy's page, has none.
func messageOf(body []byte) string {
	var answer struct {
		// Message is text, or for what GitLab finds invalid an object.
		Message     any    `json:"message"`
		Description string `json:"error_description"`
		Error       string `json:"error"`
		// Errors has what GitHub finds invalid.
		Errors json.RawMessage `json:"errors"`
	}
	if json.Unmarshal(body, &answer) != nil || answer.Message == nil {
		return cmp.Or(answer.Description, answer.Error)
	}
	return strings.TrimSpace(fmt.Sprintf("%v %s", answer.Message, answer.Errors))
}

// Status returns the HTTP status with which Do or List was refused, or 0 if no answer came.
func Status(err error) int {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.status
	}
	return 0
}

// Forbidden reports a 403 that is for lack of rights. GitHub gives that status for rate limits too.
func Forbidden(err error) bool {
	_, limited := rateLimit(err, 0)
	return Status(err) == http.StatusForbidden && !limited
}

// explain makes the error that a caller sees. It does not wrap err, which may hold the token.
func (c *Client) explain(err error) error {
	text, status := c.redact(err.Error()), Status(err)
	if _, limited := rateLimit(err, 0); limited {
		return errors.New(text)
	}
	if advice := c.service.Advice[status]; advice != "" {
		text += "; " + advice
	} else if status >= http.StatusMultipleChoices && status < http.StatusBadRequest {
		text += "; tare takes the token to no other address, so give the API's present one in --api-url"
	}
	if status == http.StatusForbidden {
		return fmt.Errorf("%w: %s", ErrDenied, text)
	}
	return errors.New(text)
}
