package shared

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestFirst(t *testing.T) { Rate() }

func TestSecond(t *testing.T) { Rate() }

func TestAlone(t *testing.T) { Alone() }

func run(t *testing.T, environment []string, words ...string) {
	command := exec.Command(words[0], words[1:]...)
	command.Env = environment
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatal(err, string(output))
	}
}

func TestItself(t *testing.T) { run(t, []string{}, os.Args[0], "-test.run=TestAlone") }

func TestProgram(t *testing.T) {
	program := filepath.Join(t.TempDir(), "double")
	run(t, nil, "go", "build", "-o", program, "./cmd/double")
	run(t, []string{}, program)
}
