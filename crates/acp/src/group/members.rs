use std::collections::HashSet;
use std::fs;

/// The living processes of a group, and their descendants in any group. Only Linux lists them.
pub(crate) fn members(group: u32) -> Option<HashSet<u32>> {
    if !cfg!(target_os = "linux") {
        return None;
    }
    let entries = fs::read_dir("/proc").ok()?.flatten();
    let mut others: Vec<Status> =
        entries.filter_map(|entry| Status::of(entry.file_name().to_str()?.parse().ok()?)).collect();
    let mut members = HashSet::new();
    loop {
        let joins = |it: &mut Status| it.group == group || members.contains(&it.parent);
        let found: Vec<u32> = others.extract_if(.., joins).map(|it| it.id).collect();
        if found.is_empty() {
            return Some(members);
        }
        members.extend(found);
    }
}

struct Status {
    id: u32,
    parent: u32,
    group: u32,
}

impl Status {
    /// Nothing for a process that has ended, whether or not it has been reaped.
    fn of(id: u32) -> Option<Self> {
        let line = fs::read(format!("/proc/{id}/stat")).ok()?;
        let line = String::from_utf8_lossy(&line);
        // The program's name comes before these, in brackets, and may itself hold some.
        let mut fields = line.rsplit_once(')')?.1.split_whitespace();
        fields.next().filter(|state| *state != "Z")?;
        Some(Self { id, parent: fields.next()?.parse().ok()?, group: fields.next()?.parse().ok()? })
    }
}
