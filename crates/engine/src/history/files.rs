//! Reads a session file from its bookmark on, one record at a time.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    ops::ControlFlow,
};

use model::{Context, Error, Result};
use transcripts::{Reader, Skipped};

use super::{
    report::Report,
    source::{Bookmark, Source},
};

/// A line with several pasted screenshots has a few megabytes.
const MAX_LINE_BYTES: u64 = 16 << 20;
/// For Gemini's old form, which has to be read in one piece.
const MAX_OBJECT_BYTES: u64 = 64 << 20;
const BUFFER_BYTES: usize = 256 << 10;
/// A file whose format has not shown itself in this many lines holds no session.
const MAX_LINES_OF_NO_FORMAT: u64 = 200;
const MAX_LINES_NAMED: usize = 5;
const UNREADABLE: &str = "Cannot be read";

/// Is called after each record with its size, and says whether to go on.
pub(super) type AfterRecord<'a> = dyn FnMut(&mut Bookmark, usize) -> Result<ControlFlow<()>> + 'a;

/// The numbers of the lines that were passed over for one reason.
#[derive(Default)]
struct Lines {
    first: Vec<String>,
    count: usize,
}

pub(super) fn read(
    source: &Source,
    bookmark: &mut Bookmark,
    report: &Report,
    after_record: &mut AfterRecord,
) -> Result<ControlFlow<()>> {
    let mut file = File::open(&source.path).context(UNREADABLE)?;
    let has_extension =
        |wanted: &str| source.path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
    // Only a plain file grows at its end. The others are written anew.
    if has_extension("json") || has_extension("zst") || !seek_to(&mut file, bookmark.offset) {
        *bookmark = Bookmark::default();
        file.rewind().context(UNREADABLE)?;
    }
    if bookmark.offset == 0 {
        bookmark.reader = Reader::new(source.modified);
    }
    let flow = if has_extension("json") {
        read_object(file, bookmark, after_record)?
    } else if has_extension("zst") {
        let file = zstd::Decoder::new(file).context(UNREADABLE)?;
        read_lines(source, file, bookmark, report, after_record)?
    } else {
        read_lines(source, file, bookmark, report, after_record)?
    };
    if bookmark.reader.format().is_none() && bookmark.offset > 0 {
        return Err(not_a_session());
    }
    Ok(flow)
}

/// Returns false if no record ends there, because the file has been replaced.
fn seek_to(file: &mut File, offset: u64) -> bool {
    let Some(before) = offset.checked_sub(1) else { return true };
    let mut last = [0];
    let read = file.seek(SeekFrom::Start(before)).and_then(|_| file.read_exact(&mut last));
    read.is_ok() && b"\n\r}".contains(&last[0])
}

fn read_object(
    file: File,
    bookmark: &mut Bookmark,
    after_record: &mut AfterRecord,
) -> Result<ControlFlow<()>> {
    if file.metadata().context(UNREADABLE)?.len() > MAX_OBJECT_BYTES {
        return Err(Error::new(format!(
            "It is over {} MiB, and was not read.",
            MAX_OBJECT_BYTES >> 20
        )));
    }
    let mut bytes = Vec::new();
    bookmark.offset =
        file.take(MAX_OBJECT_BYTES).read_to_end(&mut bytes).context(UNREADABLE)? as u64;
    if bookmark.reader.read(&String::from_utf8_lossy(&bytes)) == Err(Skipped::Broken) {
        return Err(Error::new("It is not one whole JSON object."));
    }
    after_record(bookmark, bytes.len())
}

fn read_lines(
    source: &Source,
    file: impl Read,
    bookmark: &mut Bookmark,
    report: &Report,
    after_record: &mut AfterRecord,
) -> Result<ControlFlow<()>> {
    let (mut file, mut line) = (BufReader::with_capacity(BUFFER_BYTES, file), Vec::new());
    let (mut broken, mut too_long) = (Lines::default(), Lines::default());
    let mut flow = ControlFlow::Continue(());
    while flow.is_continue() {
        let size = match next_line(&mut file, &mut line) {
            Ok(0) => break,
            Ok(size) => size,
            Err(cause) => {
                report.problem(&source.path, format_args!("Only part of it can be read: {cause}"));
                break;
            }
        };
        let number = bookmark.lines + 1;
        let outcome = match str::from_utf8(&line) {
            Ok(text) => bookmark.reader.read(text),
            Err(_) => bookmark.reader.read(&String::from_utf8_lossy(&line)),
        };
        match outcome {
            Ok(()) if line.is_empty() => too_long.add(number),
            Ok(()) => {}
            Err(Skipped::Unknown(kind)) => report.unknown_record(&kind),
            Err(Skipped::Broken) if line.ends_with(b"\n") => broken.add(number),
            Err(Skipped::Broken)
                if bookmark.reader.format().is_none() && !line.starts_with(b"{") =>
            {
                return Err(not_a_session());
            }
            Err(Skipped::Broken) => {
                let message =
                    format!("Line {number} is half written. It is read once it is whole.");
                report.problem(&source.path, message);
                break;
            }
        }
        bookmark.offset += size as u64;
        bookmark.lines += u64::from(line.is_empty() || line.ends_with(b"\n"));
        if bookmark.reader.format().is_none() && number == MAX_LINES_OF_NO_FORMAT {
            break;
        }
        flow = after_record(bookmark, line.len())?;
    }
    let limit = format!("over {} MiB", MAX_LINE_BYTES >> 20);
    for (lines, fault) in [(broken, "not JSON"), (too_long, &limit)] {
        if lines.count > 0 && bookmark.reader.format().is_some() {
            report.problem(&source.path, lines.describe(fault));
        }
    }
    Ok(flow)
}

/// Returns the line's size in the file. One that is too long is left empty.
fn next_line(file: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<usize> {
    line.clear();
    let size = file.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', line)?;
    if size as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
        *line = Vec::new();
        return Ok(size + file.skip_until(b'\n')?);
    }
    Ok(size)
}

fn not_a_session() -> Error {
    Error::new(
        "It holds no session of Claude, Codex, Gemini, OpenCode or Qwen as they write them, in UTF-8.",
    )
}

impl Lines {
    fn add(&mut self, number: u64) {
        self.count += 1;
        if self.first.len() < MAX_LINES_NAMED {
            self.first.push(number.to_string());
        }
    }

    fn describe(&self, fault: &str) -> String {
        let first = self.first.join(", ");
        match (self.count, self.count - self.first.len()) {
            (1, _) => format!("Line {first} is {fault}, and was passed over."),
            (_, 0) => format!("Lines {first} are {fault}, and were passed over."),
            (_, more) => {
                format!("Lines {first} and {more} more are {fault}, and were passed over.")
            }
        }
    }
}
