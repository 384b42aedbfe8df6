package store

import (
	"context"
	"encoding/hex"
	"errors"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/queue"
)

// The limits of one portal's hub, to which anyone may subscribe.
const (
	MaxHubSubscribers = 10_000
	MaxHubPerHost     = 250
	// MaxHubSearches bounds the topics with a query, as each change runs them all.
	MaxHubSearches = 500
	// MaxHubFeeds bounds the others. A server without a public address has three
	// under any host name that a request gives.
	MaxHubFeeds = 60
)

// A HubRequest is the job of asking a subscriber whether it meant what the hub was sent.
type HubRequest struct {
	// Portal is a name, and Topic the self address of one of its feeds.
	Portal string `json:"portal"`
	Topic  string `json:"topic"`
	// Spelling is the topic as the subscriber wrote it.
	Spelling string `json:"spelling"`
	Callback string `json:"callback"`
	// Host is the callback's.
	Host   string `json:"host"`
	Secret []byte `json:"secret,omitempty"`
	// Lease is 0 for a request to leave.
	Lease time.Duration `json:"lease"`
	// Digest is that of the topic's document when the request was Received.
	Received time.Time `json:"received"`
	Digest   string    `json:"digest"`
}

// A PortalChange is the job of finding which of a portal's topics have changed.
type PortalChange struct {
	Folder int64 `json:"folder"`
}

// A HubDelivery is the job of sending an edition of a topic to one subscriber.
type HubDelivery struct {
	Subscriber int64 `json:"subscriber"`
	Edition    int64 `json:"edition"`
}

// Kind implements [queue.Job].
func (HubRequest) Kind() string { return "hub_request" }

// Kind implements [queue.Job].
func (PortalChange) Kind() string { return "portal_change" }

// Kind implements [queue.Job].
func (HubDelivery) Kind() string { return "hub_delivery" }

// A Topic is one of a portal's feeds that has subscribers.
type Topic struct {
	ID          int64
	Portal, URL string
	// Edition counts the changes of its document, and Digest stands for the latest.
	Edition int64
	Digest  string
}

const (
	topicColumns = "t.id, t.portal, t.url, t.edition, t.digest"
	// A topic sleeps while its portal is withdrawn, or has another name.
	publishedTopics = "hub_topics t JOIN portals p ON p.folder_id = t.folder_id AND p.name = t.portal"
)

func (t *Topic) fields() row { return row{&t.ID, &t.Portal, &t.URL, &t.Edition, &t.Digest} }

// An Edition is a topic's document.
type Edition struct {
	MediaType string
	Body      []byte
}

// A HubSubscriber is a callback whose lease on a topic is running.
type HubSubscriber struct {
	Topic
	Callback string
	Secret   []byte
}

// QueueHubRequest queues a request, unless it would pass one of the hub's limits.
func (s *Store) QueueHubRequest(ctx context.Context, r HubRequest) error {
	if r.Lease > 0 {
		if err := hubHasRoom(s.read(ctx), r, s.Now()); err != nil {
			return err
		}
	}
	return s.write(ctx, func(tx *tx) error { return tx.enqueue(r) })
}

