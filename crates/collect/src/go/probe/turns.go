package probe

import (
	"runtime"
	"strconv"
	"strings"
	"time"
	"unsafe"
)

// Test is what the probe needs of testing.T and testing.F. Importing them would put the testing
// package into every instrumented one.
type Test interface {
	Name() string
	Cleanup(func())
}

// turn is a test, or the work of a sync.Once.
type turn struct {
	account
	name   string
	parent *turn
	since  time.Time
}

// A test that runs for longer may be stopped, so it writes each hit at once.
const patience = 500 * time.Millisecond

var (
	// The tests that have begun and not ended.
	tests = map[string]*turn{}
	// Without those that are paused.
	active []*turn
	spare  []*tally
	// What goroutines do between two tests is no test's doing.
	idle     = account{tally: new(tally)}
	slowness *time.Timer
	// Whether the process is on its way down.
	panicked bool
	onceRan  tally
)

// Track starts a test, unless it has been started: helpers get the same value as their test.
func Track(test Test) {
	if name := test.Name(); name != "" && Begin(name) {
		// The first cleanup to be registered is the last to run.
		test.Cleanup(func() { End(name) })
	}
}

// Begin starts a test or an example on the calling goroutine, and tells whether it is new.
func Begin(name string) bool {
	mutex.Lock()
	defer mutex.Unlock()
	if nested || panicked || tests[name] != nil {
		return false
	}
	test := &turn{name: name}
	// Test names hold printable characters only, which Go quotes as JSON does.
	test.turn = `{"test":` + strconv.Quote(name) + "}"
	test.labels = []unsafe.Pointer{labelGoroutine(name)}
	for above := name; test.parent == nil && strings.Contains(above, "/"); {
		above = above[:strings.LastIndex(above, "/")]
		test.parent = tests[above]
	}
	if test.parent != nil {
		test.labels = append(test.labels, test.parent.labels...)
	}
	tests[name] = test
	activate(test)
	write("begin", test.turn)
	return true
}

// End ends a test or an example.
func End(name string) {
	mutex.Lock()
	defer mutex.Unlock()
	test := tests[name]
	switch {
	case test == nil:
	case panicked || panicking():
		writeAllHits()
		if !panicked {
			write("note", `{"panicked":`+strconv.Quote(name)+"}")
		}
		panicked = true
	default:
		took := strconv.FormatInt(int64(time.Since(test.since)), 10)
		delete(tests, name)
		deactivate(test)
		write("note", `{"took":[`+strconv.Quote(name)+","+took+"]}")
		write("end", test.turn)
	}
}

// Aside runs a call to Parallel, during which the test is paused.
func Aside(wait func()) {
	var test *turn
	label := goroutineLabel()
	mutex.Lock()
	for _, candidate := range active {
		if candidate.labels[0] == label && candidate.name != "" {
			test = candidate
		}
	}
	if test == nil {
		mutex.Unlock()
		wait()
		return
	}
	if ordered && test.parent == nil {
		write("pause", test.turn)
		write("begin", test.turn)
		mutex.Unlock()
		return
	}
	deactivate(test)
	write("pause", test.turn)
	mutex.Unlock()
	defer func() {
		mutex.Lock()
		defer mutex.Unlock()
		activate(test)
		write("begin", test.turn)
	}()
	wait()
}

// Once wraps the work of a sync.Once in a turn of its own, named after the probe. Every test that
// reaches the probe depends on that work, whichever of them did it.
//
//go:norace
func Once(probe uint32, work func()) func() {
	Hit(probe)
	if nested || onceRan[probe] != unreached {
		return work
	}
	return func() { runOnce(probe, work) }
}

func runOnce(probe uint32, work func()) {
	outer, name := goroutineLabel(), strconv.Itoa(int(probe))
	shared := &turn{}
	shared.turn = `{"suite":"` + name + `"}`
	shared.labels = []unsafe.Pointer{labelGoroutine(name)}
	mutex.Lock()
	onceRan[probe] = reached
	activate(shared)
	mutex.Unlock()
	defer func() {
		setGoroutineLabel(outer)
		mutex.Lock()
		defer mutex.Unlock()
		deactivate(shared)
	}()
	work()
}

func activate(new *turn) {
	writeAllHits()
	new.tally, new.since = emptyTally(), time.Now()
	active = append(active, new)
	publishInnermost()
}

func deactivate(old *turn) {
	writeAllHits()
	for i := range active {
		if active[i] == old {
			active = append(active[:i], active[i+1:]...)
			spare = append(spare, old.tally)
			break
		}
	}
	publishInnermost()
}

//go:norace
func emptyTally() *tally {
	// The one that was given up last may still get a late hit.
	if len(spare) < 2 {
		return new(tally)
	}
	empty := spare[0]
	spare = spare[1:]
	*empty = tally{}
	return empty
}

// publishInnermost leaves out a test while its subtests run: its goroutines work for them.
func publishInnermost() {
	waiting := map[*turn]bool{}
	for _, each := range active {
		waiting[each.parent] = true
	}
	var running []account
	for _, each := range active {
		if !waiting[each] {
			running = append(running, each.account)
		}
	}
	if len(running) == 0 && alwaysCareful {
		running = append(running, nobody)
	} else if len(running) == 0 {
		running = append(running, idle)
	}
	publish(running)
}

// watchForSlowness needs no goroutine until the time is up, so checks for leaks see none.
func watchForSlowness() {
	if slowness != nil {
		slowness.Reset(patience)
		return
	}
	mutex.Lock()
	defer mutex.Unlock()
	slowness = time.AfterFunc(patience, func() {
		mutex.Lock()
		defer mutex.Unlock()
		careful = true
		writeAllHits()
	})
}

// panicking looks at the stack, since recover would change how the test ends.
func panicking() bool {
	var callers [32]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])])
	for {
		frame, more := frames.Next()
		// A test that recovers from a panic and then gives up leaves both on the stack.
		if frame.Function == "runtime.gopanic" || frame.Function == "runtime.Goexit" || !more {
			return frame.Function == "runtime.gopanic"
		}
	}
}
