// Command publish measures "sheaf publish" on generated folders and logs, and
// checks its sitemaps with xmllint.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/sheaf-feeds/sheaf/bench/internal/origin"
	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
	"github.com/sheaf-feeds/sheaf/internal/testenv"
)

func main() {
	pages := flag.Int("pages", 120_000, "pages in the large folder; the small one has a tenth")
	logMB := flag.Int("log", 1000, "megabytes in the large log; the small one has a tenth")
	flag.Parse()
	rig.Main(func(scratch string) {
		b := bench{rig.Build(scratch, rig.SheafPackage), scratch}
		b.folders(*pages)
		b.logs(*logMB)
	})
}

type bench struct{ program, scratch string }

func (b bench) cache() string { return filepath.Join(b.scratch, "cache") }

// A cost is that of one process. ready is the time for which its threads ran or
// waited for a core, which shows how many it can use even on a busy machine.
type cost struct{ wall, cpu, ready, mib float64 }

func (c cost) String() string {
	return fmt.Sprintf("%6.2f s, %6.2f CPU-s (%.2f cores used, %.2f asked for), %4.0f MiB", c.wall, c.cpu, c.cpu/c.wall, c.ready/c.wall, c.mib)
}

// run publishes, and checks that the report holds want.
func (b bench) run(label, want string, args ...string) (c cost) {
	cmd := exec.Command(b.program, append([]string{"publish", "--base-url", "https://example.org/"}, args...)...)
	cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+b.cache())
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	began, ended := time.Now(), make(chan error)
	rig.Must(cmd.Start())
	go func() { ended <- cmd.Wait() }()
	for c.wall == 0 {
		select {
		case <-time.After(50 * time.Millisecond):
			c.ready = max(c.ready, readyTime(cmd.Process.Pid))
		case err := <-ended:
			rig.Check(err == nil && strings.Contains(output.String(), want), "%s: %v; want %q in\n%s", label, err, want, &output)
			c.wall = time.Since(began).Seconds()
		}
	}
	done := cmd.ProcessState
	c.cpu, c.mib = (done.UserTime() + done.SystemTime()).Seconds(), float64(done.SysUsage().(*syscall.Rusage).Maxrss)/1024
	fmt.Printf("%-34s %s\n", label, c)
	return c
}

func readyTime(pid int) (seconds float64) {
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, file := range files {
		var running, waiting float64
		text, _ := os.ReadFile(file)
		_, _ = fmt.Sscan(string(text), &running, &waiting) // 0 for a thread that has ended
		seconds += (running + waiting) / 1e9
	}
	return seconds
}

func (b bench) folders(pages int) {
	var first [2]cost
	for i, n := range []int{pages / 10, pages} {
		dir := filepath.Join(b.scratch, fmt.Sprint("site", n))
		for page := range n {
			writePage(dir, page, 0)
		}
		syscall.Sync() // or the first run would wait for these files to reach the disk
		readAll(dir)
		args := []string{dir, "--state", dir + ".state"}
		first[i] = b.run(fmt.Sprint(n, " pages, first run"), fmt.Sprint(n, " added"), args...)
		again := b.run(fmt.Sprint(n, " pages, no change"), "every file is up to date", args...)
		writePage(dir, n/2, 1)
		b.run(fmt.Sprint(n, " pages, one changed"), "0 added, 1 changed, 0 removed", args...)
		rig.Must(os.RemoveAll(b.cache()))
		b.run(fmt.Sprint(n, " pages, no change or cache"), "every file is up to date", args...)
		ratio := first[i].cpu / again.cpu
		fmt.Printf("no change is %.1f times as fast by CPU time (%.1f by the clock); goal 5: %s\n", ratio, first[i].wall/again.wall, rig.Verdict(ratio >= 5))
		checkSitemaps(dir, n)
	}
	growth, cores := first[1].cpu/first[0].cpu, first[1].cpu/first[1].wall
	fmt.Printf("ten times the pages take %.1f times the CPU; goal 12 at most: %s\n", growth, rig.Verdict(growth <= 12))
	fmt.Printf("the first run keeps %.2f cores busy; goal 1.5 of 2 idle ones: %s\n", cores, rig.Verdict(cores >= 1.5))
}

