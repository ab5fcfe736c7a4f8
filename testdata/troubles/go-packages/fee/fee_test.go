package fee

import "testing"

func TestSmall(t *testing.T) {
	if Fee(1) != 1 {
		t.Fatal("small")
	}
}

func TestLarge(t *testing.T) {
	if Fee(20) != 40 {
		t.Fatal("large")
	}
}

var runs int

func TestOnlyOnce(t *testing.T) {
	if runs++; runs > 1 {
		t.Fatal("again")
	}
}
