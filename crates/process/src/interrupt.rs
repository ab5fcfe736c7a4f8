//! Ctrl-C ends the program at once, unless something has to be cleaned up first.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, Once, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// True while no guard is alive. A signal handler cannot take the lock on `GUARDS`.
static UNGUARDED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
static GUARDS: Mutex<usize> = Mutex::new(0);

/// Takes over Ctrl-C, `SIGTERM` and `SIGHUP`. A program calls this once, at start-up.
///
/// While a child runs or an [`InterruptGuard`] is alive, a signal makes [`interrupted`] true,
/// stops every child, and makes each running or later command return
/// [`Error::Interrupted`](crate::Error::Interrupted). At any other time it ends the program as usual.
pub fn handle_interrupts() {
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(|| {
        for signal in stop_signals() {
            // Only signals that cannot be caught are refused, and these are not among them.
            let _ = flag::register_conditional_default(signal, Arc::clone(&UNGUARDED));
            let _ = flag::register(signal, Arc::clone(&INTERRUPTED));
        }
    });
}

/// Whether the user has asked the program to stop.
pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Keeps a signal from ending the program while the guard lives, so that files can be put back.
/// The holder must watch [`interrupted`], or run commands, which do.
pub fn defer_interrupts() -> InterruptGuard {
    count_guards(1);
    InterruptGuard(())
}

/// See [`defer_interrupts`].
#[derive(Debug)]
#[must_use = "interrupts are deferred only while the guard lives"]
pub struct InterruptGuard(());

impl Drop for InterruptGuard {
    fn drop(&mut self) {
        count_guards(-1);
    }
}

fn count_guards(change: isize) {
    let mut guards = GUARDS.lock().unwrap_or_else(PoisonError::into_inner);
    *guards = guards.saturating_add_signed(change);
    UNGUARDED.store(*guards == 0, Ordering::SeqCst);
}

#[cfg(unix)]
fn stop_signals() -> Vec<c_int> {
    let mut signals = vec![SIGINT, SIGTERM];
    if !started_under_nohup() {
        signals.push(libc::SIGHUP);
    }
    signals
}

#[cfg(not(unix))]
fn stop_signals() -> Vec<c_int> {
    vec![SIGINT, SIGTERM]
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn started_under_nohup() -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and a null new action makes the call a query.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
