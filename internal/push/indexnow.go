package push

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/notify"
	"github.com/sheaf-feeds/sheaf/internal/ration"
)

const (
	// maxMatched is how many of a submission's addresses and folders are looked up.
	maxMatched = 100
	// maxDepth is how far below its host's root a site may be.
	maxDepth = 5
	// keyLasts is how long a key that was found is believed, and maxKeys how many are.
	keyLasts = time.Hour
	maxKeys  = 10_000
	// A host is asked for its key file keyBurst times in a row, then once a minute.
	keyBurst    = 5
	keyPatience = 10 * time.Second
)

// Submit takes an IndexNow submission. Its error's kind gives the protocol's
// status: [fault.Invalid] if it is malformed, [fault.Unreadable] for a foreign
// address or an ill-formed key, [fault.Forbidden] if the site lacks the key.
// The key is checked whether or not anything here concerns the site.
func (l *Listener) Submit(ctx context.Context, s notify.Submission) error {
	keyFile, pages, err := vetSubmission(s)
	if err != nil {
		return err
	}
	if err := l.checkKey(ctx, keyFile, s.Key); err != nil {
		return err
	}
	return l.queue(ping{addresses: withFolders(pages), host: keyFile.String()})
}

func vetSubmission(s notify.Submission) (keyFile *url.URL, pages []*url.URL, err error) {
	if s.Host == "" || s.Key == "" || len(s.URLs) == 0 || len(s.URLs) > notify.MaxSubmission {
		return nil, nil, fault.Invalid.Errorf("a submission needs a host, a key, and from 1 to %d addresses", notify.MaxSubmission)
	}
	if err := notify.CheckKey(s.Key); err != nil {
		return nil, nil, fault.Unreadable.Errorf("%w", err)
	}
	for _, address := range s.URLs {
		page, err := fetch.ParseURL(address)
		if err != nil || len(address) > maxAddress {
			return nil, nil, fault.Invalid.Errorf("each address must be a web address of at most %d bytes", maxAddress)
		}
		pages = append(pages, page)
	}
	keyFile, err = fetch.ParseURL(cmp.Or(s.KeyLocation, pages[0].Scheme+"://"+pages[0].Host+"/"+s.Key+".txt"))
	// A stranger must not have this server call just any address.
	if err != nil || len(s.KeyLocation) > maxAddress || keyFile.User != nil || keyFile.RawQuery != "" || path.Ext(keyFile.Path) != ".txt" {
		return nil, nil, fault.Invalid.Errorf("keyLocation must be the web address of a .txt file, without a query")
	}
	host, folder := fetch.Host(keyFile), strings.TrimSuffix(path.Dir(keyFile.Path), "/")+"/"
	named := strings.EqualFold(s.Host, keyFile.Host) || strings.EqualFold(s.Host, keyFile.Hostname())
	if !named || slices.ContainsFunc(pages, func(page *url.URL) bool {
		return fetch.Host(page) != host || !strings.HasPrefix(page.Path+"/", folder)
	}) {
		return nil, nil, fault.Unreadable.Errorf("every address must be on the host, and in the folder of the key's file")
	}
	return keyFile, pages, nil
}

// withFolders returns pages and the folders that they are in, any of which may
// be a feed's site. If there are too many, the nearest to the root are kept.
func withFolders(pages []*url.URL) (addresses []string) {
	seen := map[string]bool{}
	for depth := range maxDepth + 1 {
		for _, page := range pages {
			address := page.String()
			if parts := strings.SplitN(page.EscapedPath(), "/", depth+2); len(parts) == depth+2 {
				address = page.Scheme + "://" + page.Host + strings.Join(parts[:depth+1], "/") + "/"
			}
			if !seen[address] {
				seen[address], addresses = true, append(addresses, address)
			}
			if len(addresses) == maxMatched {
				return addresses
			}
		}
	}
	return addresses
}

// keys remembers the keys that sites have shown.
type keys struct {
	checks *ration.Ration[string]

	mu    sync.Mutex
	found map[[2]string]time.Time // by file and key
}

func newKeys(now func() time.Time) *keys {
	return &keys{checks: ration.New[string](keyBurst, time.Minute, now), found: map[[2]string]time.Time{}}
}

func (k *keys) foundAt(file, key string) time.Time {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.found[[2]string{file, key}]
}

func (k *keys) note(file, key string, now time.Time) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.found) >= maxKeys {
		clear(k.found)
	}
	k.found[[2]string{file, key}] = now
}

func (l *Listener) checkKey(ctx context.Context, keyFile *url.URL, key string) error {
	file, now := keyFile.String(), l.store.Now()
	if now.Sub(l.keys.foundAt(file, key)) < keyLasts {
		return nil
	}
	if !l.keys.checks.Take(fetch.Host(keyFile), 1) {
		return fault.Throttled.Errorf("this site's key was looked for too often; try again in a minute")
	}
	ctx, stop := context.WithTimeout(ctx, keyPatience)
	defer stop()
	var text []byte
	response, err := l.client.Do(ctx, fetch.Request{URL: file, Accept: "text/plain", StayOnSite: true, MaxBytes: 1 << 10})
	if err == nil {
		text, err = response.Bytes()
	}
	// One answer for every failure, or this would tell a stranger about hosts and ports.
	if err != nil || strings.Trim(string(text), "\ufeff \t\r\n") != key {
		return fault.Forbidden.Errorf("the key's file cannot be read, or holds something else")
	}
	l.keys.note(file, key, now)
	return nil
}
