// Package feed is the one model behind every format that Sheaf reads and
// writes. A feed, a sitemap, a catalogue and a list of feeds are all a [Head]
// and a run of [Entry] values.
//
// A field that the document does not give is left empty: nothing is invented.
// Times are in UTC, to the whole second. The JSON names are those that
// "sheaf parse" prints.
package feed
