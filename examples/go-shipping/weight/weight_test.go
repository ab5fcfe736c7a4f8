package weight

import "testing"

func TestNothingWeighsNothing(t *testing.T) {
	if got := Kilos(0); got != 0 {
		t.Errorf("got %d", got)
	}
}

func TestRoundsUp(t *testing.T) {
	if got := Kilos(1001); got != 2 {
		t.Errorf("got %d", got)
	}
}
