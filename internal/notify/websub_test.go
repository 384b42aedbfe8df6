package notify_test

import (
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/notify"
)

func TestSignatures(t *testing.T) {
	const secret, body = "key", "<feed/>"
	const sha256 = "sha256=1024b4348490f3a9f5456a4f474a1db3fc482391906590310fbbe0ad71f86d8a"
	if got := notify.Sign(secret, []byte(body)); got != sha256 {
		t.Errorf("Sign = %s", got)
	}
	// The sums are those of "openssl dgst -hmac".
	for signature, want := range map[string]bool{
		sha256: true,
		"SHA1=aae08827d06d53607772c7ccb77533e223a6572f":                                                                                           true,
		"sha384=ee9c03dd7a76242e5a80bf9e4e95bc252c41297505b5af7f1d72dc4f0ba53f5bc962749b1c35b8a5ccf31aa215d6747e":                                 true,
		"sha512=941f9c2b51a75214be370c5ece480f01a4f624b90a02e5ada7edcafbbf39c7248db687a562e5cc86fe3aaa4e3d40c8fb4b4d1858c2912edebc9a96b74d142313": true,
		"md5=6139ebca7ba7d5e9c75995607894767f":                                                                                                    false,
		sha256[:len(sha256)-2]:                                                                                                                    false,
		sha256 + "x":                                                                                                                              false,
		"sha256=":                                                                                                                                 false,
		"":                                                                                                                                        false,
	} {
		if got := notify.Verify(secret, signature, []byte(body)); got != want {
			t.Errorf("Verify(%q) = %v", signature, got)
		}
	}
}
