//! No pattern or command panics or stalls the judge, a denied command is found whatever follows it,
//! quoted text is data, and a drafted guard matches its call. The first line of the input is a
//! pattern, and the rest a command.

#![no_main]

use guards::{Act, Check, Effect, Guard, Judge, Place, draft_allowance, draft_denial};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((pattern, line)) = input.split_once('\n') else { return };
    let (place, call) = (Place::at("/app"), [Act::shell(line)]);
    let checks = [
        Check::Command { pattern: "probe go".into() },
        Check::Command { pattern: pattern.into() },
        Check::Path { pattern: pattern.into() },
        Check::Code { pattern: pattern.into(), files: None },
    ];
    let judge = Judge::new(checks.map(|check| Guard::new(check, Effect::Deny)));
    let verdict = judge.call(&[Act::shell(format!("probe go\n{line}"))], &place);
    assert_eq!(verdict.map(|verdict| verdict.guard), Some(0), "{line:?}");

    let message = format!("probe go {line}").replace('\'', r"'\''");
    let stops = judge.matches(&[Act::shell(format!("echo \"$(echo '{message}')\""))], &place);
    assert!(stops.iter().all(|verdict| verdict.guard != 0), "{line:?}");

    if let Some(draft) = draft_denial(&call, &place, pattern) {
        let judge = Judge::new([draft.guard]);
        assert!(judge.call(&call, &place).is_some(), "{:?} for {line:?}", judge.guards());
    }
    for guard in draft_allowance(&call, &place) {
        assert_eq!(guard.validate(), Ok(()), "{guard:?}");
    }
});
