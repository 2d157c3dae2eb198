// Package regress fits small linear models by reweighted least squares, with the same bits on every CPU.
package regress

import (
	"math"
	"slices"

	"geokde/kernels"
)

// Logistic refits the coefficients of the log-odds that y is 1. With few rows they stay near where they start.
func Logistic(coefficients []float64, x [][]float64, y []float64) {
	const rounds, pull = 12, 4
	reweighted(coefficients, x, rounds, pull, func(i int, fitted float64) (slope, weight float64) {
		p := 1 / (1 + kernels.Exp(-fitted))
		return y[i] - p, max(p*(1-p), 0.02) // the floor damps Newton's steps
	})
}

// Quantile refits the coefficients of the value that y stays below with the given probability.
func Quantile(coefficients []float64, x [][]float64, y []float64, probability float64) {
	const rounds, pull, smoothing = 60, 4, 0.01
	reweighted(coefficients, x, rounds, pull, func(i int, fitted float64) (slope, weight float64) {
		weight = 0.5 / (math.Abs(y[i]-fitted) + smoothing)
		return probability - 0.5 + float64(weight*(y[i]-fitted)), weight
	})
}

// reweighted takes Newton steps, given each row's slope and curvature.
func reweighted(coefficients []float64, x [][]float64, rounds int, pull float64, local func(i int, fitted float64) (slope, weight float64)) {
	n, start := len(coefficients), slices.Clone(coefficients)
	for range rounds {
		system := make([][]float64, n) // the upper triangle, with the right-hand side as the last column
		for j := range system {
			system[j] = make([]float64, n+1)
			system[j][j], system[j][n] = pull, pull*(start[j]-coefficients[j])
		}
		for i, row := range x {
			slope, weight := local(i, kernels.Dot(coefficients, row))
			for j, value := range row {
				kernels.AddScaled64(system[j][j:], row[j:], weight*value)
				system[j][n] += float64(slope * value)
			}
		}
		kernels.AddScaled64(coefficients, solve(system), 1)
	}
}

// solve eliminates a symmetric positive definite system, which needs no pivoting.
func solve(system [][]float64) []float64 {
	n := len(system)
	for j, pivot := range system {
		for k := j + 1; k < n; k++ {
			kernels.AddScaled64(system[k][k:], pivot[k:], -pivot[k]/pivot[j])
		}
	}
	solution := make([]float64, n)
	for j := n - 1; j >= 0; j-- {
		solution[j] = (system[j][n] - kernels.Dot(solution[j+1:], system[j][j+1:])) / system[j][j]
	}
	return solution
}
