//! This program's own memory.

/// Hands freed memory back to the system, for a program that is about to wait. glibc would keep what
/// each ended thread has used, so that a program which starts many seems to leak.
#[allow(unsafe_code)]
pub fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes the allocator's locks, and touches no block that is in use.
    unsafe {
        libc::malloc_trim(0);
    }
}
