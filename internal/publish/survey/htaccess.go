package survey

import (
	"context"
	"slices"
	"strings"
)

// keepsPublicOut reports whether an .htaccess file closes its folder's pages to visitors.
func (s *Survey) keepsPublicOut(ctx context.Context, file string) bool {
	var asksForUser, denies, allows bool
	var partial []bool // for each open section, whether it guards only some files, methods or requests
	err := s.eachLine(ctx, file, "", func(_ int, line []byte) error {
		words := strings.Fields(strings.ToLower(strings.ReplaceAll(string(line), ">", " ")))
		if len(words) == 0 {
			return nil
		}
		switch first, rule := words[0], strings.Join(words[:min(len(words), 3)], " "); {
		case strings.HasPrefix(first, "</"):
			partial = partial[:max(len(partial)-1, 0)]
		case first[0] == '<':
			namesGet := slices.Contains(words, "get")
			partial = append(partial, strings.HasPrefix(first, "<files") || first == "<if" || first == "<limit" && !namesGet || first == "<limitexcept" && namesGet)
		case slices.Contains(partial, true):
		case rule == "require all granted", rule == "allow from all":
			allows = true
		case rule == "require all denied", rule == "deny from all", rule == "require local", strings.HasPrefix(rule, "require ip "):
			denies = true
		case rule == "require valid-user", strings.HasPrefix(rule, "require user "), strings.HasPrefix(rule, "require group "):
			asksForUser = true
		}
		return nil
	})
	return asksForUser || denies && !allows || err != nil
}
