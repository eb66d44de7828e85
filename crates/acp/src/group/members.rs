use std::collections::HashSet;

/// The ids of the living processes of a group, and of their descendants in any group.
#[cfg(target_os = "linux")]
pub(crate) fn members(group: u32) -> Option<HashSet<u32>> {
    use nix::unistd::{Pid, getpgid};
    use sysinfo::{Process, ProcessRefreshKind, ProcessStatus, RefreshKind, System};

    let details =
        RefreshKind::nothing().with_processes(ProcessRefreshKind::nothing().without_tasks());
    let system = System::new_with_specifics(details).ok()?;
    let living = system.processes().values().filter(|it| it.status() != ProcessStatus::Zombie);
    let mut others: Vec<&Process> = living.collect();
    let pid = |id: u32| Pid::from_raw(id.cast_signed());
    let mut members = HashSet::new();
    loop {
        let is_member = |process: &mut &Process| {
            process.parent().is_some_and(|parent| members.contains(&parent.as_u32()))
                || getpgid(Some(pid(process.pid().as_u32()))) == Ok(pid(group))
        };
        let found: Vec<u32> =
            others.extract_if(.., is_member).map(|it| it.pid().as_u32()).collect();
        if found.is_empty() {
            return Some(members);
        }
        members.extend(found);
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn members(_: u32) -> Option<HashSet<u32>> {
    None
}
