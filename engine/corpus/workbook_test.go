package corpus

import (
	"fmt"
	"strings"
	"testing"
)

// workbookOf makes an .xlsx file of the rows of some sheets. Style 1 is a date.
func workbookOf(t *testing.T, sheets ...string) string {
	var names, targets string
	parts := []string{
		"xl/styles.xml", `<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>`,
		"xl/sharedStrings.xml", `<sst count="3"><si><t>text</t></si><si><t>札幌</t><rPh sb="0" eb="2"><t>サッポロ</t></rPh></si>` +
			`<si><r><t>two, "</t></r><r><t>runs"_x000A_</t></r></si></sst>`,
	}
	for i, rows := range sheets {
		names += fmt.Sprintf(`<sheet name="S%d" r:id="r%[1]d"/>`, i)
		targets += fmt.Sprintf(`<Relationship Id="r%d" Target="worksheets/%[1]d.xml"/>`, i)
		parts = append(parts, fmt.Sprintf("xl/worksheets/%d.xml", i), "<worksheet><sheetData>"+rows+"</sheetData></worksheet>")
	}
	return zipped(t, append(parts, "xl/_rels/workbook.xml.rels", "<Relationships>"+targets+"</Relationships>", "xl/workbook.xml",
		`<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets>`+names+"</sheets></workbook>")...)
}

func TestWorkbooks(t *testing.T) {
	inline := func(cell, text string) string {
		return fmt.Sprintf(`<c r="%s" t="inlineStr"><is><t>%s</t></is></c>`, cell, text)
	}
	title := "<row>" + inline("A1", "Collected in March") + "</row>"
	posts := title + `<row><c r="B2" t="s"><v>0</v></c>` + inline("C2", "date") + inline("E2", "retweet") + `</row>` +
		`<row><c r="B3" t="s"><v>1</v></c><c r="C3" s="1"><v>45356.572916666664</v></c><c r="E3" t="b"><v>1</v></c></row>` +
		`<row><c r="B4" t="s"><v>2</v></c></row>`
	docs, skipped := list("1|札幌|time=2024-03-05T13:45:00Z|retweet", "2|two, \"runs\"\n"), Skipped{Headers: 1}
	opts := Options{Times: true, Encoding: "windows-1252"}
	checkCases(t, map[string]fileCase{
		"one sheet and an empty one": {content: workbookOf(t, posts, ""), opts: opts, docs: docs, skipped: skipped},
		"a sheet of notes": {
			content: workbookOf(t, title, posts), opts: opts, docs: list("input/S1:"+docs[0], "input/S1:"+docs[1]), skipped: skipped, warning: "skipped input/S0",
		},
		"no text":      {content: workbookOf(t, title), err: "--text-field"},
		"a broken row": {content: workbookOf(t, strings.Replace(posts, "<v>2</v>", "<v>9</v>", 1)), err: "the workbook cannot be read"},
	})
}
