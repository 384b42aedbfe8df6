package notify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

// MaxSubmission is the most addresses that one [Submission] may hold.
const MaxSubmission = 10_000

// A Submission is the body of an IndexNow request.
type Submission struct {
	Host string `json:"host"`
	Key  string `json:"key"`
	// KeyLocation is the address of the file that holds the key. It vouches
	// only for the addresses in its folder.
	KeyLocation string   `json:"keyLocation,omitempty"`
	URLs        []string `json:"urlList"`
}

// CheckKey returns an error unless key has the form of an IndexNow key.
func CheckKey(key string) error {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-"
	if len(key) < 8 || len(key) > 128 || strings.Trim(key, allowed) != "" {
		return errors.New("an IndexNow key is 8 to 128 letters, digits and hyphens")
	}
	return nil
}

// Submit tells a search engine of added, changed and removed addresses.
func (s Speaker) Submit(ctx context.Context, endpoint string, submission Submission) (string, error) {
	body, err := json.Marshal(submission)
	if err != nil {
		return "", err
	}
	reply, err := s.post(ctx, endpoint, "application/json; charset=utf-8", body)
	switch status := fetch.Status(err); {
	case status == http.StatusForbidden:
		return "", fmt.Errorf("answered %d: it did not find the key in the site's key file; is that deployed?", status)
	case status == http.StatusUnprocessableEntity:
		return "", fmt.Errorf("answered %d: the addresses are not those of the key's site, or the key is malformed", status)
	case reply.status == http.StatusAccepted:
		return reply.String() + ", and the key is yet to be checked", err
	}
	return reply.String(), err
}
