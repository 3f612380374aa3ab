//! Passes a file's owner, permissions and access control list on to the file that replaces it.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

/// Gives `new` the owner, group, permissions and ACL of the file at `old`, if that file exists. If
/// the current user may not set all of these, the permissions are narrowed, so that nobody gains
/// access.
#[cfg(unix)]
pub(super) fn copy(old: &Path, new: &File) -> io::Result<()> {
    use std::fs::Permissions;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let Some(before) = old.metadata().ok().filter(Metadata::is_file) else { return Ok(()) };
    if fchown(new, Some(before.uid()), Some(before.gid())).is_err() {
        let _not_a_member = fchown(new, None, Some(before.gid()));
    }
    let has_same_group = new.metadata()?.gid() == before.gid();
    let mut mode = before.mode() & 0o777;
    // Remove any ACL that `new` inherited from its folder. That ACL would take effect as soon as
    // the group is given any permission.
    acl::remove(new)?;
    if let Some(entries) = acl::read(old)? {
        // Setting an ACL sets the permissions too. The ACL is copied only if the group is
        // unchanged, because its group entry was meant for the old group.
        if has_same_group && acl::write(new, &entries).is_ok() {
            return Ok(());
        }
        mode &= 0o700;
    } else if !has_same_group {
        // With a new group, some users move between "group" and "others". Both classes therefore
        // get only the permissions that both had.
        let shared = mode & (mode >> 3) & 0o007;
        mode = mode & 0o700 | shared << 3 | shared;
    }
    new.set_permissions(Permissions::from_mode(mode))
}

#[cfg(not(unix))]
pub(super) fn copy(old: &Path, new: &File) -> io::Result<()> {
    let before = old.metadata().ok().filter(Metadata::is_file);
    before.map_or(Ok(()), |before| new.set_permissions(before.permissions()))
}

/// Access control lists, which Linux keeps in extended attributes.
#[cfg(target_os = "linux")]
mod acl {
    use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr};
    use rustix::io::Errno;

    use super::{File, Path, io};

    const POSIX: &str = "system.posix_acl_access";
    const NFS4: &str = "system.nfs4_acl";

    /// The most bytes that an extended attribute can have.
    const MAX_SIZE: usize = 64 << 10;

    /// A file's ACL, as the name and the raw value of the extended attribute that holds it.
    pub type Entries = (&'static str, Vec<u8>);

    pub fn read(path: &Path) -> io::Result<Option<Entries>> {
        let mut value = vec![0; MAX_SIZE];
        for name in [POSIX, NFS4] {
            match getxattr(path, name, &mut value[..]) {
                Ok(length) => return Ok(Some((name, value[..length].to_vec()))),
                Err(Errno::NODATA | Errno::NOTSUP) => {}
                Err(cause) => return Err(cause.into()),
            }
        }
        Ok(None)
    }

    pub fn write(file: &File, (name, value): &Entries) -> io::Result<()> {
        Ok(fsetxattr(file, *name, value, XattrFlags::empty())?)
    }

    pub fn remove(file: &File) -> io::Result<()> {
        match fremovexattr(file, POSIX) {
            Err(Errno::NODATA | Errno::NOTSUP) => Ok(()),
            removed => Ok(removed?),
        }
    }
}

#[cfg(all(unix, not(target_os = "linux")))]
mod acl {
    use super::{File, Path, io};

    pub enum Entries {}

    pub fn read(_: &Path) -> io::Result<Option<Entries>> {
        Ok(None)
    }

    pub fn write(_: &File, entries: &Entries) -> io::Result<()> {
        match *entries {}
    }

    pub fn remove(_: &File) -> io::Result<()> {
        Ok(())
    }
}
