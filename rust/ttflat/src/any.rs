//! Opens or checks a path, whatever kind of file or folder it is.
