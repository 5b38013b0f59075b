package workspace

import "context"

// PlainCopy has the files that a snapshot of the working tree would, for a caller that only reads them.
// It is no git checkout, and nothing is downloaded for it.
func (w *Workspace) PlainCopy(ctx context.Context) (*Tree, error) {
	t := w.newTree(headPlace)
	return t, w.copyCheckout(ctx, t)
}