// hubHasRoom fails with [fault.Forbidden] at a limit. There is always room to renew.
func hubHasRoom(c conn, r HubRequest, now time.Time) error {
	var all, atHost, ofTopic, same, searches, topics int
	err := c.get(`SELECT count(*), count(*) FILTER (WHERE s.host = $3), count(*) FILTER (WHERE t.url = $4),
			count(*) FILTER (WHERE t.url = $4 AND s.callback = $5), count(DISTINCT t.id) FILTER (WHERE strpos(t.url, '?') > 0), count(DISTINCT t.id)
		FROM `+publishedTopics+` JOIN hub_subscribers s ON s.topic_id = t.id WHERE p.name = $1 AND s.expires_at > $2`,
		r.Portal, now, r.Host, r.Topic, r.Callback).scan(&all, &atHost, &ofTopic, &same, &searches, &topics)
	switch isSearch := strings.Contains(r.Topic, "?"); {
	case err != nil || same > 0:
		return err
	case all >= MaxHubSubscribers:
		return fault.Forbidden.Errorf("this portal has its limit of %d subscriptions", MaxHubSubscribers)
	case atHost >= MaxHubPerHost:
		return fault.Forbidden.Errorf("%s has its limit of %d subscriptions to this portal", r.Host, MaxHubPerHost)
	case ofTopic == 0 && isSearch && searches >= MaxHubSearches:
		return fault.Forbidden.Errorf("this portal has subscribers to its limit of %d different searches", MaxHubSearches)
	case ofTopic == 0 && !isSearch && topics-searches >= MaxHubFeeds:
		return fault.Forbidden.Errorf("this portal's feeds have subscribers at their limit of %d different addresses", MaxHubFeeds)
	}
	return nil
}

// GrantHubRequest carries out a request that its subscriber confirmed at a time.
func (s *Store) GrantHubRequest(ctx context.Context, r HubRequest, confirmed time.Time) error {
	if r.Lease == 0 {
		return s.exec(ctx, `DELETE FROM hub_subscribers WHERE callback = $3 AND topic_id IN
			(SELECT t.id FROM `+publishedTopics+` WHERE p.name = $1 AND t.url = $2)`, r.Portal, r.Topic, r.Callback)
	}
	p, err := s.PortalNamed(ctx, r.Portal)
	if err != nil {
		return err
	}
	// With the account's lock, a change to the portal either sees the topic or precedes the PortalChange below.
	return s.Library(p.AccountID).write(ctx, func(tx *tx) error {
		if err := hubHasRoom(tx.conn, r, tx.now); err != nil {
			return err
		}
		var t Topic
		err := tx.get(`INSERT INTO hub_topics (folder_id, portal, url, edition, digest, media_type, body) VALUES ($1, $2, $3, 0, $4, '', '')
			ON CONFLICT (folder_id, url) DO UPDATE SET portal = excluded.portal RETURNING id, edition, digest`,
			p.Folder, p.Name, r.Topic, r.Digest).scan(&t.ID, &t.Edition, &t.Digest)
		if err != nil {
			return err
		}
		var subscriber int64
		err = tx.get(`INSERT INTO hub_subscribers (topic_id, callback, host, secret, expires_at) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (topic_id, callback) DO UPDATE SET secret = excluded.secret, expires_at = excluded.expires_at RETURNING id`,
			t.ID, r.Callback, r.Host, hex.EncodeToString(r.Secret), confirmed.Add(r.Lease)).scan(&subscriber)
		if err != nil {
			return err
		}
		// The feed may have changed while the subscriber was being asked.
		if t.Edition > 0 && t.Digest != r.Digest {
			return tx.enqueue(PortalChange{p.Folder}, HubDelivery{subscriber, t.Edition})
		}
		return tx.enqueue(PortalChange{p.Folder})
	})
}

// reviseTopics queues a change for each of the folders that has topics. The
// query lists them by one argument.
func (tx *tx) reviseTopics(folders string, arg any) error {
	changed, err := column[int64](tx.conn, "SELECT DISTINCT folder_id FROM hub_topics WHERE folder_id IN ("+folders+")", arg)
	if err != nil {
		return err
	}
	return tx.enqueue(pluck(changed, func(folder int64) queue.Job { return PortalChange{folder} })...)
}

// revisePortals notes that a locked account's portals may have other members or settings.
func (tx *tx) revisePortals(account int64) error {
	return tx.reviseTopics("SELECT id FROM folders WHERE account_id = $1", account)
}

