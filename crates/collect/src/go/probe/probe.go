// Package probe is compiled into the tests. It writes a journal of which test runs, and of the
// statements that it reaches.
//
// It is built at the language version of the user's module, so it keeps to old Go.
package probe

import (
	"io/ioutil"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Test is what the probe needs of testing.T and testing.F. Importing them would put the testing
// package into every instrumented one.
type Test interface {
	Name() string
	Cleanup(func())
	SkipNow()
}

const (
	journalVariable = "TESTSIFT_GO_JOURNAL"
	skippedVariable = "TESTSIFT_GO_SKIPPED"
	carefulVariable = "TESTSIFT_GO_CAREFUL"
	orderedVariable = "TESTSIFT_GO_ORDERED"
	nestedVariable  = "TESTSIFT_GO_NESTED"
)

// Recording must not allocate, since tests count their allocations.
var (
	seen    [capacity]uint32
	reached [capacity]uint32
	buffer  [capacity*11 + 64]byte
)

var (
	mutex   sync.Mutex
	journal *os.File
	// How much of reached is in use, and how much of that is in the journal.
	count, written int
	// Whether each hit is written at once, so that no crash can lose it.
	careful bool
	// Whether all further hits belong to the journal's current test, because it started this
	// process or is panicking.
	frozen  bool
	ordered bool
	started = map[string]time.Time{}
	current string
	parents = map[string]string{}
	skipped = map[string]bool{}
)

func init() {
	frozen = os.Getenv(nestedVariable) != ""
	ordered = os.Getenv(orderedVariable) != ""
	careful = frozen || os.Getenv(carefulVariable) != ""
	_ = os.Setenv(nestedVariable, "1")
	journal, _ = os.OpenFile(os.Getenv(journalVariable), os.O_WRONLY|os.O_APPEND, 0)
	if names, err := ioutil.ReadFile(os.Getenv(skippedVariable)); err == nil {
		for _, name := range strings.Fields(string(names)) {
			skipped[name] = true
		}
	}
}

// Hit records that a statement is about to run. It returns 0, so that it fits into a condition.
func Hit(probe uint32) int {
	if atomic.LoadUint32(&seen[probe]) == 0 {
		firstHit(probe)
	}
	return 0
}

func firstHit(probe uint32) {
	mutex.Lock()
	defer mutex.Unlock()
	if atomic.SwapUint32(&seen[probe], 1) == 0 {
		reached[count] = probe
		count++
		if careful {
			writeHits()
		}
	}
}

// Track starts a test, unless it has been started: helpers get the same value as their test.
func Track(test Test) {
	name := test.Name()
	if name == "" || !begin(name) {
		return
	}
	// The first cleanup to be registered is the last to run.
	test.Cleanup(func() { end(name) })
	if skipped[name] {
		test.SkipNow()
	}
}

// BeginExample starts an example, and tells whether it is to be run.
func BeginExample(name string) bool {
	return !begin(name) || !skipped[name]
}

// EndExample ends an example.
func EndExample(name string) {
	end(name)
}

// Aside runs a call to Parallel, during which other tests run.
func Aside(wait func()) {
	mutex.Lock()
	name := current
	if ordered && parents[name] == "" {
		mutex.Unlock()
		return
	}
	enter(parents[name])
	mutex.Unlock()
	wait()
	mutex.Lock()
	enter(name)
	started[name] = time.Now()
	mutex.Unlock()
}

func begin(name string) bool {
	mutex.Lock()
	defer mutex.Unlock()
	if _, begun := parents[name]; begun || frozen {
		return false
	}
	parents[name] = ""
	if strings.HasPrefix(name, current+"/") {
		parents[name] = current
	}
	enter(name)
	started[name] = time.Now()
	return true
}

func end(name string) {
	mutex.Lock()
	defer mutex.Unlock()
	if frozen || panicking() {
		frozen = true
		writeHits()
		return
	}
	took := strconv.FormatInt(int64(time.Since(started[name])), 10)
	_, _ = journal.WriteString(`{"took":[` + strconv.Quote(name) + "," + took + "]}\n")
	enter(parents[name])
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

func enter(name string) {
	if frozen {
		return
	}
	writeHits()
	for _, probe := range reached[:count] {
		atomic.StoreUint32(&seen[probe], 0)
	}
	count, written, current = 0, 0, name
	// Test names hold printable characters only, which Go quotes as JSON does.
	_, _ = journal.WriteString(`{"enter":` + strconv.Quote(name) + "}\n")
}

func writeHits() {
	if written == count {
		return
	}
	line := append(buffer[:0], `{"hits":["go",[`...)
	for _, probe := range reached[written:count] {
		line = append(strconv.AppendUint(line, uint64(probe), 10), ',')
	}
	written = count
	_, _ = journal.Write(append(line[:len(line)-1], "]]}\n"...))
}
