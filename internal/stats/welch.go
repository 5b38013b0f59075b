package stats

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/mathext"
)

// A Difference is head less base, with its interval and two-sided p-value.
type Difference struct{ Centre, Low, High, P float64 }

// A Mean is an estimate with the square of its standard error, and the degrees
// of freedom behind that.
type Mean struct{ Value, Variance, Freedom float64 }

// MeanOf summarises at least two values, whose variance is taken to be at least floor.
func MeanOf(values []float64, floor float64) Mean {
	mean, variance := moments(values)
	n := float64(len(values))
	return Mean{mean, max(variance, floor) / n, n - 1}
}

func moments(values []float64) (mean, variance float64) {
	for _, v := range values {
		mean += v - values[0]
	}
	mean = values[0] + mean/float64(len(values))
	for _, v := range values {
		variance += (v - mean) * (v - mean)
	}
	return mean, variance / float64(len(values)-1)
}

// Welch compares two means whose variances may differ.
func Welch(base, head Mean, alpha float64) Difference {
	d, variance := head.Value-base.Value, base.Variance+head.Variance
	if variance == 0 {
		return Exactly(d)
	}
	b, h := base.Variance/variance, head.Variance/variance
	freedom := 1 / (b*b/base.Freedom + h*h/head.Freedom)
	// Two or three values often agree by chance. Beside many on the other side,
	// the usual formula would then believe them.
	if few, many := min(base.Freedom, head.Freedom), max(base.Freedom, head.Freedom); few < 4 && many > few+1 {
		freedom = few
	}
	return student(d, math.Sqrt(variance), freedom, StudentQuantile(alpha, freedom))
}

// Student is a difference whose error is scale times Student's t, with its 95% interval.
// Degrees of freedom above 30 count as 30.
func Student(d, scale float64, freedom int) Difference {
	if scale == 0 {
		return Exactly(d)
	}
	quantiles := quantiles95()
	freedom = min(freedom, len(quantiles))
	return student(d, scale, float64(freedom), quantiles[freedom-1])
}

// quantiles95 is a table, since a quantile takes long to find and a large comparison needs thousands.
var quantiles95 = sync.OnceValue(func() []float64 {
	table := make([]float64, 30)
	for i := range table {
		table[i] = StudentQuantile(0.05, float64(i+1))
	}
	return table
})

func student(d, scale, freedom, quantile float64) Difference {
	t, radius := d/scale, quantile*scale
	return Difference{d, d - radius, d + radius, mathext.RegIncBeta(freedom/2, 0.5, freedom/(freedom+t*t))}
}

// Exactly is a difference without noise.
func Exactly(d float64) Difference {
	if d == 0 {
		return Difference{P: 1}
	}
	return Difference{Centre: d, Low: d, High: d}
}

// StudentQuantile is the t whose two tails hold alpha.
func StudentQuantile(alpha, freedom float64) float64 {
	freedom = min(freedom, 1e5)
	x := mathext.InvRegIncBeta(freedom/2, 0.5, alpha)
	return math.Sqrt(freedom * (1 - x) / x)
}
