package reader

import (
	"fmt"
	"io"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

// A transfer is how an import went.
type transfer struct {
	Result  string
	Refused []error
}

func transferPage(v *visit) error { return showTransfer(v, transfer{}) }

func showTransfer(v *visit, t transfer) error {
	return v.besideSources(v.view("transfer", "Import and export", t), "/settings")
}

// upload returns the one file of a form, as it arrives.
func (v *visit) upload() (io.Reader, error) {
	site.AllowUpload(v.w, v.r)
	parts, err := v.r.MultipartReader()
	if err == nil {
		var file io.Reader
		if file, err = parts.NextPart(); err == nil {
			return file, nil
		}
	}
	return nil, fault.Invalid.Errorf("choose a file to import")
}

func importFeeds(v *visit) error {
	file, err := v.upload()
	if err != nil {
		return err
	}
	report, err := v.user.ImportList(v.ctx, file)
	if err != nil {
		return err
	}
	return showTransfer(v, transfer{feedsAdded(report), report.Refused})
}

func feedsAdded(report app.ImportReport) string {
	text := "Subscribed to " + counted(report.Added, "new feed", "new feeds")
	if report.Existing > 0 {
		text += "; you already had " + grouped(report.Existing)
	}
	return text + "."
}

func importMarks(v *visit) error {
	file, err := v.upload()
	if err != nil {
		return err
	}
	report, err := v.user.ImportMarks(v.ctx, file)
	if err != nil {
		return err
	}
	entries := fmt.Sprintf("Imported %s: %s read, %s starred. ", counted(report.Entries, "entry", "entries"), grouped(report.Read), grouped(report.Starred))
	return showTransfer(v, transfer{entries + feedsAdded(report.ImportReport), report.Refused})
}

func exportFeeds(v *visit) error {
	return v.download("feeds.opml", "text/x-opml; charset=utf-8", func(w io.Writer) error { return v.user.ExportList(v.ctx, w) })
}

func exportMarks(v *visit) error {
	var only store.Filter
	if v.value("only") == "starred" {
		only.Starred = new(true)
	}
	return v.download("marks.jsonl.gz", "application/gzip", func(w io.Writer) error { return v.user.ExportMarks(v.ctx, w, only) })
}

func (v *visit) download(name, mediaType string, write func(io.Writer) error) error {
	v.w.Header().Set("Content-Disposition", "attachment; filename=sheaf-"+name)
	return v.site.Stream(v.w, v.r, mediaType, func() error { return write(v.w) })
}
