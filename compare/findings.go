package compare

const (
	defaultMaxSpread = 0.1
	// leastSamples is the fewest that say much about a spread.
	leastSamples = 5
)

// A Finding is a sign that one side of a case's primary metric is unsteady.
type Finding struct {
	// Kind is "high_cv", "outliers" or "few_samples".
	Kind string `json:"kind"`
	// Side is "base" or "head".
	Side string `json:"side"`
	// Value is the CV, the outliers' fraction or the number of samples, and Limit what it passed.
	Value float64 `json:"value"`
	Limit float64 `json:"limit"`
}

func (p Policy) findings(c *Case) (found []Finding) {
	if len(c.Metrics) == 0 || c.Metrics[0].Basis == Exact {
		return nil
	}
	for i, s := range []*Series{c.Metrics[0].Base, c.Metrics[0].Head} {
		if s == nil {
			continue
		}
		add := func(kind string, value, limit float64) {
			found = append(found, Finding{kind, sideNames[i], value, limit})
		}
		if s.CV != nil && *s.CV > p.MaxCV {
			add("high_cv", *s.CV, p.MaxCV)
		}
		// Among values that all but agree, the least flicker is an outlier.
		if share := float64(s.Outliers) / float64(s.N); share > p.MaxOutliers && (s.CV == nil || *s.CV > 0.005) {
			add("outliers", share, p.MaxOutliers)
		}
		count := s.N
		if s.N == 0 {
			count = s.Summary.Count
		}
		if count > 0 && count < leastSamples {
			add("few_samples", float64(count), leastSamples)
		}
	}
	return found
}
