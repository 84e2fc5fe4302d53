package confidence

import (
	"math"
	"slices"
)

// Fit returns the model that makes the right candidates of some cases most likely, or "none
// of these" where none is right. It stays near m: a weight that moves by 1 costs stiffness/2.
func (m Model) Fit(cases []Case, stiffness float64) Model {
	const mostSteps, longestStep, converged = 40, 2, 1e-2
	vectors := make([][][]float64, len(cases))
	for i, c := range cases {
		vectors[i] = c.vectors()
	}
	start := m.vector()
	weights := slices.Clone(start)
	for range mostSteps { // Fisher scoring
		s := newSystem(weights, start, stiffness)
		for i, c := range cases {
			s.add(c, vectors[i], weights)
		}
		step := s.solve()
		length := math.Sqrt(dot(step, step))
		addTo(weights, step, min(1, longestStep/length))
		if length < converged {
			break
		}
	}
	fitted := Model{}
	for i, name := range featureNames {
		fitted[name] = weights[i]
	}
	return fitted
}

// Rounded returns the weights to three places, without those that are then 0.
func (m Model) Rounded() Model {
	rounded := Model{}
	for name, weight := range m {
		if math.Abs(weight) >= 5e-4 {
			rounded[name] = math.Round(1000*weight) / 1000
		}
	}
	return rounded
}

func addTo(sum, v []float64, times float64) {
	for i, value := range v {
		sum[i] += times * value
	}
}

// A system holds the gradient of the log likelihood, and its curvature.
type system struct {
	gradient  []float64
	curvature [][]float64
}

func newSystem(weights, start []float64, stiffness float64) system {
	s := system{make([]float64, len(weights)), make([][]float64, len(weights))}
	for i := range weights {
		s.gradient[i], s.curvature[i] = stiffness*(start[i]-weights[i]), make([]float64, len(weights))
		s.curvature[i][i] = stiffness
	}
	return s
}

func (s system) add(c Case, vectors [][]float64, weights []float64) {
	const negligible = 1e-3
	odds, total, right := make([]float64, len(vectors)), 1.0, 0.0
	for i, vector := range vectors {
		odds[i] = math.Exp(dot(weights, vector))
		total, right = total+odds[i], right+odds[i]*is(c.Candidates[i].Right)
	}
	mean := make([]float64, len(weights))
	for i, vector := range vectors {
		chance := odds[i] / total
		addTo(mean, vector, chance)
		if c.Candidates[i].Right {
			addTo(s.gradient, vector, c.Weight*odds[i]/right)
		}
		if chance > negligible {
			s.addSquare(vector, c.Weight*chance)
		}
	}
	addTo(s.gradient, mean, -c.Weight)
	s.addSquare(mean, -c.Weight*(1-negligible*float64(len(vectors))))
}

func (s system) addSquare(v []float64, times float64) {
	for i, value := range v {
		if value != 0 {
			addTo(s.curvature[i], v, times*value)
		}
	}
}

// solve divides the gradient by the curvature, which is positive definite and so needs no pivots.
func (s system) solve() []float64 {
	for i, pivot := range s.curvature {
		for j, row := range s.curvature {
			if j != i {
				factor := -row[i] / pivot[i]
				addTo(row, pivot, factor)
				s.gradient[j] += factor * s.gradient[i]
			}
		}
	}
	for i := range s.gradient {
		s.gradient[i] /= s.curvature[i][i]
	}
	return s.gradient
}
