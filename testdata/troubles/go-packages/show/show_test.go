package show

import "testing"

func TestShows(t *testing.T) { Show(1) }
