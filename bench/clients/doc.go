// Package clients tests Sheaf with other projects' own client libraries, which
// stay out of the main module.
package clients
