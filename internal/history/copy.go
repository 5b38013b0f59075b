package history

import (
	"context"
)

// Copy adds all of one store's records to another, or none. Relative places start from dir.
func Copy(ctx context.Context, dir, from, to string) (*Stored, error) {
	source, err := open(ctx, dir, from)
	if err != nil {
		return nil, err
	}
	defer source.close()
	target, err := open(ctx, dir, to)
	if err != nil {
		return nil, err
	}
	defer target.close()
	all, err := source.Index(ctx)
	if err != nil {
		return nil, err
	}
	if err := source.Fill(ctx, all.Runs); err != nil {
		return nil, err
	}
	return target.add(ctx, all, nil)
}
