package memfs

import (
	"context"
	"io"

	"memfs/internal/host"
	"memfs/internal/importer"
)

type (
	// ImportOptions says what to import.
	ImportOptions = importer.Options
	// An Imported says what an import took and what it skipped.
	Imported = importer.Result
)

// ImportKinds says, for a message, what can be imported.
const ImportKinds = importer.Kinds

// Import takes in what other tools, hosts or copies of the folder hold. What is here already, captured or
// imported, is skipped, so it can be run again after a kill or as a transcript grows.
func (m *Memory) Import(ctx context.Context, options ImportOptions) (Imported, error) {
	return importer.Import(ctx, m.store, host.Formats(), options)
}

// Export writes the whole memory as one JSON document that Import reads back.
func (m *Memory) Export(ctx context.Context, to io.Writer) error {
	return importer.Export(ctx, m.store, to)
}
