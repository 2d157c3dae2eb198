package engine

import (
	"cmp"
	"fmt"

	"geokde/engine/internal/locate"
	"geokde/engine/internal/option"
	"geokde/engine/internal/paper"
	"geokde/engine/output"
	"geokde/engine/places"
	"geokde/format"
)

// ErrOption is wrapped by every error that an option's value is to blame for.
var ErrOption = option.Err

type optionError struct{ error }

func (e optionError) Unwrap() []error { return []error{e.error, ErrOption} }

func wrongOption(format string, args ...any) error { return optionError{fmt.Errorf(format, args...)} }

// asOption blames an option for err, unless err is nil.
func asOption(err error) error {
	if err == nil {
		return nil
	}
	return optionError{err}
}

// Kernels says where a model's rows come from. Both ways give the same answers.
type Kernels string

// The kernel modes. The zero value leaves the choice open.
const (
	Precomputed Kernels = "precomputed" // stored in the file
	OnDemand    Kernels = "on-demand"   // made from the observations, into a cache
)

func (k Kernels) check() error { return oneOf("--kernels", k, Precomputed, OnDemand) }

// Classifier is one of the paper's two.
type Classifier string

// The classifiers. The zero value is NaiveBayes.
const (
	NaiveBayes      Classifier = "nb"
	KullbackLeibler Classifier = "kl"
)

func (c Classifier) check() error { return oneOf("--classifier", c, NaiveBayes, KullbackLeibler) }

// CellPoint is which point of the winning cell a paper model answers with.
type CellPoint string

// The points. The zero value is Centroid.
const (
	Centroid CellPoint = "centroid" // of the cell's training documents
	Midpoint CellPoint = "midpoint"
)

func oneOf[T ~string](flag string, value, first, second T) error {
	if value == "" || value == first || value == second {
		return nil
	}
	return wrongOption("%s %q is unknown: give %s or %s", flag, value, first, second)
}

// DefaultCacheMB is the size of the row cache unless Options says otherwise.
const DefaultCacheMB = 512

// Options say how a model locates. The zero value suits any model.
type Options struct {
	Kernels  Kernels        // by default, stored rows if the model has them
	CacheMB  int            // bounds the rows made on demand
	TextOnly bool           // ignore the profile location, the language and further features
	Within   *places.Region // answer only with cells in it

	// For adaptive models.
	Top           int     // list this many distinct places
	MinConfidence float64 // leave estimates below it unplaced

	// For paper models.
	Classifier   Classifier
	Point        CellPoint
	Beta         float64 // unless 0, in place of the trained β
	ScoreUnknown bool    // Naive Bayes scores an unknown word as one with no mass
}

func (o *Options) check() error {
	const mostCacheMB = 1 << 20
	switch {
	case o.CacheMB < 0 || o.CacheMB > mostCacheMB:
		return wrongOption("--cache-mb %d is out of range: give 1 to %d", o.CacheMB, mostCacheMB)
	case o.Top < 0 || o.Top > output.MaxTop:
		return wrongOption("--top %d is out of range: give 1 to %d", o.Top, output.MaxTop)
	case !(o.MinConfidence >= 0 && o.MinConfidence <= 1):
		return wrongOption("--min-confidence %g is out of range: give a probability from 0 to 1", o.MinConfidence)
	case o.Beta != 0:
		if err := (paper.Parameters{Beta: o.Beta, Threshold: 1}).Check(); err != nil {
			return asOption(err)
		}
	}
	return cmp.Or(o.Kernels.check(), o.Classifier.check(), oneOf("--point", o.Point, Centroid, Midpoint))
}

func (o *Options) checkAgainst(file *format.Model) error {
	switch {
	case o.Kernels == Precomputed && !file.Precomputed():
		return wrongOption("the model stores no precomputed kernels: leave out --kernels, or add them with geokde convert")
	case isPaper(file) && (o.Top > 0 || o.MinConfidence > 0):
		return wrongOption("--top and --min-confidence need calibrated probabilities, which a paper model lacks: train with --method adaptive")
	case !isPaper(file) && (o.Classifier == KullbackLeibler || o.Point == Midpoint || o.Beta != 0 || o.ScoreUnknown):
		return wrongOption("--classifier, --point and the like are for paper models, and this one is adaptive: leave them out, or train with --method paper")
	}
	return nil
}

func (o *Options) forLocator() locate.Options {
	l := locate.Options{
		OnDemand: o.Kernels == OnDemand, CacheBytes: cmp.Or(o.CacheMB, DefaultCacheMB) << 20, TextOnly: o.TextOnly,
		KL: o.Classifier == KullbackLeibler, Midpoint: o.Point == Midpoint, Variant: paper.Variant{Beta: o.Beta, Unknown: o.ScoreUnknown},
		Top: o.Top, MinConfidence: o.MinConfidence,
	}
	if o.Within != nil {
		l.Within = o.Within.Contains
	}
	return l
}
