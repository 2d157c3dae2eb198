package engine

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"geokde/engine/corpus"
	"geokde/engine/internal/count"
	"geokde/engine/internal/option"
	"geokde/engine/internal/pipeline"
	"geokde/engine/output"
	"geokde/format/atomicfile"
)

// The types that counting takes and gives.
type (
	// CountOptions say what to count: By which areas, Every which period, and with which Word. The zero value is all posts, by country.
	CountOptions = count.Options
	// Counts has the Rows. Its Write makes a table of them, and its Figure a map.
	Counts = count.Counts
	// CountRow is one area in one period.
	CountRow = count.Row
	// Area is a country, region, district or town, or one of a user's own.
	Area = count.Area
	// Account is one author who wrote much of an area.
	Account = count.Account
	// Every is the length of a period.
	Every = count.Every
	// Show is what the colours of a count's map stand for.
	Show = count.Show
)

// The values of CountOptions.By, beside the path of a GeoJSON file; of Every; and of Show.
const (
	ByCountry, ByRegion, ByDistrict, ByPlace   = count.ByCountry, count.ByRegion, count.ByDistrict, count.ByPlace
	EveryDay, EveryWeek, EveryMonth, EveryYear = count.Day, count.Week, count.Month, count.Year
	ShowCount, ShowRate, ShowShare             = count.Count, count.Rate, count.Share
)

// The codes of the rows that stand for no area.
const (
	AreaElsewhere = count.Elsewhere // outside Options.Within, or a user's own areas
	AreaUnknown   = count.Unknown   // the model knows nothing of these documents
)

// Count sums each document's probabilities by area and period: those of posts, or with in.ByUser those of authors.
// Options.Within limits the areas that are counted, and forces no document into them. Options.MinConfidence does not apply.
// The shard may be zero. The counts of all shards add up to that of the whole.
func (m *Model) Count(ctx context.Context, in Input, o CountOptions, shard Shard) (*Counts, Summary, error) {
	write := WriteOptions{Shard: shard}
	if err := cmp.Or(pipeline.Check(&in), write.check(&in)); err != nil {
		return nil, Summary{}, err
	}
	files, err := corpus.Expand(in.Paths)
	if err != nil {
		return nil, Summary{}, err
	}
	locator := m.locator
	if !shard.whole() {
		if locator, err = m.fitToFiles(ctx, in, files); err != nil {
			return nil, Summary{}, err
		}
	}
	counter, err := count.New(locator, o)
	if err != nil {
		return nil, Summary{}, err
	}
	var summary Summary
	if in.Paths = shard.of(files, in.Warn); len(in.Paths) > 0 {
		if summary, err = counter.Read(ctx, in); err != nil {
			return nil, summary, err
		}
	}
	counts, err := counter.Counts(in.ByUser)
	return counts, summary, err
}

// CountFileOptions say how a count is written. The zero value goes by the file's extension.
type CountFileOptions struct {
	Format      output.Format
	Compression output.Compression
	// For a picture.
	Show Show
	FigureOptions
}

// CountFile is a count's table or picture on its way to a file, which is untouched until Commit.
type CountFile struct {
	options CountFileOptions
	picture *FigureFile
	table   *output.Table
	out     *atomicfile.File
}

// IsPicture reports whether a path ends in .png or .svg.
func IsPicture(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".png" || extension == ".svg"
}

// CheckCountTable reports what would keep Counts.Write from writing in a format.
func CheckCountTable(format output.Format, compression output.Compression) error {
	_, err := count.NewTable("", format, compression, &CountOptions{})
	return err
}

// CreateCountFile starts a table, or a PNG or SVG map, unless that file is one of the inputs.
// Call it before the work, so that a wrong path costs none of it, and defer Discard.
func CreateCountFile(path string, counted CountOptions, o CountFileOptions, inputs ...string) (f *CountFile, err error) {
	f = &CountFile{options: o}
	switch {
	case slices.Contains([]string{".pdf", ".eps", ".jpg", ".jpeg", ".gif", ".webp", ".tif", ".tiff", ".html"}, strings.ToLower(filepath.Ext(path))):
		err = option.Errorf("%s: a map is written as .png, .svg or .geojson: end the name in one of those", path)
	case !IsPicture(path):
		f.table, err = count.NewTable(path, o.Format, o.Compression, &counted)
		if err = cmp.Or(err, atomicfile.CheckDistinct(path, inputs...)); err == nil {
			f.out, err = atomicfile.Create(path)
		}
	case o.Format != "" || o.Compression != "":
		err = option.Errorf("%s is a picture, and a format or a compression is for tables: give one or the other", path)
	default:
		if err = count.CheckFigure(&counted, o.Show, &o.FigureOptions); err == nil {
			f.picture, err = CreateFigure(path, inputs...)
		}
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

// Commit writes the counts. It returns the texts that a PNG shows in part or not at all, for lack of their script.
func (f *CountFile) Commit(ctx context.Context, counts *Counts) (leftOut []string, err error) {
	if f.picture != nil {
		figure, err := counts.Figure(f.options.Show, f.options.FigureOptions)
		if err != nil {
			return nil, err
		}
		return f.picture.Commit(ctx, figure)
	}
	if err := count.WriteTable(ctx, counts, f.out, f.table); err != nil {
		return nil, err
	}
	return nil, f.out.Commit()
}

// Discard abandons the file. After Commit it does nothing.
func (f *CountFile) Discard() {
	if f.picture != nil {
		f.picture.Discard()
	} else {
		f.out.Discard()
	}
}
