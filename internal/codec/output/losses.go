package output

import (
	"math/bits"
	"slices"

	"github.com/sheaf-feeds/sheaf/feed"
)

// maxLosses bounds the kinds of loss listed, since elements may have any name.
const maxLosses = 200

type losses struct {
	ofHead, ofEntries fieldTally
	unheld            Fields
	listed            []feed.Loss
	places            map[[2]string]int
}

// A fieldTally counts, for each field that the format lacks, how often it was set.
type fieldTally struct {
	held   Fields
	counts [len(fieldNames)]int
}

// Holds says which fields the format has a place for. The others are reported as lost.
func (l *losses) Holds(ofHead, ofEntries Fields) { l.ofHead.held, l.ofEntries.held = ofHead, ofEntries }

func (t *fieldTally) add(lost Fields) {
	for ; lost != 0; lost &= lost - 1 {
		t.counts[bits.TrailingZeros64(uint64(lost))]++
	}
}

// Lose says that the format, which holds the fields at times, does not for the current entry.
func (l *losses) Lose(fields Fields) { l.unheld |= fields }

// Change reports that a field was altered or left out.
func (l *losses) Change(field, message string) { l.count(feed.Loss{Field: field, Message: message}) }

// Derive reports that a field was required and missing, and says what stands for it.
func (l *losses) Derive(field, standIn string) {
	l.count(feed.Loss{Field: field, Message: standIn, Derived: true})
}

func (l *losses) count(loss feed.Loss) {
	i, ok := l.places[[2]string{loss.Field, loss.Message}]
	if !ok && len(l.listed) >= maxLosses && loss.Field[0] == '<' {
		l.Change("other elements", "left out or changed")
		return
	}
	if !ok {
		if l.places == nil {
			l.places = map[[2]string]int{}
		}
		i, l.listed = len(l.listed), append(l.listed, loss)
		l.places[[2]string{loss.Field, loss.Message}] = i
	}
	l.listed[i].Count++
}

// The messages that several formats give.
const (
	NoPlace  = "left out: the format has no place for it"
	Relative = "left out: the address is relative, and no base was given"
)

func (l *losses) list() []feed.Loss {
	all := slices.Concat(l.ofHead.list(""), l.ofEntries.list("entries."), l.listed)
	for i := range all {
		if all[i].Derived {
			all[i].Message = "required but missing; written as " + all[i].Message
		}
	}
	return all
}

func (t *fieldTally) list(prefix string) (list []feed.Loss) {
	for i, n := range t.counts {
		if n > 0 {
			list = append(list, feed.Loss{Field: prefix + fieldNames[i], Message: NoPlace, Count: n})
		}
	}
	return list
}
