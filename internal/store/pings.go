package store

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

const (
	// pingInterval is the least time between two fetches that pings cause.
	pingInterval = time.Minute
	// maxPinged is the most sources that one address or host stands for, so that
	// a ping for a platform's home page does not fetch all its blogs.
	maxPinged = 100
	// indexedRunes is how much of an address the indexes hold.
	indexedRunes = 200
)

// pingable is what a source o must be for a ping to change anything, given never as $1.
const pingable = "o.due_at + 0 < $1 AND NOT EXISTS (SELECT 1 FROM pings WHERE source_id = o.id AND pending)"

const (
	selectByAddress = "SELECT id FROM sources o WHERE host = ANY($3) AND substr(url, 1, 200) = ANY($4) AND " + pingable + " LIMIT $2"
	selectBySite    = "SELECT id FROM sources o WHERE substr(site_url, 1, 200) = ANY($3) AND " + pingable + " LIMIT $2"
	selectByHost    = "SELECT id FROM sources o WHERE host = ANY($2) LIMIT $1"
)

// spellings returns the hosts and the addresses that mean the same as one:
// with either scheme, and with or without "www." and a final slash.
func spellings(address string) (hosts, addresses []string) {
	u, err := fetch.ParseURL(address)
	if err != nil {
		return nil, nil
	}
	bare, path, query := strings.TrimPrefix(fetch.Host(u), "www."), strings.TrimSuffix(u.EscapedPath(), "/"), ""
	if u.RawQuery != "" {
		query = "?" + u.RawQuery
	}
	hosts = []string{bare, "www." + bare}
	for _, host := range hosts {
		for _, start := range []string{"http://" + host + path, "https://" + host + path} {
			addresses = append(addresses, indexedPart(start+query), indexedPart(start+"/"+query))
		}
	}
	return hosts, addresses
}

func indexedPart(address string) string {
	return strings.ToValidUTF8(fmt.Sprintf("%.*s", indexedRunes, address), "\uFFFD")
}

// SourcesAt returns the polled sources that have an address as their own or as
// their site's, but for those that a ping is already waiting for.
func (s *Store) SourcesAt(ctx context.Context, address string) ([]int64, error) {
	hosts, addresses := spellings(address)
	if hosts == nil {
		return nil, nil
	}
	own, err := column[int64](s.read(ctx), selectByAddress, Never(), maxPinged, hosts, addresses)
	if err != nil {
		return nil, err
	}
	sites, err := column[int64](s.read(ctx), selectBySite, Never(), maxPinged, addresses)
	return append(own, sites...), err
}

// SourcesBeside returns the sources on an address's host, or none if those are
// so many that it must be a platform's.
func (s *Store) SourcesBeside(ctx context.Context, address string) ([]int64, error) {
	hosts, _ := spellings(address)
	if hosts == nil {
		return nil, nil
	}
	all, err := column[int64](s.read(ctx), selectByHost, maxPinged+1, hosts)
	if len(all) > maxPinged {
		return nil, err
	}
	return all, err
}

// NotePings requests each of the sources now or, if a ping has done so within
// the last minute, leaves that to [Store.ReleasePings].
func (s *Store) NotePings(ctx context.Context, sources []int64) error {
	return s.writeSources(ctx, distinct(sources), func(tx *tx, sources []int64) error {
		err := tx.exec(`INSERT INTO pings (source_id, next_at, pending) SELECT id, 0, true FROM sources o WHERE id = ANY($2) AND `+pingable+`
			ON CONFLICT (source_id) DO UPDATE SET pending = true`, Never(), sources)
		if err != nil {
			return err
		}
		return tx.releasePings(sources)
	})
}

// ReleasePings requests the sources whose pings have waited long enough.
func (s *Store) ReleasePings(ctx context.Context) error {
	due, err := column[int64](s.read(ctx), "SELECT source_id FROM pings WHERE pending AND next_at <= $1", s.Now())
	if err != nil {
		return err
	}
	return s.writeSources(ctx, due, (*tx).releasePings)
}

func (tx *tx) releasePings(sources []int64) error {
	released, err := column[int64](tx.conn, `UPDATE pings SET pending = false, next_at = $3
		WHERE source_id = ANY($1) AND pending AND next_at + 0 <= $2 RETURNING source_id`, sources, tx.now, tx.now.Add(pingInterval))
	if err != nil || len(released) == 0 {
		return err
	}
	return tx.askChanged(released)
}
