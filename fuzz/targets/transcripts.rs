//! No session file panics a reader, and one that is stored and restored after every line reads the same.
//! A file that begins with `opencode` is read as rows of OpenCode's database.

#![no_main]

use transcripts::Reader;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let new = || {
        let mut reader = Reader::default();
        if input.starts_with("opencode") {
            reader.set_opencode_session("id".into(), "/app".into(), None);
        }
        reader
    };
    let (mut whole, mut resumed) = (new(), new());
    for line in input.lines() {
        assert_eq!(whole.read(line), resumed.read(line));
        assert_eq!(whole.take_entries(), resumed.take_entries());
        let stored = serde_json::to_string(&resumed).expect("a reader can be stored");
        resumed = serde_json::from_str(&stored).expect("a reader can be restored");
    }
    assert_eq!(whole.unfinished_calls(), resumed.unfinished_calls());
});
