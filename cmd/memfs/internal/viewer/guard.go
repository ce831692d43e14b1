package viewer

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"strconv"
	"sync/atomic"
)

// policy allows the viewer's own files and nothing else. Trusted types make any assignment of HTML an error.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

const refusal = "Open the whole address that `memfs ui` printed.\n请打开 `memfs ui` 输出的完整地址。"

// A guard keeps out other users of the machine, and other pages in the user's browser.
type guard struct {
	port, token string
	// ticket stands for the token once.
	ticket     string
	ticketUsed atomic.Bool
}

func newGuard(port int) *guard {
	return &guard{port: strconv.Itoa(port), token: rand.Text(), ticket: rand.Text()}
}

func (g *guard) protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("Cache-Control", "no-store")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		switch {
		case !g.fromOwnPage(r):
			http.Error(w, refusal, http.StatusForbidden)
		case !g.admit(w, r):
			http.Error(w, refusal, http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// fromOwnPage refuses a name that was rebound to this address, and any other origin. A page on another port is the
// same site and so gets the cookie sent: a change that rests on the cookie must name its origin.
func (g *guard) fromOwnPage(r *http.Request) bool {
	if r.Host != "127.0.0.1:"+g.port && r.Host != "localhost:"+g.port {
		return false
	}
	if origin := r.Header.Get("Origin"); origin != "" {
		return origin == "http://"+r.Host
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return r.URL.Query().Has("token")
	}
	site := r.Header.Get("Sec-Fetch-Site")
	return site == "" || site == "none" || site == "same-origin" || r.URL.Path == "/" && r.Header.Get("Sec-Fetch-Mode") == "navigate"
}

// admit trades a token for the cookie. Browsers share cookies among ports, so its name holds the port.
func (g *guard) admit(w http.ResponseWriter, r *http.Request) bool {
	name, given := "memfs-"+g.port, r.URL.Query().Get("token")
	if equal(given, g.token) || equal(given, g.ticket) && !g.ticketUsed.Swap(true) {
		http.SetCookie(w, &http.Cookie{Name: name, Value: g.token, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
		return true
	}
	cookie, err := r.Cookie(name)
	return err == nil && equal(cookie.Value, g.token)
}

func equal(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
