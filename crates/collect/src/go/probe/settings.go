package probe

// The instrumenter writes this file anew.
const (
	// There is room for so many probes.
	capacity = 1024
	// Each measured process leaves the path of its journal here, for children with no environment.
	processFolder = ""
)
