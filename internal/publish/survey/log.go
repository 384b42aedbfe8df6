package survey

import (
	"bytes"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

// A Log is a web server's access log, in the common, the combined or the
// extended (IIS) format.
type Log struct {
	// Glob names the files, and Charset their character set if not UTF-8.
	Glob, Charset string
}

// A request is what one line of a log says. A field that it lacks is empty.
type request struct {
	host, user, method, target, query, status []byte
}

func (l Log) read(ctx context.Context, s *Survey) error {
	r := logReader{Survey: s, seen: map[string]*Page{}}
	return eachFile(l.Glob, func(file string) error {
		const batch = 1 << 14
		var fields []string
		var understood, foreign bool
		err := s.eachLine(ctx, file, l.Charset, func(number int, line []byte) error {
			if number%batch == 0 {
				s.Progress("log lines read", batch)
			}
			var req request
			switch line = bytes.TrimLeft(line, "\ufeff\" \t"); {
			case bytes.HasPrefix(line, []byte("#Fields:")):
				fields = strings.FieldsFunc(strings.ToLower(string(line)), isLogSeparator)[1:]
			case len(line) == 0 || line[0] == '#':
			case req.readCommon(line) || req.readExtended(fields, line):
				understood = true
				r.add(&req)
			default:
				foreign = true
			}
			return nil
		})
		if err == nil && foreign && !understood {
			return errors.New(file + `: no line is in the common or the combined log format, and no "#Fields:" line names the columns of an IIS log`)
		}
		return err
	})
}

// isLogSeparator allows for the marks that a spreadsheet puts between fields.
func isLogSeparator(r rune) bool { return r == ' ' || r == '\t' || r == '"' || r == ',' || r == ';' }

func skipSeparators(b []byte) []byte {
	for len(b) > 0 && isLogSeparator(rune(b[0])) {
		b = b[1:]
	}
	return b
}

func cutField(b []byte) (field, rest []byte) {
	b = skipSeparators(b)
	end := 0
	for end < len(b) && !isLogSeparator(rune(b[end])) {
		end++
	}
	return b[:end], b[end:]
}

// readCommon reads `[host:port] client - user [time] "GET /path HTTP/1.1" 200 ...`.
// It goes by position, since visitors choose what the later fields hold.
func (r *request) readCommon(line []byte) bool {
	opening := bytes.IndexByte(line[1:], '[') + 1 // a client's IPv6 address may be in brackets
	_, rest, ok := bytes.Cut(line[opening:], []byte("]"))
	if opening == 0 || !ok {
		return false
	}
	method, rest := cutField(rest)
	if len(method) == 0 || len(rest) == 0 || rest[0] != ' ' {
		return false
	}
	target, rest, ok := bytes.Cut(rest[1:], []byte(" HTTP/"))
	if !ok || bytes.Contains(target, []byte(`" `)) {
		return false
	}
	_, rest = cutField(rest)
	r.status, _ = cutField(rest)
	r.method, r.target = method, bytes.TrimSpace(target)

	first, _ := cutField(line)
	for field, before := cutField(line[:opening]); len(field) > 0; field, before = cutField(before) {
		r.user = field
	}
	if host, _, ok := bytes.Cut(first, []byte(":")); ok && bytes.ContainsFunc(host, unicode.IsLetter) && bytes.Contains(host, []byte(".")) {
		r.host = host
	}
	return len(r.status) == 3
}

// readExtended reads a line whose columns a "#Fields:" line has named.
func (r *request) readExtended(fields []string, line []byte) bool {
	*r = request{}
	if !slices.Contains(fields, "sc-status") {
		return false
	}
	i := 0
	for value := range bytes.FieldsFuncSeq(line, func(r rune) bool { return r == ' ' || r == '\t' }) {
		if i == len(fields) {
			break
		}
		if string(value) == "-" {
			value = nil
		}
		switch fields[i] {
		case "cs-host":
			r.host, _, _ = bytes.Cut(value, []byte(":"))
		case "cs-username":
			r.user = value
		case "cs-method":
			r.method = value
		case "cs-uri", "cs-uri-stem":
			r.target = value
		case "cs-uri-query":
			r.query = value
		case "sc-status":
			r.status, _ = cutField(value)
		}
		i++
	}
	return len(r.target) > 0 && len(r.status) == 3
}

// A logReader judges each distinct target once, so that a repeat costs neither
// time nor memory.
type logReader struct {
	*Survey
	// seen holds nil for a target that is left out.
	seen   map[string]*Page
	target []byte
}

func (r *logReader) add(req *request) {
	isGet := len(req.method) == 0 || string(req.method) == "GET" || r.Verbatim && string(req.method) == "HEAD"
	if !isGet || string(req.status) != "200" {
		return
	}
	if signedIn := len(req.user) > 0 && string(req.user) != "-"; !r.Verbatim && (signedIn || !r.serves(req.host)) {
		return
	}
	r.target = append(r.target[:0], req.target...)
	if !r.Verbatim && !r.KeepQueries {
		r.target, _, _ = bytes.Cut(r.target, []byte("?"))
		r.target, _, _ = bytes.Cut(r.target, []byte(";jsessionid="))
	} else if len(req.query) > 0 && !bytes.Contains(r.target, []byte("?")) {
		r.target = append(append(r.target, '?'), req.query...)
	}
	if p, ok := r.seen[string(r.target)]; !ok {
		r.seen[string(r.target)] = r.judge(string(r.target))
	} else if p != nil {
		p.sightings++
	}
}

// serves reports whether a request for a host, if the log names one, was for this site.
func (r *logReader) serves(host []byte) bool {
	own, _, _ := strings.Cut(r.Base.Host(), ":")
	return len(host) == 0 || fetch.SameSite(&url.URL{Host: string(host)}, &url.URL{Host: own})
}

func (r *logReader) judge(target string) *Page {
	if strings.ContainsRune(target, unicode.ReplacementChar) {
		r.Warn("a logged address is left out, as it is not in the log's character set (see --charset): " + target)
		return nil
	}
	target = strings.ReplaceAll(target, `\x`, "%") // how Apache and nginx log a byte outside ASCII
	if r.Verbatim {
		target = withoutSession(target)
		if address, onSite := r.Base.Resolve(target); onSite && r.keepsSecret(address) {
			return nil
		}
	} else {
		address, onSite := r.Base.Resolve(anonymous(target))
		if why := r.suspect(address); onSite && why != "" {
			if why != NotAPage {
				r.LeftOut(address, why)
			}
			return nil
		}
		target = address
	}
	return r.sight(target, Stated{})
}
