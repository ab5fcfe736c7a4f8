package probe

// The instrumenter writes this file anew, with room for the project's probes.
const capacity = 1024
