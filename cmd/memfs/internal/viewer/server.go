// Package viewer serves the pages of `memfs ui`, and the JSON that they ask for.
//
// It holds no memory logic: a request is a verb of package memfs, or a page of package browse.
// guard.go decides who may ask; read.go, documents.go, health.go and change.go hold the requests; and web/ is the page, served as it is written.
package viewer

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path"
	"sync"
	"time"

	"memfs/archive"
	"memfs/internal/browse"
	"memfs/internal/store"

	"memfs"
)

//go:embed web
var web embed.FS

// A Server is the viewer of one memory.
type Server struct {
	listener net.Listener
	guard    *guard
	changes  *changes
	dir      string

	// mutex guards the next three. Slow verbs open a Memory of their own, so that typing never waits for them.
	mutex   sync.Mutex
	memory  *memfs.Memory
	store   *store.Store
	catalog *browse.Catalog
	// writing keeps changes in the order in which they were asked for.
	writing sync.Mutex
	// shown is the last purge that a page was shown, and shownFor its subject. writing guards these and the receipts.
	shown    memfs.Purged
	shownFor string
	// receipts are those of the latest changes, by the number that a page was given for Undo.
	receipts map[int]memfs.Receipt
	changed  int
}

// Listen takes a free port on 127.0.0.1. The Memory is the server's until Serve returns.
func Listen(m *memfs.Memory) (*Server, error) {
	st, err := store.Open(m.Dir())
	if err != nil {
		return nil, err
	}
	st.Options = *m.Options
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listen on 127.0.0.1: %w", err)
	}
	return &Server{
		listener: listener, guard: newGuard(listener.Addr().(*net.TCPAddr).Port), changes: newChanges(),
		dir: m.Dir(), memory: m, store: st, catalog: browse.New(st), receipts: map[int]memfs.Receipt{},
	}, nil
}

// URL is the address of the first page, with the token.
func (s *Server) URL() string { return s.urlWith(s.guard.token) }

// OneTimeURL is an address that works once. It is for a browser's command line, which other users can read.
func (s *Server) OneTimeURL() string { return s.urlWith(s.guard.ticket) }

func (s *Server) urlWith(token string) string {
	return fmt.Sprintf("http://%s/?token=%s", s.listener.Addr(), token)
}

// Serve answers until ctx ends, and then lets a change that is under way finish.
func (s *Server) Serve(ctx context.Context) error {
	followed, err := store.Open(s.dir)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	server := &http.Server{Handler: s.guard.protect(s.routes()), ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { server.Close() })
	var following sync.WaitGroup
	var followErr error
	following.Go(func() {
		defer cancel()
		// A prompt that is not captured leaves no trace in the folder, but one in the reports.
		followErr = followed.Folder.Watch(ctx, archive.WatchOptions{Also: followed.State.ReportsDir()}, s.noticeChange)
	})
	err = server.Serve(s.listener)
	cancel()
	following.Wait()
	// Neither is unlocked again: a request that is still queued must not use a Memory that its owner has closed.
	s.writing.Lock()
	s.mutex.Lock()
	s.store.Close()
	if errors.Is(err, http.ErrServerClosed) {
		return followErr
	}
	return err
}

// noticeChange takes up any new settings, and wakes the pages.
func (s *Server) noticeChange() error {
	if fresh, err := memfs.Open(s.dir); err == nil { // the health page reports settings that cannot be read
		s.mutex.Lock()
		s.memory.Settings, s.store.Settings = fresh.Settings, fresh.Settings
		s.mutex.Unlock()
	}
	s.changes.announce()
	return nil
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", serveFile)
	mux.Handle("GET /api/changes", answer(s.changes.wait))
	mux.Handle("GET /api/doctor", answer(s.doctor))
	for name, read := range s.reads() {
		mux.Handle("GET /api/"+name, answer(func(r *http.Request) (any, error) {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			if err := r.Context().Err(); err != nil { // the next key has been typed
				return nil, err
			}
			// Indexing that has begun is needed by the next request too.
			return read(context.WithoutCancel(r.Context()), query{r.URL.Query()})
		}))
	}
	for name, act := range s.actions() {
		mux.Handle("POST /api/"+name, answer(func(r *http.Request) (any, error) { return s.change(r, act) }))
	}
	return mux
}

// serveFile names the types itself, because Windows takes them from a registry that is often wrong about .js.
func serveFile(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path
	if name == "/" {
		name = "/index.html"
	}
	data, err := web.ReadFile("web" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	types := map[string]string{".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".json": "application/json", ".svg": "image/svg+xml"}
	w.Header().Set("Content-Type", types[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(data) // the browser has gone
}

// answer sends a result as JSON, or a failure as {"error", "hint"}.
func answer(handle func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		result, err := handle(r)
		w.Header().Set("Content-Type", "application/json")
		if known, ok := errors.AsType[*memfs.UserError](err); ok {
			w.WriteHeader(http.StatusBadRequest)
			result = map[string]string{"error": err.Error(), "hint": known.Hint}
		} else if err != nil {
			w.WriteHeader(http.StatusInternalServerError)
			result = map[string]string{"error": err.Error()}
		}
		_ = json.NewEncoder(w).Encode(result) // the browser has gone
	}
}
