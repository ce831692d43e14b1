//go:build !linux

package archive

func swapIn(temp, path string) error { return replace(temp, path) }
