package troubles

import (
	"fmt"
	"os"
	"testing"
)

func TestCrashes(t *testing.T) {
	t.Run("panics", func(t *testing.T) { Panic(nil) })
	t.Run("fine", func(t *testing.T) { Left() })
}

func TestExits(t *testing.T) { Exit() }

func TestHangs(t *testing.T) { Hang() }

func TestLeft(t *testing.T) {
	t.Parallel()
	Left()
}

func TestRight(t *testing.T) {
	t.Parallel()
	Right()
}

func TestSkipped(t *testing.T) { t.Skip() }

func TestFlaky(t *testing.T) {
	if os.Mkdir("tried", 0o777) == nil {
		t.Fail()
	}
}

func ExampleRight() {
	fmt.Println(Right())
	// Output: 2
}
