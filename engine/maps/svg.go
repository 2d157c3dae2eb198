package maps

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"strconv"
	"strings"
)

// WriteSVG draws the figure as vectors, with its text as text in any script. A smoothed surface is an embedded image.
func (f *Figure) WriteSVG(w io.Writer) error {
	const detail = 2 // outlines stay smooth when enlarged so many times
	p, err := f.newPage(detail, true)
	if err != nil {
		return err
	}
	c := &svgCanvas{out: bufio.NewWriter(w)}
	size := p.sheet.size()
	c.printf(`<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="%d" height="%.0f" viewBox="0 0 %.0f %.0f" `+
		`font-family="'DejaVu Sans', Verdana, sans-serif" stroke-linejoin="round">`, f.width(), size.y*float64(f.width())/size.x, size.x, size.y)
	c.printf(`<title>%s</title>`, escaped(f.Title))
	p.draw(c)
	c.printf(`</svg>`)
	if c.err != nil {
		return c.err
	}
	return c.out.Flush()
}

type svgCanvas struct {
	out *bufio.Writer // keeps its first error for Flush
	ids int
	err error
}

func (c *svgCanvas) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(c.out, format+"\n", args...)
}

// escaped also replaces what XML cannot hold, such as control codes.
func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder never fails
	return out.String()
}

func hex(ink color.Color) string {
	c := color.NRGBAModel.Convert(ink).(color.NRGBA)
	return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
}

// paintAs sets "fill" or "stroke".
func paintAs(attribute string, ink color.Color) string {
	text := fmt.Sprintf(`%s="%s"`, attribute, hex(ink))
	if _, _, _, alpha := ink.RGBA(); alpha < 0xffff {
		text += fmt.Sprintf(` %s-opacity="%.2f"`, attribute, float64(alpha)/0xffff)
	}
	return text
}

// pathData moves in steps of whole tenths, which are short to write and add up without drift.
func pathData(lines ...[]xy) []byte {
	var out []byte
	for _, line := range lines {
		var last xy
		for i, p := range line {
			p = xy{math.Round(10 * p.x), math.Round(10 * p.y)}
			out = append(out, "Ml "[min(i, 2)])
			out = append(strconv.AppendFloat(out, (p.x-last.x)/10, 'f', -1, 64), ',')
			out, last = strconv.AppendFloat(out, (p.y-last.y)/10, 'f', -1, 64), p
		}
	}
	return out
}

func (c *svgCanvas) path(attributes string, lines [][]xy) {
	if data := pathData(lines...); len(data) > 0 {
		c.printf(`<path %s d="%s"/>`, attributes, data)
	}
}

func (c *svgCanvas) newID() string {
	c.ids++
	return "d" + strconv.Itoa(c.ids)
}

func (c *svgCanvas) within(r rect, draw func()) {
	id := c.newID()
	c.printf(`<clipPath id="%s"><path d="%s"/></clipPath><g clip-path="url(#%[1]s)">`, id, pathData(r.outline()))
	draw()
	c.printf(`</g>`)
}

func (c *svgCanvas) fill(ink color.Color, polygons ...[]xy) { c.path(paintAs("fill", ink), polygons) }

func (c *svgCanvas) fillAround(ink color.Color, r rect, polygons ...[]xy) {
	c.path(paintAs("fill", ink)+` fill-rule="evenodd"`, append([][]xy{r.outline()}, polygons...))
}

func (c *svgCanvas) hatch(ink color.Color, polygons ...[]xy) {
	if len(polygons) == 0 {
		return
	}
	id := c.newID()
	c.printf(`<pattern id="%s" width="%.2f" height="%.2[2]f" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="%.2f" height="%.2[2]f" %[4]s/></pattern>`,
		id, hatchStep/math.Sqrt2, hatchWidth/math.Sqrt2, paintAs("fill", ink))
	c.path(`fill="url(#`+id+`)"`, polygons)
}

func (c *svgCanvas) stroke(ink color.Color, width float64, lines ...[]xy) {
	c.path(fmt.Sprintf(`fill="none" %s stroke-width="%.2f"`, paintAs("stroke", ink), width), lines)
}

func (c *svgCanvas) blocks(ink color.Color, all ...rect) {
	outlines := make([][]xy, len(all))
	for i, r := range all {
		outlines[i] = r.outline()[:4]
	}
	c.path(paintAs("fill", ink)+` shape-rendering="crispEdges"`, outlines)
}

func (c *svgCanvas) picture(source *image.RGBA, r rect) {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, source); err != nil {
		c.err = err
	}
	c.printf(`<image x="%.2f" y="%.2f" width="%.2f" height="%.2f" preserveAspectRatio="none" xlink:href="data:image/png;base64,%s"/>`,
		r.min.x, r.min.y, r.size().x, r.size().y, base64.StdEncoding.EncodeToString(encoded.Bytes()))
}

func (c *svgCanvas) text(s style, text string, at xy, align float64) {
	c.textWith(paintAs("fill", s.ink), s, text, at, align)
}

func (c *svgCanvas) label(s style, text string, at xy) {
	c.textWith(fmt.Sprintf(`fill="#fff" stroke="#fff" stroke-width="%.1f" aria-hidden="true"`, 2*s.halo()), s, text, at, alignCentre)
	c.text(s, text, at, alignCentre)
}

func (c *svgCanvas) textWith(paint string, s style, text string, at xy, align float64) {
	anchor := [...]string{"start", "middle", "end"}[int(2*align)]
	c.printf(`<text x="%.1f" y="%.1f" font-size="%g" text-anchor="%s" %s>%s</text>`, at.x, at.y+s.baseline(), s.size, anchor, paint, escaped(text))
}
