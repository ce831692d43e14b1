package memfs_test

import (
	"context"
	"fmt"
	"log"

	"memfs"
)

func Example() {
	m, err := memfs.Open("testdata/memory")
	if err != nil {
		log.Panic(err)
	}
	defer m.Close()
	result, err := m.Recall(context.Background(), "What is my son allergic to?", memfs.RecallOptions{})
	if err != nil {
		log.Panic(err)
	}
	for _, hit := range result.Hits {
		fmt.Printf("%s:%d %s %s\n", hit.Path, hit.Line, hit.Time, hit.Text)
	}
	// Output: diary.md:23 2026-11-30 My son is allergic to sesame, so no tahini at the studio party.
}