// readAll starts both sizes alike, in the system's cache, from which the large one
// may have been dropped while it was being written.
func readAll(dir string) {
	files, err := filepath.Glob(filepath.Join(dir, "*", "*"))
	rig.Must(err)
	for _, file := range files {
		_, err := os.ReadFile(file)
		rig.Must(err)
	}
}

// writePage writes an article of about 6 kB inside a template.
func writePage(dir string, n int, edition uint64) {
	random := rand.New(rand.NewPCG(uint64(n), edition))
	words := func(count int) string {
		list := make([]string, count)
		for i := range list {
			list[i] = origin.Word(random.IntN(2000))
		}
		return strings.Join(list, " ")
	}
	var menu, text strings.Builder
	for i := range 20 {
		fmt.Fprintf(&menu, `<li><a class="menu-item" href="/section-%d/">Section %[1]d</a></li>`, i)
	}
	for range 8 {
		fmt.Fprintf(&text, "<p>%s <a href=\"/\">%s</a> <em>%s</em></p>\n", words(55), words(2), words(3))
	}
	page := fmt.Appendf(nil, `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>%s | Example</title>
<meta name="description" content="%s"><meta name="author" content="News Desk"><meta name="keywords" content="%s, %s">
<link rel="stylesheet" href="/site.css"></head><body><nav><ul>%s</ul></nav>
<article><h1>%[1]s</h1><time datetime="%[6]s">A day</time>%s</article><footer>Example</footer></body></html>`,
		words(6), words(25), words(1), words(1), &menu, time.Unix(1.5e9+int64(n)*1000, 0).UTC().Format(time.RFC3339), &text)
	folder := filepath.Join(dir, fmt.Sprint("section-", n%200))
	rig.Must(os.MkdirAll(folder, 0o777))
	rig.Must(os.WriteFile(filepath.Join(folder, fmt.Sprintf("story-%d.html", n)), page, 0o666))
}

func checkSitemaps(dir string, pages int) {
	lint := func(schema string, files ...string) {
		args := []string{"--noout", "--nonet", "--schema", filepath.Join(testenv.Root(), "../shared/specs/schemas", schema)}
		output, err := exec.Command("xmllint", append(args, files...)...).CombinedOutput()
		rig.Check(err == nil, "xmllint: %v\n%.2000s", err, output)
	}
	parts, _ := filepath.Glob(filepath.Join(dir, "sitemap-*.xml"))
	if pages <= 50_000 {
		lint("sitemap.xsd", filepath.Join(dir, "sitemap.xml"))
		return
	}
	rig.Check(len(parts) == (pages+49_999)/50_000, "%d sitemaps for %d pages", len(parts), pages)
	lint("siteindex.xsd", filepath.Join(dir, "sitemap.xml"))
	lint("sitemap.xsd", parts...)
	fmt.Printf("xmllint accepts the index and its %d sitemaps\n", len(parts))
}

func (b bench) logs(megabytes int) {
	const distinct = 20_000
	var costs [2]cost
	for i, mb := range []int{megabytes / 10, megabytes} {
		name := filepath.Join(b.scratch, fmt.Sprint("log", mb))
		writeLog(name, mb*1e6, distinct)
		costs[i] = b.run(fmt.Sprintf("%d MB log, %d addresses", mb, distinct), fmt.Sprint(distinct, " added"),
			"--log", name, "--out", name+".out", "--state", name+".state")
	}
	growth := costs[1].mib / costs[0].mib
	fmt.Printf("%.0f MB a CPU-second; ten times the log takes %.2f times the memory; goal 1.2 at most: %s\n",
		float64(megabytes)/costs[1].cpu, growth, rig.Verdict(growth <= 1.2))
}

// writeLog writes a combined log in which every query, and every address that fails, is new.
func writeLog(name string, size, distinct int) {
	file, err := os.Create(name)
	rig.Must(err)
	w := bufio.NewWriter(file)
	for line, written := 0, 0; written < size; line++ {
		target, status := fmt.Sprintf("/story/%d/?visit=%d", line/2%distinct, line), 200
		if line%20 == 1 {
			target, status = fmt.Sprint("/probe-", line), 404
		}
		n, _ := fmt.Fprintf(w, "192.0.2.%d - - [18/Mar/2024:10:00:00 +0000] \"GET %s HTTP/1.1\" %d 5120 \"https://example.net/\" "+
			"\"Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0\"\n", line%250, target, status)
		written += n
	}
	rig.Must(w.Flush())
	rig.Must(file.Close())
}
