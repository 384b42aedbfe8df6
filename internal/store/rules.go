package store

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/search"
)

// maxRules is the most rules that an account may have, as each is tried on every new item.
const maxRules = 500

// An Action is what a rule does. Its text is stored.
type Action string

// The actions.
const (
	HideAction    Action = "hide"
	ReadAction    Action = "read"
	StarAction    Action = "star"
	TagAction     Action = "tag"
	WebhookAction Action = "webhook"
)

// A Rule acts on each new item that its query finds, in the commit that adds the item.
type Rule struct {
	ID int64
	// SubscriptionID is 0 for a rule of the whole account.
	SubscriptionID int64
	// Query is in the search language. Only for one subscription may it be blank, and find everything.
	Query  string
	Action Action
	// Argument is the tag's name or the webhook's address.
	Argument string
	// Secret signs a webhook's calls, and Failure says why the last of them failed.
	Secret, Failure string

	account int64
}

const ruleColumns = "r.id, r.subscription_id, r.query, r.action, r.argument, r.secret, r.failure, r.account_id"

func (r *Rule) fields() row {
	return row{&r.ID, &r.SubscriptionID, &r.Query, (*string)(&r.Action), &r.Argument, &r.Secret, &r.Failure, &r.account}
}

func (r *Rule) complete() (err error) {
	switch r.Query = strings.TrimSpace(r.Query); {
	case r.Query == "" && r.SubscriptionID == 0:
		return fault.Invalid.Errorf("a rule for all feeds needs words to look for")
	case utf8.RuneCountInString(r.Query) > maxQuery:
		return fault.Invalid.Errorf("a rule's query may have at most %d characters", maxQuery)
	}
	switch r.Action {
	case HideAction, ReadAction, StarAction:
		r.Argument = ""
	case TagAction:
		r.Argument, err = tagName(r.Argument)
	case WebhookAction:
		r.Secret = rand.Text()
	default:
		err = fault.Invalid.Errorf("a rule cannot %q", r.Action)
	}
	return err
}

// Rules returns the account's rules, oldest first.
func (l *Library) Rules(ctx context.Context) ([]Rule, error) {
	return rulesOf(l.read(ctx), []int64{l.account})
}

func rulesOf(c conn, accounts []int64) ([]Rule, error) {
	return list(c, (*Rule).fields, "SELECT "+ruleColumns+" FROM rules r WHERE account_id = ANY($1) ORDER BY id", accounts)
}

// InsertRule adds a rule whose webhook, if any, the caller has checked, and has
// it act on some items that the account already has.
func (l *Library) InsertRule(ctx context.Context, r Rule, items []int64) (Rule, error) {
	r.account = l.account
	if err := r.complete(); err != nil {
		return r, err
	}
	err := l.write(ctx, func(tx *tx) error {
		var n int
		if err := tx.get("SELECT count(*) FROM rules WHERE account_id = $1", l.account).scan(&n); err != nil {
			return err
		}
		if n >= maxRules {
			return fault.Invalid.Errorf("an account may have at most %d rules; join some with OR", maxRules)
		}
		var subscription *int64
		if r.SubscriptionID != 0 {
			if _, err := l.subscription(tx.conn, r.SubscriptionID); err != nil {
				return err
			}
			subscription = &r.SubscriptionID
		}
		err := tx.get("INSERT INTO rules (account_id, subscription_id, query, action, argument, secret) VALUES ($1, $2, $3, $4, $5, $6) RETURNING id",
			l.account, subscription, r.Query, string(r.Action), r.Argument, r.Secret).scan(&r.ID)
		if err != nil {
			return err
		}
		return tx.act(r, items)
	})
	return r, err
}

// DeleteRule removes a rule, and brings back the items that it alone was hiding.
func (l *Library) DeleteRule(ctx context.Context, id int64) error {
	return l.write(ctx, func(tx *tx) error {
		hidden, err := column[int64](tx.conn, `SELECT item_id FROM hidings h WHERE rule_id = $1
			AND NOT EXISTS (SELECT 1 FROM hidings WHERE item_id = h.item_id AND rule_id <> $1)`, id)
		if err != nil {
			return err
		}
		if err := tx.changeOne("rule", "DELETE FROM rules WHERE account_id = $1 AND id = $2", l.account, id); err != nil {
			return err
		}
		_, err = tx.mark(withIDs(hidden), Undismiss)
		return err
	})
}

