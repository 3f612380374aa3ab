//! Cancels long work. The token is thread-local, so functions need not pass it down as an argument.
//!
//! The caller runs the work under a [`Token`]. Long loops call [`check`] or [`tick`], which look at
//! their thread's token. On a thread with no token, they never fail.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::{Error, Result, error};

/// The least time between two calls of the function given to `polling`. A call can be slow, since
/// it may have to wait for Python's GIL.
pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// [`tick`] runs a [`check`] once in this many calls.
const TICKS_PER_CHECK: u32 = 1024;

thread_local! {
    static SCOPE: RefCell<Option<Rc<Scope>>> = const { RefCell::new(None) };
    static TICKS: Cell<u32> = const { Cell::new(0) };
}

/// A cancellation flag that all its clones share. Cancelling it stops the work that was started
/// with `run`.
#[derive(Clone, Debug, Default)]
pub struct Token(Arc<AtomicBool>);

/// The token that one thread works under, and the function that the thread polls.
struct Scope {
    token: Token,
    poll: Option<fn() -> Result<()>>,
    last_poll: Cell<Instant>,
    /// The error that `poll` returned. It is kept here, since the work might discard its errors.
    cause: Cell<Option<Error>>,
}

/// Restores the enclosing scope when it is dropped, even during a panic.
struct Restore(Option<Rc<Scope>>);

impl Drop for Restore {
    fn drop(&mut self) {
        SCOPE.set(self.0.take());
    }
}

fn current_scope() -> Option<Rc<Scope>> {
    SCOPE.with_borrow(Clone::clone)
}

fn interrupted() -> Error {
    error!(Interrupted, "the work was cancelled")
}

impl Token {
    /// A token that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// The token that this thread works under, to hand to its helper threads.
    pub(crate) fn current() -> Self {
        current_scope().map(|scope| scope.token.clone()).unwrap_or_default()
    }

    /// Makes the work fail soon, with [`ErrorKind::Interrupted`](crate::ErrorKind).
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// Runs `work` on this thread under this token. If the token has been cancelled by the time
    /// `work` returns, the result of `work` is dropped and an `Interrupted` error is returned.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        self.enter(None, work)
    }

    fn enter<T>(&self, poll: Option<fn() -> Result<()>>, work: impl FnOnce() -> T) -> Result<T> {
        let scope = Rc::new(Scope {
            token: self.clone(),
            poll,
            last_poll: Cell::new(Instant::now()),
            cause: Cell::new(None),
        });
        let _restore = Restore(SCOPE.replace(Some(Rc::clone(&scope))));
        let result = work();
        if self.is_cancelled() {
            return Err(scope.cause.take().unwrap_or_else(interrupted));
        }
        Ok(result)
    }
}

impl Scope {
    fn check(&self, interval: Duration) -> Result<()> {
        if self.token.is_cancelled() {
            return Err(interrupted());
        }
        if let Some(poll) = self.poll
            && self.last_poll.get().elapsed() >= interval
        {
            if let Err(cause) = poll() {
                self.cause.set(Some(cause));
                self.token.cancel();
                return Err(interrupted());
            }
            self.last_poll.set(Instant::now());
        }
        Ok(())
    }
}

/// Runs `work` on this thread. Whenever the work checks for cancellation, `poll` is called too, but
/// at most ten times a second. If `poll` fails, the work is cancelled, and the error of `poll` is
/// returned in place of the work's result.
pub fn polling<T>(poll: fn() -> Result<()>, work: impl FnOnce() -> T) -> Result<T> {
    Token::new().enter(Some(poll), work)
}

/// Fails if the work should stop. After one failure, every later call fails too. A call costs one
/// reading of the clock.
pub fn check() -> Result<()> {
    current_scope().map_or(Ok(()), |scope| scope.check(POLL_INTERVAL))
}

/// A cheaper [`check`], for loops whose steps take well under a millisecond. Most calls only
/// increment a counter.
#[inline]
pub fn tick() -> Result<()> {
    let ticks = TICKS.get().wrapping_add(1);
    TICKS.set(ticks);
    if ticks.is_multiple_of(TICKS_PER_CHECK) { check() } else { Ok(()) }
}

/// Like [`check`], but polls even if the last poll was recent. Use it before a call that may block
/// forever.
pub(crate) fn check_now() -> Result<()> {
    current_scope().map_or(Ok(()), |scope| scope.check(Duration::ZERO))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    fn refuse() -> Result<()> {
        Err(error!(Value, "stop"))
    }

    fn spin() {
        while tick().is_ok() {
            std::thread::yield_now();
        }
    }

    #[test]
    fn a_token_stops_only_the_work_that_runs_under_it() {
        let token = Token::new();
        token.cancel();
        assert!(matches!(token.run(spin).unwrap_err().kind(), ErrorKind::Interrupted));
        assert!(check().is_ok());
    }

    #[test]
    fn the_error_of_a_poll_comes_through_work_that_drops_it() {
        assert_eq!(polling(refuse, spin).unwrap_err().message(), "stop");
    }
}
