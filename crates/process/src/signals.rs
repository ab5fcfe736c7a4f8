//! Ctrl-C ends the program at once, unless something has to be cleaned up first.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, Once, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::Cancel;

/// The token that signals act on.
pub(crate) static SIGNALLED: LazyLock<Cancel> = LazyLock::new(Cancel::new);
/// True while no guard is alive. A signal handler cannot take the lock on `GUARDS`.
static UNGUARDED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
static GUARDS: Mutex<usize> = Mutex::new(0);

/// Takes over Ctrl-C, `SIGTERM` and `SIGHUP`, and returns the token that they act on. A program
/// calls this once, at start-up.
///
/// While a child runs or an [`InterruptGuard`] is alive, the first Ctrl-C is a
/// [`stop`](Cancel::stop), and any other signal a [`cancel`](Cancel::cancel). At any other time a
/// signal ends the program as usual.
pub fn handle_interrupts() -> Cancel {
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(|| {
        for signal in termination_signals().into_iter().chain([SIGINT]) {
            // Only signals that cannot be caught are refused, and these are not among them.
            let _ = flag::register_conditional_default(signal, Arc::clone(&UNGUARDED));
            act_on(signal, SIGNALLED.clone());
        }
    });
    SIGNALLED.clone()
}

#[allow(unsafe_code)]
fn act_on(signal: c_int, token: Cancel) {
    let act = move || match signal == SIGINT && !token.is_requested() {
        true => token.stop(),
        false => token.cancel(),
    };
    // SAFETY: the action only reads and writes an atomic integer.
    let _ = unsafe { signal_hook::low_level::register(signal, act) };
}

/// Keeps a signal from ending the program while the guard lives, so that files can be put back.
/// The holder must watch [`interrupted`](crate::interrupted), or run commands, which do.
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
fn termination_signals() -> Vec<c_int> {
    let mut signals = vec![SIGTERM];
    // Under `nohup`, it stays ignored.
    if !is_ignored(libc::SIGHUP) {
        signals.push(libc::SIGHUP);
    }
    signals
}

#[cfg(not(unix))]
fn termination_signals() -> Vec<c_int> {
    vec![SIGTERM]
}

#[cfg(unix)]
#[allow(unsafe_code)]
pub(crate) fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and a null new action makes the call a query.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
