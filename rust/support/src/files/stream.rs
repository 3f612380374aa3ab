//! Pipes, devices and open descriptors, which are written directly and may block forever.
//!
//! A signal interrupts a blocked system call, but the standard library repeats the call, so Ctrl-C
//! would have no effect until the other end of the pipe responds. This module checks for
//! cancellation before each call.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::{Result, cancel};

/// The path that stands for standard output, on every system.
pub const STANDARD_OUTPUT: &str = "/dev/stdout";

/// The longest chain of symbolic links that Linux follows.
const MAX_LINKS: usize = 40;

/// Where a path leads once its links are followed.
pub(super) enum Target {
    /// A path that is not a link. The file need not exist yet.
    Path(PathBuf),
    /// A descriptor that this process has open, as in `/dev/fd/3`.
    Descriptor(u32),
}

impl Target {
    pub fn of(path: &Path) -> io::Result<Self> {
        if path == Path::new(STANDARD_OUTPUT) {
            return Ok(Self::Descriptor(1));
        }
        let mut path = std::path::absolute(path)?;
        for _ in 0..MAX_LINKS {
            if let Some(number) = descriptor_number(&path) {
                return Ok(Self::Descriptor(number));
            }
            let Ok(link) = fs::read_link(&path) else { return Ok(Self::Path(path)) };
            path.pop();
            path.push(link);
        }
        // The links form a loop, so `canonicalize` fails with the system's own error for that.
        path.canonicalize().map(Self::Path)
    }
}

fn descriptor_number(path: &Path) -> Option<u32> {
    let number = path.file_name()?.to_str()?.parse().ok()?;
    let folder = path.parent()?.canonicalize().ok()?;
    (folder == Path::new("/dev/fd").canonicalize().ok()?).then_some(number)
}

/// Whether `path` names this process's standard output, as `/dev/stdout` and `/dev/fd/1` do.
pub fn is_standard_output(path: &Path) -> bool {
    matches!(Target::of(path), Ok(Target::Descriptor(1)))
}

#[derive(Clone, Copy)]
pub(super) enum Access {
    Read,
    Append,
}

/// A pipe, device or descriptor whose reads and writes can be cancelled.
pub(super) struct Stream(pub File);

impl Stream {
    /// Opens `path`. For a named pipe, this waits until the other end is opened too.
    #[cfg(unix)]
    pub fn open(path: &Path, access: Access) -> Result<Self> {
        use rustix::fs::{Mode, OFlags};
        let flags = match access {
            Access::Read => OFlags::RDONLY,
            Access::Append => OFlags::WRONLY | OFlags::APPEND,
        };
        loop {
            cancel::check_now()?;
            match rustix::fs::open(path, flags | OFlags::CLOEXEC, Mode::empty()) {
                Err(rustix::io::Errno::INTR) => continue,
                opened => return Ok(Self(opened.map_err(io::Error::from)?.into())),
            }
        }
    }

    #[cfg(not(unix))]
    pub fn open(path: &Path, access: Access) -> Result<Self> {
        let is_read = matches!(access, Access::Read);
        Ok(Self(File::options().read(is_read).append(!is_read).open(path)?))
    }

    /// Opens a descriptor for writing at its current position, so that the shell's `>>` appends.
    pub fn to_descriptor(number: u32) -> Result<Self> {
        match number {
            1 => Ok(Self(duplicate(io::stdout())?)),
            2 => Ok(Self(duplicate(io::stderr())?)),
            _ => Self::open(Path::new(&format!("/dev/fd/{number}")), Access::Append),
        }
    }
}

#[cfg(unix)]
fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

#[cfg(windows)]
fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        cancel::check_now().map_err(io::Error::other)?;
        self.0.read(buffer)
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        cancel::check_now().map_err(io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
