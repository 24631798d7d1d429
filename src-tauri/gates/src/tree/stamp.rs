use std::fs::Metadata;
use std::time::{SystemTime, UNIX_EPOCH};

pub(super) const SECOND: i64 = 1_000_000_000;

/// What the file system says about a file without opening it. Times are nanoseconds since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Stamp {
    pub size: u64,
    pub modified: i64,
    /// The inode's change time, which no program can set. On Windows, the creation time.
    pub changed: i64,
    pub inode: u64,
    pub permissions: u16,
}

impl Stamp {
    pub const BYTES: usize = 34;

    #[cfg(unix)]
    pub fn of(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;

        Self {
            size: metadata.len(),
            modified: nanos(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanos(metadata.ctime(), metadata.ctime_nsec()),
            inode: metadata.ino(),
            permissions: (metadata.mode() & 0o7777) as u16,
        }
    }

    #[cfg(unix)]
    #[allow(clippy::unnecessary_cast, reason = "the fields' types differ between systems")]
    pub fn of_stat(stat: &rustix::fs::Stat) -> Self {
        Self {
            size: stat.st_size as u64,
            modified: nanos(stat.st_mtime as i64, stat.st_mtime_nsec as i64),
            changed: nanos(stat.st_ctime as i64, stat.st_ctime_nsec as i64),
            inode: stat.st_ino as u64,
            permissions: (stat.st_mode & 0o7777) as u16,
        }
    }

    #[cfg(not(unix))]
    pub fn of(metadata: &Metadata) -> Self {
        Self {
            size: metadata.len(),
            modified: metadata.modified().map_or(0, nanos_since_epoch),
            changed: metadata.created().map_or(0, nanos_since_epoch),
            inode: 0,
            permissions: if metadata.permissions().readonly() { 0o444 } else { 0o644 },
        }
    }

    /// Whether any write after `moment` is sure to leave another stamp. File times advance in ticks:
    /// up to 16 ms on most file systems, and up to two seconds on those that keep no fractions.
    pub fn is_settled_at(&self, moment: i64) -> bool {
        let written = if cfg!(unix) { self.changed } else { self.modified };
        let tick = if written % SECOND == 0 { 3 * SECOND } else { SECOND / 25 };
        written.saturating_add(tick) < moment
    }

    pub fn to_bytes(self) -> [u8; Self::BYTES] {
        let mut bytes = [0; Self::BYTES];
        bytes[..8].copy_from_slice(&self.size.to_le_bytes());
        bytes[8..16].copy_from_slice(&self.modified.to_le_bytes());
        bytes[16..24].copy_from_slice(&self.changed.to_le_bytes());
        bytes[24..32].copy_from_slice(&self.inode.to_le_bytes());
        bytes[32..].copy_from_slice(&self.permissions.to_le_bytes());
        bytes
    }

    /// A number that moves whenever the file is written, even with the bytes that it had.
    pub fn write_mark(&self) -> u64 {
        (self.changed as u64) ^ (self.modified as u64).rotate_left(32) ^ self.inode.rotate_left(16)
    }
}

pub(super) fn nanos(seconds: i64, fraction: i64) -> i64 {
    seconds.wrapping_mul(SECOND).wrapping_add(fraction)
}

pub(super) fn nanos_since_epoch(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_nanos() as i64)
}
