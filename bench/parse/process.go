package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
)

// raceProcesses runs first, while this process is small: on Linux a child's
// peak memory starts at its parent's.
func raceProcesses(scratch string, paths []string) {
	ours := []string{rig.Build(scratch, rig.SheafPackage), "parse"}
	theirs := []string{rig.Build(scratch, "./parse/gofeedjson")}
	var a, b rig.Times
	for range 11 {
		x, _ := rig.Run(ours, paths...)
		y, _ := rig.Run(theirs, paths...)
		a, b = append(a, x), append(b, y)
	}
	x, y := a.Percentile(50), b.Percentile(50)
	fmt.Printf("process, %d files: sheaf parse %.0f ms, gofeed %.0f ms: %.1f times\n", len(paths), x*1000, y*1000, y/x)

	const hugeSize = 200 << 20
	huge := filepath.Join(scratch, "huge.xml")
	writeFeed(huge, hugeSize)
	seconds, peak := rig.Run(ours, huge)
	fmt.Printf("process, one feed of %d MiB: sheaf parse %.2f s, %d MiB at peak\n", hugeSize>>20, seconds, peak>>20)
}

func writeFeed(path string, size int) {
	file, err := os.Create(path)
	rig.Must(err)
	defer file.Close()
	w := bufio.NewWriter(file)
	write := func(text string) {
		_, err := w.WriteString(text)
		rig.Must(err)
		size -= len(text)
	}
	body := strings.Repeat("&lt;p&gt;The tide turns &amp;amp; the boats come in.&lt;/p&gt;\n", 30)
	write(`<rss version="2.0"><channel><title>Harbour log</title>`)
	for i := 0; size > 0; i++ {
		write(fmt.Sprintf("<item><title>Day %d</title><link>https://example.org/%[1]d</link>"+
			"<pubDate>Tue, 14 Jan 2025 09:30:00 GMT</pubDate><description>%s</description></item>\n", i, body))
	}
	write("</channel></rss>")
	rig.Must(w.Flush())
}
