package rig

import (
	"crypto/rand"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/testenv"
)

// The main packages of the two servers, at the versions in go.mod.
const (
	SheafPackage    = "github.com/sheaf-feeds/sheaf/cmd/sheaf"
	MinifluxPackage = "miniflux.app/v2"
)

// A Server is a running server with its database, and one empty account.
type Server struct {
	API
	// Data is the folder whose size is the server's use of the disk.
	Data string
	// Rest is how long after a fetch the server refuses to refresh a feed.
	Rest time.Duration

	program string
	store   string // the variable that names Sheaf's
	procs   procs
	process *exec.Cmd
	cluster *testenv.Cluster
}

// Build compiles a main package into a folder, and returns the program's path.
func Build(dir, pkg string) string {
	log.Print("building ", pkg)
	program := filepath.Join(dir, "program-"+filepath.Base(pkg))
	build := exec.Command("go", "build", "-o", program, pkg)
	if pkg == SheafPackage {
		build.Dir = testenv.Root() // with the product's own versions of everything
	}
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	output, err := build.CombinedOutput()
	Check(err == nil, "%v\n%s", err, output)
	return program
}

// StartSheaf starts Sheaf with its defaults, on SQLite in dir or on PostgreSQL.
func StartSheaf(program, dir string, postgres bool) *Server {
	return newServer().startSheaf(program, dir, postgres)
}

// StartPublicSheaf is [StartSheaf] with a public address, so that it subscribes to hubs.
func StartPublicSheaf(program, dir string, postgres bool, args ...string) *Server {
	s := newServer()
	return s.startSheaf(program, dir, postgres, append(args, "--public-url", s.URL())...)
}

// URL returns the server's address, without a final slash.
func (s *Server) URL() string { return "http://" + s.address }

// Cost returns the CPU-seconds that the server and its database spend from the start of fn until they are idle.
func (s *Server) Cost(fn func()) float64 {
	s.procs.settle()
	before := sum(s.procs.cpu())
	fn()
	s.procs.settle()
	return sum(s.procs.cpu()) - before
}

func (s *Server) startSheaf(program, dir string, postgres bool, args ...string) *Server {
	s.Data = filepath.Join(dir, "sheaf-data")
	s.program, s.store = program, "SHEAF_DATA="+s.Data
	if postgres {
		s.store = "SHEAF_DATABASE=" + s.startPostgres()
	}
	args = append([]string{"serve", "--offline", "--allow-net", "127.0.0.0/8", "--listen", s.address, "--log-level", "warn"}, args...)
	s.start(exec.Command(program, args...), s.store, "SHEAF_ADMIN_USER="+s.User, "SHEAF_ADMIN_PASSWORD="+s.Password)
	return s
}

// Command runs another of Sheaf's commands on the server's store, and returns its CPU time in milliseconds.
func (s *Server) Command(input string, args ...string) (cpu float64) {
	cmd := exec.Command(s.program, args...)
	cmd.Env, cmd.Stdin = append(os.Environ(), s.store), strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	Check(err == nil, "sheaf %s: %v: %.500s", args, err, output)
	return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds() * 1000
}

// EmptyStore returns the flag that names a new store of the server's kind.
func (s *Server) EmptyStore() string {
	if s.cluster == nil {
		return "--data=" + s.Data + "-empty"
	}
	return "--database=" + s.cluster.URL("template1") // which the server leaves unused
}

// StartMiniflux starts Miniflux with the settings that README.md explains.
func StartMiniflux(program string) *Server {
	s := newServer()
	s.Rest = 61 * time.Second
	s.start(exec.Command(program), "DATABASE_URL="+s.startPostgres()+"&sslmode=disable", "LISTEN_ADDR="+s.address,
		"RUN_MIGRATIONS=1", "CREATE_ADMIN=1", "ADMIN_USERNAME="+s.User, "ADMIN_PASSWORD="+s.Password,
		"FETCHER_ALLOW_PRIVATE_NETWORKS=1", "WORKER_POOL_SIZE=16", "DATABASE_MAX_CONNS=20", "DATABASE_MIN_CONNS=20",
		"BATCH_SIZE=100000", "POLLING_FREQUENCY=1440", "SCHEDULER_ROUND_ROBIN_MIN_INTERVAL=1", "FORCE_REFRESH_INTERVAL=1",
		"MEDIA_PROXY_MODE=none", "LOG_LEVEL=warning")
	return s
}

func newServer() *Server {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	Must(err)
	defer l.Close()
	return &Server{API: API{address: l.Addr().String(), User: "bench", Password: rand.Text()}}
}

// startPostgres starts a cluster with PostgreSQL's defaults, and returns its URL.
func (s *Server) startPostgres() string {
	var err error
	s.cluster, err = testenv.StartCluster(true)
	Must(err)
	s.Data = filepath.Join(s.cluster.DataDir(), "base") // without the write-ahead log
	pidFile, err := os.ReadFile(filepath.Join(s.cluster.DataDir(), "postmaster.pid"))
	Must(err)
	var pid int
	_, err = fmt.Sscan(string(pidFile), &pid)
	Must(err)
	s.procs = append(s.procs, pid)
	return s.cluster.URL("postgres")
}

func (s *Server) start(cmd *exec.Cmd, env ...string) {
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	Must(cmd.Start())
	s.process, s.procs = cmd, append(procs{cmd.Process.Pid}, s.procs...)
	for began := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		_, err := s.Try("GET", "/healthcheck", "", nil)
		if err == nil {
			break
		}
		Check(time.Since(began) < time.Minute, "the server did not start: %v", err)
	}
	var created struct{ Token string }
	s.Call("POST", "/v1/api-keys", `{"description":"bench"}`, &created)
	s.Key = created.Token
}

// Stop ends the server and removes its database, unless that is SQLite.
func (s *Server) Stop() {
	_ = s.process.Process.Signal(syscall.SIGTERM) // it may have died
	if err := s.process.Wait(); err != nil {
		log.Print("stopping the server: ", err)
	}
	if s.cluster != nil {
		Must(s.cluster.Remove())
	}
}

// DiskUse returns the size of the server's data, in bytes.
func (s *Server) DiskUse() int64 { return dirSize(s.Data) }
