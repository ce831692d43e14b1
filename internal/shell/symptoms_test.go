package shell

import "testing"

func TestAHostsReportDoesNotChangeTheSignature(t *testing.T) {
	for _, output := range []string{"Error: listen EADDRINUSE: address already in use", "the lock is held by another build"} {
		want := Signature(output)
		reports := map[string]string{
			"claude": "Exit code 1\n" + output,
			"gemini": "Output: " + output + "\nExit Code: 1\nProcess Group PGID: 41",
			"qwen": "Command: make \\\n  --fail-fast check\nDirectory: (root)\nOutput: " + output +
				"\nError: (none)\nExit Code: 1\nSignal: (none)\nProcess Group PGID: 41",
		}
		for host, report := range reports {
			if got := Signature(report); got != want || want == "" {
				t.Errorf("%s: signature %q, want %q", host, got, want)
			}
		}
	}
}
