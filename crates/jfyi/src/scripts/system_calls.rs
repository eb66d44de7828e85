//! The system calls that a script may not make, for what namespaces leave open.

use std::collections::BTreeMap;

use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

const DENIED: &[libc::c_long] = &[
    // Memory that no process is charged for.
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
    libc::SYS_shmget,
    libc::SYS_semget,
    libc::SYS_msgget,
    libc::SYS_mq_open,
    // Control of the sandbox's first process, whose end takes the others with it.
    libc::SYS_ptrace,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
    // The user's keyrings, and sockets such as vsock, which belong to no namespace.
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
    libc::SYS_socket,
    // A second way to make system calls, which a filter does not see.
    libc::SYS_io_uring_setup,
    // The kernel's own state.
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_syslog,
    libc::SYS_userfaultfd,
];

/// x86-64 kernels can offer each call a second time, with this bit set in its number.
const X32: i64 = 0x4000_0000;

/// A seccomp program, as bubblewrap reads it.
pub(super) fn filter() -> Result<Vec<u8>, BackendError> {
    // Shared anonymous pages can stay allocated without counting as any process's.
    let shared = (libc::MAP_SHARED | libc::MAP_ANONYMOUS) as u64;
    let flags =
        SeccompCondition::new(3, SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(shared), shared)?;
    let mut rules: BTreeMap<i64, _> = DENIED.iter().map(|&call| (call, Vec::new())).collect();
    rules.insert(libc::SYS_mmap, vec![SeccompRule::new(vec![flags])?]);
    if cfg!(target_arch = "x86_64") {
        rules.extend(rules.clone().into_iter().map(|(call, rule)| (call | X32, rule)));
    }
    let refuse = SeccompAction::Errno(libc::EPERM as u32);
    let architecture = std::env::consts::ARCH.try_into()?;
    let program: BpfProgram =
        SeccompFilter::new(rules, SeccompAction::Allow, refuse, architecture)?.try_into()?;
    Ok(program
        .iter()
        .flat_map(|step| {
            [&step.code.to_ne_bytes()[..], &[step.jt, step.jf], &step.k.to_ne_bytes()].concat()
        })
        .collect())
}
