//! Statics that are made on first use.

use std::ops::Deref;

use once_cell::race::OnceBox;

/// Like `LazyLock`, but with no lock, because a forked child could inherit a lock that is held. If
/// threads race, each makes a value, and all of them get the one that was stored first.
pub(crate) struct Lazy<T> {
    value: OnceBox<T>,
    make: fn() -> T,
}

impl<T> Lazy<T> {
    pub const fn new(make: fn() -> T) -> Self {
        Self { value: OnceBox::new(), make }
    }
}

impl<T> Deref for Lazy<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.get_or_init(|| Box::new((self.make)()))
    }
}
