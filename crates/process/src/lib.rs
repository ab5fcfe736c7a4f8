//! Child processes with time limits, process groups and Ctrl-C.
