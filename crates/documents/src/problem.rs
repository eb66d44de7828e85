use model::Problem;

/// `line` counts from 1.
pub(crate) fn problem(line: usize, cause: impl Into<String>) -> Problem {
    Problem { line: u32::try_from(line).unwrap_or(u32::MAX), cause: cause.into() }
}
