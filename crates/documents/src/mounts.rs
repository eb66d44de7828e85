//! File systems on which others' changes raise no event: those of a network, a virtual machine's
//! shared folders, and Windows drives under WSL.

use std::{fs, path::Path};

const WITHOUT_EVENTS: &[&str] = &[
    "9p",
    "afs",
    "ceph",
    "cifs",
    "drvfs",
    "fuse.rclone",
    "fuse.sshfs",
    "nfs",
    "nfs4",
    "smb3",
    "vboxsf",
    "virtiofs",
];

/// Always false outside Linux. `sysinfo` is no help here: it touches every mount point, and so
/// hangs on a share that is offline.
pub fn lacks_file_events(folder: &Path) -> bool {
    let table = fs::read("/proc/self/mounts").unwrap_or_default();
    kind(&String::from_utf8_lossy(&table), folder)
        .is_some_and(|kind| WITHOUT_EVENTS.contains(&kind))
}

/// The deepest mount above `folder` counts, and of several in one place the last.
fn kind<'a>(table: &'a str, folder: &Path) -> Option<&'a str> {
    let mounts = table.lines().filter_map(|line| {
        let mut fields = line.split(' ').skip(1);
        Some((fields.next()?.replace("\\040", " "), fields.next()?))
    });
    let above = mounts.filter(|(place, _)| folder.starts_with(place));
    above.max_by_key(|(place, _)| place.len()).map(|(_, kind)| kind)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_has_the_kind_of_its_nearest_mount() {
        let table = "a / ext4 rw 0 0\nb /my\\040share autofs rw 0 0\nc /my\\040share nfs4 rw 0 0\n";
        let kinds = ["/my share/app", "/my shares"].map(|folder| kind(table, Path::new(folder)));
        assert_eq!(kinds, [Some("nfs4"), Some("ext4")]);
    }
}
