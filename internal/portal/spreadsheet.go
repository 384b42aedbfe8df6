package portal

import (
	"archive/zip"
	"bufio"
	"encoding/csv"
	"encoding/xml"
	"hash/crc32"
	"io"
	"iter"
	"strings"
)

// eachRow gives write a heading, and then the cells of each entry.
func eachRow(hits iter.Seq2[*Hit, error], write func(cells []string) error) error {
	if err := write([]string{"title", "link", "date", "member", "author", "language", "keywords", "excerpt"}); err != nil {
		return err
	}
	for h, err := range hits {
		if err != nil {
			return err
		}
		if err := write([]string{h.Title, h.Link, h.Day(), h.Member.Title, h.Author, h.Language, strings.Join(h.Keywords, ", "), h.Excerpt}); err != nil {
			return err
		}
	}
	return nil
}

// WriteCSV writes a table of entries for a spreadsheet.
func WriteCSV(w io.Writer, hits iter.Seq2[*Hit, error]) error {
	if _, err := io.WriteString(w, "\ufeff"); err != nil { // without which Excel does not read UTF-8
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	err := eachRow(hits, func(cells []string) error {
		for i, cell := range cells {
			cells[i] = inert(cell)
		}
		return out.Write(cells)
	})
	if err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}

// inert keeps a cell from running as a formula. Where the locale's separator is
// the semicolon, a spreadsheet starts a new cell after each one.
func inert(cell string) string {
	parts := strings.Split(strings.Join(strings.Fields(cell), " "), ";")
	for i, part := range parts {
		if start := strings.TrimLeft(part, ` "`); strings.IndexAny(start, "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

// ODSType is the media type of an OpenDocument spreadsheet.
const ODSType = "application/vnd.oasis.opendocument.spreadsheet"

const (
	odsManifest = xml.Header + `<manifest:manifest xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0" manifest:version="1.2">
<manifest:file-entry manifest:full-path="/" manifest:media-type="` + ODSType + `"/>
<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/>
</manifest:manifest>`
	odsStart = xml.Header + `<office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" office:version="1.2"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0" xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0">
<office:body><office:spreadsheet><table:table table:name="entries"><table:table-column/>`
	odsEnd = `</table:table></office:spreadsheet></office:body></office:document-content>`
)

// WriteODS writes the table of [WriteCSV] as an OpenDocument spreadsheet. Each
// cell is typed as text, so none can run as a formula.
func WriteODS(w io.Writer, hits iter.Seq2[*Hit, error]) error {
	archive := zip.NewWriter(w)
	if err := startODS(archive); err != nil {
		return err
	}
	content, err := archive.Create("content.xml")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(content) // which keeps its first error for the next write
	_, _ = out.WriteString(odsStart)
	err = eachRow(hits, func(cells []string) error {
		_, _ = out.WriteString("<table:table-row>")
		for _, cell := range cells {
			_, _ = out.WriteString(`<table:table-cell office:value-type="string"><text:p>`)
			_ = xml.EscapeText(out, []byte(cell))
			_, _ = out.WriteString("</text:p></table:table-cell>")
		}
		_, err := out.WriteString("</table:table-row>\n")
		return err
	})
	if err != nil {
		return err
	}
	_, _ = out.WriteString(odsEnd)
	if err := out.Flush(); err != nil {
		return err
	}
	return archive.Close()
}

// startODS writes the files that never change. The media type must come first, and unpacked.
func startODS(archive *zip.Writer) error {
	for _, file := range [...]struct{ name, text string }{{"mimetype", ODSType}, {"META-INF/manifest.xml", odsManifest}} {
		size := uint64(len(file.text))
		w, err := archive.CreateRaw(&zip.FileHeader{Name: file.name, CRC32: crc32.ChecksumIEEE([]byte(file.text)), CompressedSize64: size, UncompressedSize64: size})
		if err != nil {
			return err
		}
		if _, err := io.WriteString(w, file.text); err != nil {
			return err
		}
	}
	return nil
}
