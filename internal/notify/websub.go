package notify

import (
	"context"
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"net/url"
	"strings"
)

// SignatureHeader carries the signature of a WebSub delivery.
const SignatureHeader = "X-Hub-Signature"

// Sign returns the signature of a body under a secret: "sha256=" and its HMAC in hexadecimal.
func Sign(secret string, body []byte) string {
	return "sha256=" + hex.EncodeToString(mac(sha256.New, secret, body))
}

// Verify reports whether a signature, by any of WebSub's four methods, is that of a body under a secret.
func Verify(secret, signature string, body []byte) bool {
	name, digits, _ := strings.Cut(strings.TrimSpace(signature), "=")
	method := map[string]func() hash.Hash{"sha1": sha1.New, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New}[strings.ToLower(name)]
	sum, err := hex.DecodeString(digits)
	return method != nil && err == nil && hmac.Equal(sum, mac(method, secret, body))
}

func mac(method func() hash.Hash, secret string, body []byte) []byte {
	h := hmac.New(method, []byte(secret))
	h.Write(body)
	return h.Sum(nil)
}

// Publish tells a WebSub hub that a topic has changed.
func (s Speaker) Publish(ctx context.Context, hub, topic string) (string, error) {
	// The standard leaves this request open, and hubs differ on the topic's name.
	reply, err := s.postForm(ctx, hub, url.Values{"hub.mode": {"publish"}, "hub.url": {topic}, "hub.topic": {topic}})
	return reply.String(), err
}
