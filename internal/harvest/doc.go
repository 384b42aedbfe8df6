// Package harvest keeps sources current: it leases those that are due, fetches
// them, works out what changed, and stores that in batches.
package harvest
