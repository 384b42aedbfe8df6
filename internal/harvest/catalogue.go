package harvest

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// A ScrutariData file describes a whole site, so it may be far larger than a feed.
const (
	maxCatalogueBytes = 1 << 30
	maxPieces         = 1000
)

// A catalogueMemo is what is kept of the data that was last stored whole.
type catalogueMemo struct {
	// Date is its header's, and RecheckAt when to download it again under the same date.
	Date      time.Time `json:"date,omitzero"`
	RecheckAt time.Time `json:"recheck_at,omitzero"`
	Hash      int64     `json:"hash,omitzero"`
	// DoubtedAt is since when the data has been suspiciously short.
	DoubtedAt time.Time `json:"doubted_at,omitzero"`
	// Large says that the source's own address gives the data.
	Large bool `json:"large,omitzero"`
}

// readHeader downloads a header's or an info file's data if its date says so.
func (p *poll) readHeader(got *download, s *survey) error {
	if s.partial != nil {
		return s.partial
	}
	p.memo.Rhythm.Every = day
	m, date, now := &p.memo.Catalogue, s.head.Updated, p.store.Now()
	if date.IsZero() || !date.Equal(m.Date) || !now.Before(m.RecheckAt) {
		// The header must be read again until its data is stored.
		p.outcome.Validators, m.Date = store.Validators{}, time.Time{}
		if err := p.readData(s.head, got.base); err != nil {
			return err
		}
		m.Date, m.RecheckAt = date, recheckAt(date.UnixMilli(), now)
	}
	if date.IsZero() || m.RecheckAt.Before(store.Never()) {
		got.validators = store.Validators{}
	}
	return nil
}

func (p *poll) readData(header *feed.Head, address string) error {
	pieces := header.Pieces
	if len(pieces) == 0 {
		pieces = []feed.Piece{{URL: feed.FirstLink(header.Links, feed.RelData)}}
		if !fetch.IsURL(pieces[0].URL) {
			return errors.New("the header gives no web address for its data: subscribe to the data file itself")
		}
	}
	if len(pieces) > maxPieces {
		return fmt.Errorf("the info file has more than %d pieces", maxPieces)
	}
	p.rest()
	joined := &joinedPieces{poll: p, pieces: pieces}
	defer joined.close()
	data, err := p.receive(joined, address, "")
	if err != nil {
		return err
	}
	defer data.close()
	data.base, data.charset = cmp.Or(joined.base, address), joined.charset
	if fetch.Status(data.cut) == http.StatusGone { // which is no reason to stop reading the header
		data.cut = errors.New(data.cut.Error())
	}
	if data.cut == nil && data.hash == p.memo.Catalogue.Hash {
		return nil
	}
	p.work()
	document := data.events(maxCatalogueBytes)
	s := surveyOf(document)
	if s.partial = cmp.Or(data.cut, s.partial); s.head == nil || s.head.Format != feed.ScrutariData {
		return fmt.Errorf("its data file: %w", cmp.Or(s.partial, errors.New("this is not ScrutariData")))
	}
	p.memo.Catalogue.Hash = 0
	if err := p.readCatalogue(document, s); err != nil {
		return fmt.Errorf("its data file: %w", err)
	}
	p.memo.Catalogue.Hash = data.hash
	return nil
}

// readOwnData stores a source that is itself the data. One that has proved too
// large for a feed is downloaded again as what it is.
func (p *poll) readOwnData(got *download, document events, s *survey) error {
	wasLarge := p.memo.Catalogue.Large
	if p.memo.Catalogue.Large = true; wasLarge || !errors.Is(s.partial, fetch.ErrTooLarge) && !errors.Is(s.partial, feed.ErrDecompressed) {
		return p.readCatalogue(document, s)
	}
	p.rest()
	whole, err := p.download()
	if err != nil {
		return err
	}
	err = p.take(whole)
	got.validators, got.movedTo = whole.validators, whole.movedTo
	return err
}

// readCatalogue stores ScrutariData, which is the whole truth about its site
// unless it is cut off or suddenly short: then it only adds.
func (p *poll) readCatalogue(document events, s *survey) error {
	known, err := p.store.AllKnown(p.ctx, p.lease.ID)
	if err != nil {
		return err
	}
	shown := 0
	for _, k := range known {
		if !k.Withdrawn {
			shown++
		}
	}
	p.memo.Rhythm.Every, p.outcome.Validators = day, store.Validators{}
	if doubtedAt := &p.memo.Catalogue.DoubtedAt; s.partial == nil && nearlyEmpty(len(s.keys), shown) {
		s.partial = doubt(doubtedAt, p.store.Now(), "the catalogue", len(s.keys), shown)
	} else {
		*doubtedAt = time.Time{}
	}
	s.head.Complete = true
	c := compare(s, known, p.store.Now())
	if err := p.write(document, s, c.writes, p.lease.SucceededAt.IsZero()); err != nil {
		return err
	}
	p.update.Listed, p.update.Withdrawn = c.listed, c.withdrawn
	if s.partial == nil || p.lease.Format == "" && len(s.keys) > 0 {
		p.outcome.Description = describe(p.lease.Origin, s.head)
		p.outcome.Description.About.Catalogue = s.head.Catalogue
	}
	return s.partial
}

// joinedPieces reads an info file's pieces as one document, fetching each in turn.
type joinedPieces struct {
	*poll
	pieces []feed.Piece
	// base and charset are those of the first piece that is fetched.
	base, charset string

	current  io.Reader
	response *fetch.Response
	size     int64
}

func (j *joinedPieces) Read(buffer []byte) (int, error) {
	for j.current == nil {
		if len(j.pieces) == 0 {
			return 0, io.EOF
		}
		if err := j.open(j.pieces[0]); err != nil {
			return 0, err
		}
		j.pieces = j.pieces[1:]
	}
	n, err := j.current.Read(buffer)
	if j.size += int64(n); errors.Is(err, io.EOF) {
		j.close()
		err = nil
	}
	return n, err
}

func (j *joinedPieces) open(piece feed.Piece) (err error) {
	if piece.URL == "" {
		j.current = strings.NewReader(piece.Text)
		return nil
	}
	request := j.request(piece.URL)
	request.MaxBytes = max(maxCatalogueBytes-j.size, 1)
	if j.response, err = j.client.Do(j.ctx, request); err != nil {
		return err
	}
	if j.base == "" {
		j.base, j.charset = j.response.URL.String(), j.response.Charset()
	}
	body := bufio.NewReader(j.response.Body)
	// Each piece may have been saved with a byte-order mark, which only the first may keep.
	if start, _ := body.Peek(len(byteOrderMark)); j.size > 0 && string(start) == byteOrderMark {
		_, _ = body.Discard(len(start)) // they are in the buffer
	}
	j.current = body
	return nil
}

const byteOrderMark = "\ufeff"

func (j *joinedPieces) close() {
	if j.response != nil {
		j.response.Close()
	}
	j.current, j.response = nil, nil
}
