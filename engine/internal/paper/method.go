// Package paper is the method of Hulden, Silfverberg and Francom (2015):
// Naive Bayes and Kullback-Leibler on a grid, with or without kernel density estimation.
package paper

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"sync"

	"geokde/engine/geo"
	"geokde/engine/internal/method"
	"geokde/engine/internal/option"
	"geokde/format"
	"geokde/kernels"
)

// Name is the method's name in a model's settings.
const Name = "paper"

// FinestGrid is the smallest cell, in degrees.
const FinestGrid = 0.1

// Parameters are the paper's.
type Parameters = method.PaperParameters

// Defaults are the parameters of the paper's program.
func Defaults() Parameters { return Parameters{Sigma: 3, Alpha: 1, Beta: 0.01, Threshold: 1} }

// Check names the first parameter that is out of range.
func Check(p Parameters) error {
	switch {
	case p.Sigma != 0 && !(p.Sigma >= 0.01 && p.Sigma <= 45):
		return option.Errorf("{Sigma} %g is out of range: give 0.01 to 45 degrees, or 0 for plain counts", p.Sigma)
	case !(p.Alpha >= 0 && p.Alpha <= 1e6):
		return option.Errorf("{Alpha} %g is out of range: give 0 to 1000000", p.Alpha)
	case !(p.Beta >= 1e-9 && p.Beta <= 1e3):
		return option.Errorf("{Beta} %g is out of range: give 1e-9 to 1000", p.Beta)
	case p.Threshold < 1:
		return option.Errorf("{Threshold} %d is out of range: give 1 or more", p.Threshold)
	}
	return nil
}

// A score is prior(c) − n·Z(c) + Σ row(w, c), in integer units of about 1/4000 nat.
// A summary counts in steps of 256 units, so that it fits a byte.
const (
	summaryShift = 8
	mostUnits    = 255 << summaryShift
	// A block holds its values less this, since the kernels multiply signed numbers.
	bias = 1 << 15
)

// Variant departs from how a model was trained. Any but the zero value needs rows made on demand.
type Variant struct {
	Beta    float64 // unless 0, in place of the model's
	Unknown bool    // Naive Bayes scores an unknown word as one with no mass
}

// Method is what the row makers and scorers of one model share.
type Method struct {
	Parameters
	model   *format.Model
	shape   format.Shape
	grid    geo.Grid
	unknown bool

	unitsPerNat float64
	candidate   []bool              // per slot
	z           [len(zParts)][]byte // a value per slot in each, as blocks hold them
	leastZ      []byte              // per tile, in summary steps, rounded down
	spreading   func() (*spreading, error)
}

// Load prepares a paper model. Call it within the model's Use.
func Load(model *format.Model, variant Variant) (*Method, error) {
	m := &Method{model: model, shape: model.Settings.Shape, grid: geo.Grid{Rows: model.Settings.GridRows}, unknown: variant.Unknown}
	if json.Unmarshal(model.Settings.Parameters, &m.Parameters) != nil || Check(m.Parameters) != nil ||
		m.shape.ValueBytes != 2 || m.grid.Degrees() < FinestGrid || model.Settings.Provenance.Words < 1 {
		return nil, fmt.Errorf("the paper's parameters: %w", format.ErrDamaged)
	}
	if variant.Beta != 0 {
		m.Beta = variant.Beta
		if err := Check(m.Parameters); err != nil {
			return nil, err
		}
	}
	m.unitsPerNat = math.Floor(min(8192, mostUnits/kernels.Log(1.001+float64(slices.Max(model.Cells.Words))/m.Beta)))
	m.spreading = sync.OnceValues(m.newSpreading)
	m.loadZ()
	return m, nil
}

// Traits are the same for every paper model. Its probabilities are the raw posterior's, within 100 miles.
func (m *Method) Traits() method.Traits { return method.Traits{NearKm: 161, Unit: "uses"} }

// Describe gives the parameters.
func (m *Method) Describe(d *method.Description) { d.Paper = new(m.Parameters) }

// Sites are the distinct points of the training documents.
func (m *Method) Sites() ([]geo.Point, error) {
	sites, err := m.model.Sites()
	if err != nil {
		return nil, err
	}
	points := make([]geo.Point, len(sites.Lat))
	for i := range points {
		points[i] = geo.Point{Lat: float64(sites.Lat[i]), Lon: float64(sites.Lon[i])}
	}
	return points, nil
}

func (m *Method) loadZ() {
	vocabulary := float64(m.model.Settings.Provenance.Words + 1)
	if m.unknown {
		vocabulary++
	}
	m.candidate = make([]bool, m.shape.Slots())
	for part := range m.z {
		m.z[part] = make([]byte, 2*m.shape.Slots())
	}
	m.leastZ = slices.Repeat([]byte{math.MaxUint8}, m.shape.Tiles)
	for slot, words := range m.model.Cells.Words {
		nats := kernels.Log(1 + float64(words)/(m.Beta*vocabulary))
		whole, fraction := math.Modf(float64(nats * m.unitsPerNat))
		setValue(m.z[0], slot, int32(whole))
		for part := 1; part < len(zParts); part++ {
			setValue(m.z[part], slot, int32(math.Round(fraction*float64(zParts[part]))))
		}
		if m.candidate[slot] = m.model.Cells.Candidates.Contains(m.model.Cells.Number[slot]); m.candidate[slot] {
			tile := slot / m.shape.TileCells
			m.leastZ[tile] = min(m.leastZ[tile], byte(int(whole)>>summaryShift))
		}
	}
}

// valueAt is the i-th value of a block.
func valueAt(block []byte, i int) int64 { return int64(binary.LittleEndian.Uint16(block[2*i:]) ^ bias) }

func setValue(block []byte, i int, value int32) {
	binary.LittleEndian.PutUint16(block[2*i:], uint16(value)^bias)
}

// Z counts once per word, and its rounding would too. So beside its whole
// units there are two more parts: its fraction times 8, and times 64.
var zParts = [...]int{1, 8, 64}

// zWeights is how many times each part counts in n·Z.
func zWeights(n int) [len(zParts)]int { return [...]int{n, n % 64 / 8, n / 64} }

// timesZ is n·Z at a slot.
func (m *Method) timesZ(n, slot int) (units int64) {
	for part, weight := range zWeights(n) {
		units += int64(weight) * valueAt(m.z[part], slot)
	}
	return units
}