// receive delivers items from a source, and applies their accounts' rules.
func (tx *tx) receive(arrivals []arrival) error {
	if err := tx.deliver(arrivals); err != nil || len(arrivals) == 0 {
		return err
	}
	rules, err := rulesOf(tx.conn, distinct(pluck(arrivals, func(a arrival) int64 { return a.to.account })))
	if err != nil || len(rules) == 0 {
		return err
	}
	matched, err := tx.match(rules, arrivals)
	if err != nil {
		return err
	}
	for i, r := range rules {
		if err := tx.act(r, matched[i]); err != nil {
			return err
		}
	}
	return nil
}

// match returns the items that each rule finds among the arrivals.
func (tx *tx) match(rules []Rule, arrivals []arrival) ([][]int64, error) {
	queries, byAccount := make([]search.Query, len(rules)), map[int64][]int{}
	for i, r := range rules {
		queries[i], byAccount[r.account] = search.Parse(r.Query), append(byAccount[r.account], i)
	}
	applies := func(rule int, a arrival) bool {
		r := &rules[rule]
		// An archive is no news to call anyone about.
		return (r.SubscriptionID == 0 || r.SubscriptionID == a.to.id) && (a.unread || r.Action != WebhookAction)
	}
	byEntry := map[int64][]arrival{}
	var entries []offer
	for _, a := range arrivals {
		if slices.ContainsFunc(byAccount[a.to.account], func(rule int) bool { return applies(rule, a) }) {
			if byEntry[a.entry] == nil {
				entries = append(entries, a.offer)
			}
			byEntry[a.entry] = append(byEntry[a.entry], a)
		}
	}
	matched := make([][]int64, len(rules))
	err := tx.eachSubject(entries, func(entry int64, subject *search.Subject) {
		for _, a := range byEntry[entry] {
			var marks []search.Mark
			if a.unread {
				marks = append(marks, search.Unread)
			}
			for _, rule := range byAccount[a.to.account] {
				if applies(rule, a) && subject.Matches(queries[rule], marks...) {
					matched[rule] = append(matched[rule], a.item)
				}
			}
		}
	})
	return matched, err
}

// eachSubject prepares offered entries for queries. It reads only those that came without their text.
func (tx *tx) eachSubject(offers []offer, fn func(entry int64, subject *search.Subject)) error {
	var toRead []int64
	for _, o := range offers {
		if o.document == nil {
			toRead = append(toRead, o.entry)
			continue
		}
		doc := *o.document
		doc.Date = o.sortedAt
		fn(o.entry, tx.store.analyzer.Subject(&doc))
	}
	if len(toRead) == 0 {
		return nil
	}
	var item Item
	return tx.each(append(row{&item.EntryID, &item.Date}, tx.store.contentFields(&item.Content)...), func() error {
		fn(item.EntryID, tx.store.Subject(&item))
		return nil
	}, "SELECT e.id, e.sorted_at, "+contentColumns+", c.body FROM entries e JOIN contents c ON c.entry_id = e.id WHERE e.id = ANY($1)", toRead)
}

// act does what a rule says to items of its account.
func (tx *tx) act(r Rule, items []int64) (err error) {
	if len(items) == 0 {
		return nil
	}
	these := withIDs(items)
	switch r.Action {
	case HideAction:
		if _, err = tx.mark(these, Dismiss); err == nil {
			err = tx.insertAll("hidings (rule_id, item_id)", "", pluck(items, func(item int64) row { return row{r.ID, item} }))
		}
	case ReadAction:
		_, err = tx.mark(these, MarkRead)
	case StarAction:
		_, err = tx.mark(these, Star)
	case TagAction:
		err = tx.tag(r.account, items, r.Argument)
	case WebhookAction:
		err = tx.callWebhook(r, items)
	}
	return err
}
