package secret

// A Blanker takes the secrets out of text.
type Blanker struct{ env []string }

// New returns a Blanker that also knows the secret values among env's KEY=VALUE entries.
func New(env []string) *Blanker { return &Blanker{env} }

// Text blanks a message.
func (b *Blanker) Text(text string) string { return Hide(text, b.env) }

// Name blanks a benchmark's name.
func (b *Blanker) Name(name string) string { return HideInURLs(name) }

// Error blanks an error's message. The result still matches err for errors.Is and errors.As.
func (b *Blanker) Error(err error) error {
	if err == nil {
		return nil
	}
	if text := b.Text(err.Error()); text != err.Error() {
		return &blankedError{text, err}
	}
	return err
}

type blankedError struct {
	text  string
	cause error
}

func (e *blankedError) Error() string { return e.text }
func (e *blankedError) Unwrap() error { return e.cause }
