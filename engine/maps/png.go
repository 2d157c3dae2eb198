package maps

import (
	"image"
	"image/color"
	"image/png"
	"io"
	"math"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/math/f64"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// WritePNG draws the figure in pixels.
func (f *Figure) WritePNG(w io.Writer) error {
	_, c, err := f.drawPixels()
	if err != nil {
		return err
	}
	return png.Encode(w, c.image)
}

func (f *Figure) drawPixels() (*page, *pixelCanvas, error) {
	zoom := float64(f.width()) / pageWidth
	p, err := f.newPage(zoom, false)
	if err != nil {
		return nil, nil, err
	}
	c := &pixelCanvas{zoom: zoom}
	c.image = image.NewRGBA(c.pixels(p.sheet))
	p.draw(c)
	return p, c, nil
}

type pixelCanvas struct {
	image *image.RGBA
	zoom  float64 // pixels per unit
}

func (c *pixelCanvas) pixels(r rect) image.Rectangle {
	round := func(v float64) int { return int(math.Round(v * c.zoom)) }
	return image.Rect(round(r.min.x), round(r.min.y), round(r.max.x), round(r.max.y))
}

func (c *pixelCanvas) within(r rect, draw func()) {
	whole := c.image
	c.image = whole.SubImage(c.pixels(r)).(*image.RGBA)
	draw()
	c.image = whole
}

func (c *pixelCanvas) blocks(ink color.Color, all ...rect) {
	source := image.NewUniform(ink)
	for _, r := range all {
		draw.Draw(c.image, c.pixels(r), source, image.Point{}, draw.Src)
	}
}

func (c *pixelCanvas) picture(source *image.RGBA, r rect) {
	size := r.size()
	draw.ApproxBiLinear.Transform(c.image, f64.Aff3{
		size.x * c.zoom / float64(source.Rect.Dx()), 0, r.min.x * c.zoom,
		0, size.y * c.zoom / float64(source.Rect.Dy()), r.min.y * c.zoom,
	}, source, source.Rect, draw.Over, nil)
}

// coverage is how much of each pixel of area the polygons cover.
func (c *pixelCanvas) coverage(area image.Rectangle, polygons [][]xy) *image.Alpha {
	r := vector.NewRasterizer(area.Dx(), area.Dy())
	for _, polygon := range polygons {
		to := r.MoveTo
		for _, p := range polygon {
			to(float32(p.x*c.zoom-float64(area.Min.X)), float32(p.y*c.zoom-float64(area.Min.Y)))
			to = r.LineTo
		}
		r.ClosePath()
	}
	mask := image.NewAlpha(area)
	r.DrawOp = draw.Src
	r.Draw(mask, area, image.Opaque, image.Point{})
	return mask
}

// maskOf is the coverage of the pixels that the polygons touch.
func (c *pixelCanvas) maskOf(polygons [][]xy) *image.Alpha {
	bounds := boundsOf(polygons...)
	if bounds.min.x > bounds.max.x {
		return &image.Alpha{}
	}
	area := c.pixels(bounds).Inset(-1).Intersect(c.image.Rect)
	if area.Empty() {
		return &image.Alpha{}
	}
	return c.coverage(area, polygons)
}

func (c *pixelCanvas) paint(ink color.Color, mask *image.Alpha) {
	draw.DrawMask(c.image, mask.Rect, image.NewUniform(ink), image.Point{}, mask, mask.Rect.Min, draw.Over)
}

func (c *pixelCanvas) fill(ink color.Color, polygons ...[]xy) { c.paint(ink, c.maskOf(polygons)) }

func (c *pixelCanvas) fillAround(ink color.Color, r rect, polygons ...[]xy) {
	mask := c.coverage(c.pixels(r), polygons)
	for i := range mask.Pix {
		mask.Pix[i] = 255 - mask.Pix[i]
	}
	c.paint(ink, mask)
}

func (c *pixelCanvas) hatch(ink color.Color, polygons ...[]xy) {
	mask := c.maskOf(polygons)
	step := max(4, int(math.Round(hatchStep*c.zoom))) // whole pixels, so that all lines look alike
	width := float64(step) * hatchWidth / hatchStep
	for i, covered := range mask.Pix {
		across := (mask.Rect.Min.X + i%mask.Stride + mask.Rect.Min.Y + i/mask.Stride) % step
		mask.Pix[i] = uint8(float64(covered) * max(0, min(1, width-float64(across))))
	}
	c.paint(ink, mask)
}

func (c *pixelCanvas) stroke(ink color.Color, width float64, lines ...[]xy) {
	var strips [][]xy
	for _, line := range lines {
		for i := 1; i < len(line); i++ {
			a, b := line[i-1], line[i]
			if length := math.Hypot(b.x-a.x, b.y-a.y); length > 0 {
				x, y := (b.y-a.y)/length*width/2, (a.x-b.x)/length*width/2
				strips = append(strips, []xy{a.plus(x, y), b.plus(x, y), b.plus(-x, -y), a.plus(-x, -y)})
			}
		}
	}
	c.fill(ink, strips...)
}

func (c *pixelCanvas) text(s style, text string, at xy, align float64) {
	at = at.plus(-align*s.width(text), s.baseline())
	dot := fixed.Point26_6{X: fixed.Int26_6(at.x * c.zoom * 64), Y: fixed.I(int(at.y*c.zoom + 0.5))}
	(&font.Drawer{Dst: c.image, Src: image.NewUniform(s.ink), Face: s.face, Dot: dot}).DrawString(text)
}

func (c *pixelCanvas) label(s style, text string, at xy) {
	halo := s
	halo.ink = color.White
	for _, p := range star(at, 16, s.halo(), 1) {
		c.text(halo, text, p, alignCentre)
	}
	c.text(s, text, at, alignCentre)
}
