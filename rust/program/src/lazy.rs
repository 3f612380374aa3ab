//! Statics that are made on first use.

use std::ops::Deref;

use once_cell::race::OnceBox;

/// Like `LazyLock`, with no lock that a forked child could inherit. Threads that race each make a
/// value, and all get the first.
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
