package engine

import (
	"cmp"

	"geokde/engine/internal/locate"
	"geokde/engine/internal/method"
	"geokde/engine/internal/option"
	"geokde/engine/internal/paper"
	"geokde/engine/output"
	"geokde/engine/places"
)

// ErrOption is wrapped by every error that an option's value is to blame for.
var ErrOption = option.Err

// OptionError is such an error. Its Field is the option's, and its Message can call the fields by other names, such as flags.
type OptionError = option.Error

// Kernels says where a model's rows come from. Both ways give the same answers.
type Kernels string

// The kernel modes. The zero value leaves the choice open.
const (
	Precomputed Kernels = "precomputed" // stored in the file
	OnDemand    Kernels = "on-demand"   // made from the observations, into a cache
)

func (k Kernels) check() error { return oneOf("Kernels", k, Precomputed, OnDemand) }

// Classifier is one of the paper's two.
type Classifier string

// The classifiers. The zero value is NaiveBayes.
const (
	NaiveBayes      Classifier = "nb"
	KullbackLeibler Classifier = "kl"
)

func (c Classifier) check() error { return oneOf("Classifier", c, NaiveBayes, KullbackLeibler) }

// CellPoint is which point of the winning cell a paper model answers with.
type CellPoint string

// The points. The zero value is Centroid.
const (
	Centroid CellPoint = "centroid" // of the cell's training documents
	Midpoint CellPoint = "midpoint"
)

func oneOf[T ~string](field string, value, first, second T) error {
	if value == "" || value == first || value == second {
		return nil
	}
	return option.Errorf("{"+field+"} %q is unknown: give %s or %s", value, first, second)
}

// DefaultCacheMB is the size of the row cache unless Options says otherwise.
const DefaultCacheMB = locate.DefaultCacheMB

// Options say how a model locates. The zero value suits any model.
type Options struct {
	Kernels  Kernels        // by default, stored rows if the model has them
	CacheMB  int            // bounds the rows made on demand
	TextOnly bool           // ignore the profile location, the language and further features
	Within   *places.Region // answer only with cells in it
	// UseGeotags answers with a document's own geotag, where it has one. It is not for evaluating.
	UseGeotags bool

	// For adaptive models.
	// Fit makes a call that reads an input first fit the model to a sample of it, so that a post's answer depends on its neighbours.
	Fit           bool
	Top           int     // list this many distinct places
	MinConfidence float64 // leave estimates below it unplaced
	// NameAbove is the confidence that a country, region or town needs to be named: 0.5 if nil. With new(0.0), all are.
	NameAbove *float64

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
		return option.Errorf("{CacheMB} %d is out of range: give 1 to %d", o.CacheMB, mostCacheMB)
	case o.Top < 0 || o.Top > output.MaxTop:
		return option.Errorf("{Top} %d is out of range: give 1 to %d", o.Top, output.MaxTop)
	case !(o.MinConfidence >= 0 && o.MinConfidence <= 1):
		return option.Errorf("{MinConfidence} %g is out of range: give a probability from 0 to 1", o.MinConfidence)
	case o.NameAbove != nil && !(*o.NameAbove >= 0 && *o.NameAbove <= 1):
		return option.Errorf("{NameAbove} %g is out of range: give a probability from 0 to 1", *o.NameAbove)
	case o.Beta != 0:
		if err := paper.Check(paper.Parameters{Beta: o.Beta, Threshold: 1}); err != nil {
			return err
		}
	}
	return cmp.Or(o.Kernels.check(), o.Classifier.check(), oneOf("Point", o.Point, Centroid, Midpoint))
}

func (o *Options) forRows() locate.RowOptions {
	return locate.RowOptions{
		OnDemand: o.Kernels == OnDemand, CacheBytes: cmp.Or(o.CacheMB, DefaultCacheMB) << 20, Variant: paper.Variant{Beta: o.Beta, Unknown: o.ScoreUnknown},
	}
}

func (o *Options) forLocator() locate.Options {
	const moreLikelyThanNot = 0.5
	l := locate.Options{
		Options: method.Options{KL: o.Classifier == KullbackLeibler, Midpoint: o.Point == Midpoint, Top: o.Top, NeedsRating: o.Top > 0},
		Fit:     o.Fit, TextOnly: o.TextOnly, UseGeotags: o.UseGeotags, MinConfidence: o.MinConfidence, NameAbove: *cmp.Or(o.NameAbove, new(moreLikelyThanNot)),
	}
	if o.Within != nil {
		l.Within = o.Within.Contains
	}
	return l
}
