//go:build !linux && !darwin

package machine

func process(int) (command []string, parent int) { return nil, 0 }
