// Package hosts tests memfs inside the real agents, on Linux. Each host talks to a mock model, and the tests
// assert on what that model is sent. They run in a network namespace that has only loopback.
//
//	.ci/install-hosts DIR
//	MEMFS_TOOLS=DIR go test -tags real ./test/hosts
package hosts
