package regress

import (
	"math"
	"math/rand/v2"
	"testing"
)

func sample(draw func(random *rand.Rand, x float64) float64) (x [][]float64, y []float64) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		value := random.NormFloat64()
		x, y = append(x, []float64{1, value, 0}), append(y, draw(random, value))
	}
	return x, y
}

func checkNear(t *testing.T, got []float64, want ...float64) {
	t.Helper()
	for i := range got {
		if !(math.Abs(got[i]-want[i]) < 0.06) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

// In these tests the third column is zero, so its coefficient has to stay as it starts.

func TestLogisticFindsTheOdds(t *testing.T) {
	x, y := sample(func(random *rand.Rand, x float64) float64 {
		return math.Floor(random.Float64() + 1/(1+math.Exp(0.5-2*x)))
	})
	coefficients := []float64{0, 0, 7}
	Logistic(coefficients, x, y)
	checkNear(t, coefficients, -0.5, 2, 7)
}

func TestQuantileFindsTheLine(t *testing.T) {
	x, y := sample(func(random *rand.Rand, x float64) float64 { return 3*x + 2*random.Float64() })
	coefficients := []float64{0, 0, 7}
	Quantile(coefficients, x, y, 0.9)
	checkNear(t, coefficients, 1.8, 3, 7)
}

func TestFewRowsMoveTheCoefficientsLittle(t *testing.T) {
	coefficients := []float64{1, 2}
	Logistic(coefficients, nil, nil)
	Quantile(coefficients, nil, nil, 0.9)
	checkNear(t, coefficients, 1, 2)
	Logistic(coefficients, [][]float64{{1, 1}, {1, -2}}, []float64{1, 0}) // separable
	checkNear(t, coefficients, 1, 2)
}
