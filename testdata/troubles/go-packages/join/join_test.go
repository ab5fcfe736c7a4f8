package join

import "testing"

var begun, overwritten = make(chan bool), make(chan bool)

func TestOverwritten(t *testing.T) {
	t.Parallel()
	joined := Join("a", "!", func() {
		begun <- true
		<-overwritten
	})
	Left()
	if joined != "a!" {
		t.Errorf("got %q", joined)
	}
}

func TestOverwrites(t *testing.T) {
	t.Parallel()
	<-begun
	Right()
	Join("b", "?", func() {})
	overwritten <- true
}
