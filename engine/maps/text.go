package maps

import (
	"image/color"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/go-fonts/dejavu/dejavusans"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
)

var (
	parseFont sync.Once
	typeface  *opentype.Font
)

func loadFont() *opentype.Font {
	parseFont.Do(func() {
		var err error
		if typeface, err = opentype.Parse(dejavusans.TTF); err != nil {
			panic(err) // embedded
		}
	})
	return typeface
}

// Drawable reports whether a PNG can show every word of s. It draws the Latin, Greek, Cyrillic, Armenian and
// Georgian scripts, and puts […] for words in others. SVG and GeoJSON keep all text.
func Drawable(s string) bool {
	return !slices.Contains(drawableWords(s), omission)
}

// Undrawable lists the texts of which a PNG leaves out a word or a symbol.
func (f *Figure) Undrawable() (lacking []string) {
	texts := []string{f.Title, f.Caption, f.Legend, f.Poles[0], f.Poles[1], f.ThinLabel}
	for _, m := range f.Marks {
		texts = append(texts, m.Label)
	}
	isLost := func(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.P, unicode.S) && !canDraw(r) }
	return slices.DeleteFunc(texts, func(s string) bool { return !strings.ContainsFunc(norm.NFC.String(s), isLost) })
}

func canDraw(r rune) bool {
	glyph, err := loadFont().GlyphIndex(nil, r)
	simple := unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Armenian, unicode.Georgian, unicode.Common)
	return err == nil && glyph != 0 && simple && unicode.IsGraphic(r)
}

const omission = "[…]"

// drawableWords drops the symbols that the font lacks, and puts omission for each stretch of words that it cannot
// spell. That includes the scripts that it has but that need shaping, or run from right to left.
func drawableWords(s string) []string {
	var words []string
	for word := range strings.FieldsSeq(norm.NFC.String(s)) {
		spelled := true
		word = strings.Map(func(r rune) rune {
			if canDraw(r) {
				return r
			}
			spelled = spelled && !unicode.IsLetter(r) && !unicode.IsNumber(r)
			return -1
		}, word)
		if !spelled {
			word = omission
		}
		if word != "" && (spelled || len(words) == 0 || words[len(words)-1] != omission) {
			words = append(words, word)
		}
	}
	return words
}

// style is a size and colour of text.
type style struct {
	face       font.Face
	size, zoom float64
	ink        color.Color
	anyScript  bool // the viewer draws the text, with fonts of its own
}

func newStyle(size, zoom float64, ink color.Color) style {
	face, err := opentype.NewFace(loadFont(), &opentype.FaceOptions{Size: size * zoom, DPI: 72})
	if err != nil {
		panic(err) // NewFace only stores its arguments
	}
	return style{face: unkerned{face}, size: size, zoom: zoom, ink: ink}
}

// unkerned is needed because opentype kerns by the same number of pixels at every size.
type unkerned struct{ font.Face }

func (unkerned) Kern(_, _ rune) fixed.Int26_6 { return 0 }

func (s style) width(text string) float64 {
	var lacking float64 // characters, which may be as wide as they are high
	if s.anyScript {
		text = strings.Map(func(r rune) rune {
			if _, ok := s.face.GlyphAdvance(r); ok {
				return r
			}
			lacking++
			return -1
		}, text)
	}
	return float64(font.MeasureString(s.face, text))/64/s.zoom + lacking*s.size
}

func (s style) lineHeight() float64 { return 1.35 * s.size }

// baseline is how far the line lies below the middle of its capitals.
func (s style) baseline() float64 { return 0.36 * s.size }

// halo is the width of a label's white edge.
func (s style) halo() float64 { return s.size / 8 }

func (s style) words(text string) []string {
	if s.anyScript {
		return strings.Fields(text)
	}
	return drawableWords(text)
}

// spells reports whether text has a word, and all its words can be drawn.
func (s style) spells(text string) bool {
	return len(s.words(text)) > 0 && (s.anyScript || Drawable(text))
}

// lines breaks what can be drawn of text into at most limit lines, and ends in … when more was left.
func (s style) lines(text string, width float64, limit int) []string {
	rest := strings.Join(s.words(text), " ")
	if rest == omission {
		return nil
	}
	var lines []string
	for rest != "" && len(lines) < limit {
		end := len(rest)
		for i := range rest {
			if s.width(rest[:i]) > width-2*s.size {
				end = i
				break
			}
		}
		line := rest[:end]
		if end < len(rest) && len(lines) == limit-1 {
			line += "…"
		} else if space := strings.LastIndexByte(line, ' '); end < len(rest) && space > 0 {
			line, end = line[:space], space
		}
		lines, rest = append(lines, line), strings.TrimSpace(rest[end:])
	}
	return lines
}

// Which part of a text lies at the given position.
const (
	alignLeft   = 0
	alignCentre = 0.5
	alignRight  = 1
)
