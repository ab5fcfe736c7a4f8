package probe

import (
	"context"
	"runtime/pprof"
	"unsafe"
)

// A goroutine inherits the profiler's labels from the one that starts it, so they tell whose it is.
// The runtime promises to keep these two functions open to linkname.

//go:linkname goroutineLabel runtime/pprof.runtime_getProfLabel
func goroutineLabel() unsafe.Pointer

//go:linkname setGoroutineLabel runtime/pprof.runtime_setProfLabel
func setGoroutineLabel(label unsafe.Pointer)

// labelGoroutine gives the calling goroutine a label that no other has.
func labelGoroutine(name string) unsafe.Pointer {
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels("test", name)))
	return goroutineLabel()
}
