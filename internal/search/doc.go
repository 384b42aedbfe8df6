// Package search decides what a query finds and in which order. It holds no
// SQL: a store keeps the [Terms] that the [Analyzer] makes of each entry, and
// answers the few questions of an [Index].
//
// A word goes through three shapes. Its spelling is what the text says, in
// lower case: "forêts". Its form is the spelling folded: "forets". Its term is
// the form with the entry's language, unless that is English: "forets_fr".
// Only terms are indexed. The [Vocabulary] leads from a stem to the spellings
// that have it, so a query word becomes its own form in every language, and its
// siblings each in their own.
package search

// Version changes whenever an entry would get other terms, stems or labels.
// A store that finds another version rebuilds its index.
const Version = 2
