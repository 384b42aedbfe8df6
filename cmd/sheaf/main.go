// Sheaf reads, writes, validates, publishes and harvests feeds and sitemaps.
// Run "sheaf --help" for its commands.
package main

import (
	"os"

	"github.com/sheaf-feeds/sheaf/internal/cli"
)

func main() { os.Exit(cli.Main()) }
