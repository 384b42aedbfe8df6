// Package sheaf reads, writes and validates feeds and whole-site catalogues
// through one model, that of package [feed].
//
// [Events] streams a document of any format, and [Parse] collects that stream.
// Both repair what has one sensible reading and report each repair as a
// [feed.Problem]. Neither touches the network.
package sheaf
