package viewer

import (
	"net/http"
	"sync"
	"time"
)

// changes counts the changes to the memory, for pages to wait on.
type changes struct {
	mutex sync.Mutex
	count int
	// next is closed at the next change.
	next chan struct{}
}

func newChanges() *changes { return &changes{next: make(chan struct{})} }

func (c *changes) announce() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	close(c.next)
	c.count, c.next = c.count+1, make(chan struct{})
}

func (c *changes) now() (int, <-chan struct{}) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.count, c.next
}

// wait answers with the count as soon as it differs from "since", or after a while anyway.
func (c *changes) wait(r *http.Request) (any, error) {
	const longest = 25 * time.Second
	if count, next := c.now(); count == (query{r.URL.Query()}).number("since") {
		select {
		case <-next:
		case <-r.Context().Done():
		case <-time.After(longest):
		}
	}
	count, _ := c.now()
	return map[string]int{"count": count}, nil
}
