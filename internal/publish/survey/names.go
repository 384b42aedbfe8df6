package survey

import (
	"path"
	"slices"
	"strings"
)

// kindOf tells what a file holds by its name, and an episode's media type.
func kindOf(name string) (kind Kind, mediaType string) {
	switch strings.ToLower(path.Ext(name)) {
	case ".html", ".htm", ".xhtml", ".shtml":
		return HTML, ""
	case ".pdf", ".epub", ".rtf", ".doc", ".docx", ".odt", ".ppt", ".pptx", ".odp", ".xls", ".xlsx", ".ods":
		return Document, ""
	case ".mp3":
		return Audio, "audio/mpeg"
	case ".m4a", ".m4b":
		return Audio, "audio/x-m4a"
	case ".ogg", ".oga", ".opus":
		return Audio, "audio/ogg"
	case ".aac":
		return Audio, "audio/aac"
	case ".flac":
		return Audio, "audio/flac"
	case ".wav":
		return Audio, "audio/wav"
	}
	return Other, ""
}

// isAsset reports whether a name is that of a picture, a script, data or the
// like. A live site's pages may end in anything else, or in nothing.
func isAsset(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".css", ".js", ".mjs", ".map", ".wasm", ".json", ".xml", ".xsl", ".rss", ".atom", ".rdf", ".opml", ".webmanifest", ".txt", ".csv", ".ics",
		".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".ico", ".bmp", ".tif", ".tiff",
		".woff", ".woff2", ".ttf", ".otf", ".eot", ".mp4", ".m4v", ".webm", ".mov", ".avi", ".mkv", ".m3u8", ".vtt", ".swf", ".axd",
		".zip", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".br", ".tar", ".7z", ".rar", ".exe", ".msi", ".dmg", ".iso", ".apk", ".deb", ".rpm", ".jar":
		return true
	}
	kind, _ := kindOf(name)
	return kind == Audio
}

// isPrivate reports whether a path from the site's top leads to a secret or a source.
func isPrivate(name string) bool {
	if isSecret(name) {
		return true
	}
	for segment := range strings.SplitSeq(strings.ToLower(name), "/") {
		switch segment {
		case "node_modules", "bower_components", "__pycache__", "_layouts", "_includes", "_partials", "_templates":
			return true
		}
		switch path.Ext(segment) {
		case ".md", ".scss", ".sh", ".yml", ".yaml", ".toml", ".lock":
			return true
		}
	}
	return false
}

// isSecret reports whether a path from the site's top leads to a hidden file, a
// backup, a draft, a key or a database, or through a folder of them.
func isSecret(name string) bool {
	name = strings.ToLower(name)
	if top, _, ok := strings.Cut(name, "/"); ok && (top == "backup" || top == "backups") {
		return true // deeper down, it is more often the subject of a page
	}
	for segment := range strings.SplitSeq(name, "/") {
		if isSecretName(segment) {
			return true
		}
	}
	return false
}

func isSecretName(name string) bool {
	switch name {
	case "":
		return false
	case "__macosx", "web-inf", "$recycle.bin", "lost+found", "_drafts", "_private", "_backup", "_backups":
		return true
	}
	if strings.ContainsAny(name[:1], ".#") || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, "~") || isCopy(name) {
		return true
	}
	_, endings, _ := strings.Cut(name, ".")
	for ending := range strings.SplitSeq(endings, ".") {
		switch ending {
		case "bak", "bkp", "backup", "old", "orig", "rej", "save", "swp", "swo", "tmp", "tmpl", "tpl", "inc":
			return true
		}
	}
	switch path.Ext(name) {
	case ".sql", ".sqlite", ".db", ".log", ".env", ".ini", ".conf", ".config", ".key", ".pem":
		return true
	}
	return false
}

// harmless returns a path like that of a secret, but for what makes it one.
func harmless(name string) (twin string) {
	for segment := range strings.SplitAfterSeq(name, "/") {
		if isSecret(twin + segment) {
			plain, _ := strings.CutSuffix(segment, "/")
			if segment = "x" + path.Ext(plain) + segment[len(plain):]; isSecret(segment) || path.Ext(plain) == plain {
				segment = strings.Replace(segment, path.Ext(plain), "", 1)
			}
		}
		twin += segment
	}
	return twin
}

// isCopy reports whether a name is one that a file manager or a person gives to a spare copy.
func isCopy(name string) bool {
	stem := strings.TrimRight(strings.TrimSuffix(name, path.Ext(name)), "0123456789() ")
	return strings.HasPrefix(stem, "copy of ") || strings.Contains(stem, "conflicted copy") || strings.Contains(stem, ".sync-conflict-") ||
		slices.ContainsFunc([]string{" copy", " (copy", " - copie", " - kopie", " - copia", "_bak", "-bak", "_backup", "_old"},
			func(ending string) bool { return strings.HasSuffix(stem, ending) })
}

// isBackOffice reports whether a path from the site's top is one that only the
// site's staff or a signed-in visitor asks for.
func isBackOffice(name string) bool {
	top, _, _ := strings.Cut(strings.ToLower(name), "/")
	switch strings.TrimSuffix(top, path.Ext(top)) {
	case "admin", "administrator", "wp-admin", "wp-login", "wp-cron", "wp-json", "xmlrpc", "phpmyadmin", "phpinfo", "server-status",
		"login", "logout", "signin", "signout":
		return true
	}
	return false
}

// suspect returns what speaks against an address that a log or a link gave.
func (s *Survey) suspect(address string) Reason {
	name, _, _ := strings.Cut(s.Base.Relative(address), "?")
	switch name = unescape(name); {
	case isPrivate(name):
		return Private
	case isBackOffice(name):
		return Protected
	case isAsset(name):
		return NotAPage
	}
	return ""
}