// Topics returns those of a published folder, the plain feeds first. It forgets
// leases that have ended, and topics that have no other.
func (s *Store) Topics(ctx context.Context, folder int64) ([]Topic, error) {
	const lapsed = `SELECT id FROM hub_topics t WHERE folder_id = $1 AND
		coalesce((SELECT min(expires_at) FROM hub_subscribers WHERE topic_id = t.id), 0) <= $2`
	topics, err := column[int64](s.read(ctx), lapsed, folder, s.Now())
	if err == nil && len(topics) > 0 {
		err = s.write(ctx, func(tx *tx) error { return tx.pruneTopics(topics) })
	}
	if err != nil {
		return nil, err
	}
	return list(s.read(ctx), (*Topic).fields, "SELECT "+topicColumns+" FROM "+publishedTopics+" WHERE t.folder_id = $1 ORDER BY length(t.url), t.id", folder)
}

func (tx *tx) pruneTopics(topics []int64) error {
	// First, so that a subscriber who is being added is seen below.
	if err := tx.exec("SELECT 1 FROM hub_topics WHERE id = ANY($1) ORDER BY id FOR UPDATE", topics); err != nil {
		return err
	}
	if err := tx.exec("DELETE FROM hub_subscribers WHERE topic_id = ANY($1) AND expires_at <= $2", topics, tx.now); err != nil {
		return err
	}
	return tx.exec("DELETE FROM hub_topics AS t WHERE id = ANY($1) AND NOT EXISTS (SELECT 1 FROM hub_subscribers WHERE topic_id = t.id)", topics)
}

// ErrOvertaken says that a topic has changed or gone since it was read.
var ErrOvertaken = errors.New("the topic has changed meanwhile")

// Issue makes a document the next edition of a topic, and queues its deliveries.
func (s *Store) Issue(ctx context.Context, t Topic, digest string, e Edition) (Topic, error) {
	t.Edition, t.Digest = t.Edition+1, digest
	return t, s.write(ctx, func(tx *tx) error {
		n, err := tx.change("UPDATE hub_topics SET edition = $2, digest = $3, media_type = $4, body = $5 WHERE id = $1 AND edition + 1 = $2",
			t.ID, t.Edition, digest, e.MediaType, e.Body)
		if err != nil {
			return err
		} else if n == 0 {
			return ErrOvertaken
		}
		subscribers, err := column[int64](tx.conn, "SELECT id FROM hub_subscribers WHERE topic_id = $1", t.ID)
		if err != nil {
			return err
		}
		return tx.enqueue(pluck(subscribers, func(id int64) queue.Job { return HubDelivery{id, t.Edition} })...)
	})
}

// Recipient returns whom a delivery is for. It fails with [fault.NotFound] if
// the lease is over, the portal is withdrawn, or a later edition is on its way.
func (s *Store) Recipient(ctx context.Context, d HubDelivery) (to HubSubscriber, err error) {
	var secret string
	err = s.read(ctx).get("SELECT "+topicColumns+", s.callback, s.secret FROM "+publishedTopics+
		" JOIN hub_subscribers s ON s.topic_id = t.id WHERE s.id = $1 AND t.edition = $2 AND s.expires_at > $3",
		d.Subscriber, d.Edition, s.Now()).find("subscriber", append(to.fields(), &to.Callback, &secret)...)
	if err == nil {
		to.Secret, err = hex.DecodeString(secret)
	}
	return to, err
}

// Edition returns a topic's document, or [fault.NotFound] if it has a later one.
func (s *Store) Edition(ctx context.Context, t Topic) (e Edition, err error) {
	err = s.read(ctx).get("SELECT media_type, body FROM hub_topics WHERE id = $1 AND edition = $2", t.ID, t.Edition).find("edition", &e.MediaType, &e.Body)
	return e, err
}

// DropHubSubscriber ends a lease.
func (s *Store) DropHubSubscriber(ctx context.Context, id int64) error {
	return s.exec(ctx, "DELETE FROM hub_subscribers WHERE id = $1", id)
}
