//! Dates as people and other tools spell them. One with no zone is UTC, so that a shared file reads
//! the same on every machine.

use std::sync::LazyLock;

use jiff::{Timestamp, civil::Date};
use regex::{Captures, Regex};

const MONTHS: &str =
    "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const FILLERS: [&str; 7] = ["st", "nd", "rd", "th", "of", "at", "t"];

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)
        (?<hour>[0-9]{1,2}) : (?<minute>[0-9]{2}) (:(?<second>[0-9]{2}([.,][0-9]+)?))?
        \s* ((?<half>[ap])\.?m\.?)?
        \s* (z|utc|gmt)? \s* (?<offset>[-+][0-9]{2}(:?[0-9]{2})?)? (\s*\(.*\))?";
    Regex::new(pattern).expect("valid")
});
static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new("[0-9]+|[a-z]+").expect("valid"));

#[derive(Debug, thiserror::Error)]
pub(crate) enum DateError {
    #[error("is not a date that Frond can read")]
    Unknown,
    #[error("could have the day or the month first")]
    Order,
    #[error("has no four-digit year")]
    Year,
}

pub(crate) fn parse(text: &str) -> Result<Timestamp, DateError> {
    let text = text.trim();
    if let Some(time) = text.parse().ok().or_else(|| unix_time(text)) {
        return Ok(time);
    }
    let text = text.to_lowercase();
    let day = day(&CLOCK.replace(&text, " "))?;
    let clock = CLOCK.captures(&text).map_or(Some("00:00Z".to_owned()), |it| iso_clock(&it));
    clock.and_then(|clock| format!("{day}T{clock}").parse().ok()).ok_or(DateError::Unknown)
}

fn unix_time(text: &str) -> Option<Timestamp> {
    // Ten digits that start with a 2 are more likely a year, month, day and hour.
    let count = text.parse().ok().filter(|_| text.starts_with('1'))?;
    match text.len() {
        10 => Timestamp::from_second(count).ok(),
        13 => Timestamp::from_millisecond(count).ok(),
        _ => None,
    }
}

fn iso_clock(clock: &Captures<'_>) -> Option<String> {
    let part = |name| clock.name(name).map(|found| found.as_str());
    let hour = match (part("hour")?.parse::<u8>().ok()?, part("half")) {
        (hour, None) => hour,
        (hour @ 1..=12, Some(half)) => hour % 12 + if half == "p" { 12 } else { 0 },
        _ => return None,
    };
    let (second, offset) = (part("second").unwrap_or("00"), part("offset").unwrap_or("Z"));
    Some(format!("{hour:02}:{}:{second}{offset}", part("minute")?))
}

fn day(text: &str) -> Result<Date, DateError> {
    let abbreviates = |word: &str, names: &str| {
        names.split(' ').position(|name| word.len() >= 3 && name.starts_with(word))
    };
    let (mut numbers, mut months) = (Vec::new(), Vec::new());
    for token in TOKEN.find_iter(text).map(|found| found.as_str()) {
        if token.starts_with(|it: char| it.is_ascii_digit()) {
            numbers.push(token);
        } else if let Some(index) = abbreviates(token, MONTHS) {
            months.push((index + 1).to_string());
        } else if abbreviates(token, WEEKDAYS).is_none() && !FILLERS.contains(&token) {
            return Err(DateError::Unknown);
        }
    }
    let date = |year: &str, month: &str, day: &str| {
        Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).ok()
    };
    let found = match (&months[..], &numbers[..]) {
        ([], [all]) if all.len() == 8 => date(&all[..4], &all[4..6], &all[6..]),
        ([], [year, month, day]) if year.len() == 4 => date(year, month, day),
        ([], [first, second, year]) if year.len() == 4 => {
            match (date(year, second, first), date(year, first, second)) {
                (Some(one), Some(other)) if one != other => return Err(DateError::Order),
                (one, other) => one.or(other),
            }
        }
        ([month], [year, day] | [day, year]) if year.len() == 4 => date(year, month, day),
        ([], [_, _, _]) | ([_], [_] | [_, _]) => return Err(DateError::Year),
        _ => None,
    };
    found.ok_or(DateError::Unknown)
}
