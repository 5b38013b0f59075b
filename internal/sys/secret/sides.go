package secret

// PairNames maps each of base's names to the one of head's that differs from it only
// in a secret, as when each side has its own password. Equal names are left out, and
// so are those with several such partners.
func (b *Blanker) PairNames(base, head []string) map[string]string {
	sides := map[string]int{}
	for side, names := range [][]string{base, head} {
		for _, name := range names {
			sides[name] |= 1 << side
		}
	}
	alone := map[string][2][]string{}
	for side, names := range [][]string{base, head} {
		for _, name := range names {
			if sides[name] != 1<<side {
				continue
			}
			blanked := b.Name(name)
			twins := alone[blanked]
			twins[side] = append(twins[side], name)
			alone[blanked] = twins
		}
	}
	pairs := map[string]string{}
	for _, twins := range alone {
		if len(twins[0]) == 1 && len(twins[1]) == 1 {
			pairs[twins[0][0]] = twins[1][0]
		}
	}
	return pairs
}
