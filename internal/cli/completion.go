package cli

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/sheaf-feeds/sheaf"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

// Each script hands the words so far to "sheaf complete", and offers files when that prints nothing.
const (
	bashCompletion = `_sheaf() { COMPREPLY=($(sheaf complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)); }
complete -o default -F _sheaf sheaf
`
	zshCompletion = `#compdef sheaf
_sheaf() {
	compset -P '--*=' && words[CURRENT]=(${IPREFIX%=} $PREFIX) && (( CURRENT++ ))
	local -a offers=(${(f)"$(sheaf complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	if (( $#offers )); then compadd -a offers; else _files; fi
}
if [[ $funcstack[1] == _sheaf ]]; then
	_sheaf
else
	(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }
	compdef _sheaf sheaf
fi
`
	fishCompletion = `function __sheaf_offers
	set -l current (commandline -ct)
	sheaf complete -- (commandline -opc)[2..-1] "$current" 2>/dev/null
end
complete -c sheaf -n '__sheaf_offers | string length -q' -f -a '(__sheaf_offers)'
`
)

func (c *completionCmd) Run(con *console) error {
	_, err := io.WriteString(con.out, map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}[c.Shell])
	return err
}

// completeCmd prints what the last of the words could become.
type completeCmd struct {
	Words []string `arg:""`
}

func (c *completeCmd) Run(parser *kong.Kong, con *console) error {
	// To bash, the = after a flag is a word.
	before := slices.DeleteFunc(c.Words[:len(c.Words)-1], func(word string) bool { return word == "=" })
	typed := strings.TrimPrefix(c.Words[len(c.Words)-1], "=")
	// To fish, a flag with its = and its value is one word.
	var lead string
	if flag, value, ok := strings.Cut(typed, "="); ok && strings.HasPrefix(flag, "--") {
		before, lead, typed = append(before, flag), flag+"=", value
	}
	for _, offer := range offers(commandIn(parser.Model.Node, before), before, strings.HasPrefix(typed, "-")) {
		if offer != "" && strings.HasPrefix(offer, typed) {
			if _, err := fmt.Fprintln(con.out, lead+offer); err != nil {
				return err
			}
		}
	}
	return nil
}

// commandIn returns the innermost command that some words name.
func commandIn(command *kong.Node, words []string) *kong.Node {
	for _, word := range words {
		if i := slices.IndexFunc(command.Children, func(child *kong.Node) bool { return child.Name == word }); i >= 0 {
			command = command.Children[i]
		}
	}
	return command
}

// offers returns the flags, or else the commands and values, that may follow some words.
func offers(command *kong.Node, words []string, wantFlag bool) (all []string) {
	for _, flag := range slices.Concat(command.AllFlags(true)...) {
		if len(words) > 0 && words[len(words)-1] == "--"+flag.Name && !flag.IsBool() {
			return valuesOf(flag)
		}
		if wantFlag {
			all = append(all, "--"+flag.Name)
		}
		if wantFlag && flag.Tag.Negatable != "" {
			all = append(all, "--no-"+flag.Name)
		}
	}
	if wantFlag {
		return all
	}
	for _, child := range command.Children {
		if !child.Hidden {
			all = append(all, child.Name)
		}
	}
	for _, argument := range command.Positional {
		all = append(all, argument.EnumSlice()...)
	}
	return all
}

func valuesOf(flag *kong.Flag) []string {
	if flag.Target.Type() != reflect.TypeFor[formatFlag]() {
		return flag.EnumSlice()
	}
	names := []string{"rss", "atom", "jsonfeed"}
	for _, format := range sheaf.Formats() {
		names = append(names, string(format))
	}
	return names
}
