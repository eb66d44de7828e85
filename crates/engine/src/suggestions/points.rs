//! Finds the points that the user keeps making in their messages, and ranks them. It is pure.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use model::SessionId;

use super::{
    grouping::{self, Frequencies, Wording},
    statements::{self, Statement, Strength},
};
use crate::{offers::sentences::sentences, prompts::is_slash_command};

/// Only the newest count, which bounds the cost of grouping them.
const MAX_STATEMENTS: usize = 3000;
/// A longer message is about more than one thing.
const MAX_CONTEXT_BYTES: usize = 300;
/// How many of a message's sentences have to recur word for word for it to be a template.
const TEMPLATE_SENTENCES: usize = 4;
/// How programs and pasted plans open.
const NOT_THE_USERS: [&str; 4] = ["you are ", "implement the following plan", "your task is", "# "];

pub(super) struct Message<'a> {
    pub text: &'a str,
    pub session: SessionId,
}

/// One statement, and the index of its message.
pub(super) struct Saying<'a> {
    pub message: usize,
    pub statement: Statement<'a>,
}

pub(super) struct Point<'a> {
    /// The best wording comes first.
    pub sayings: Vec<Saying<'a>>,
    pub sessions: u32,
    pub rank: u32,
}

/// `messages` are newest first. The best point comes first.
pub(super) fn find<'a>(messages: &[Message<'a>]) -> Vec<Point<'a>> {
    let templates = templates(messages);
    let own = messages
        .iter()
        .enumerate()
        .filter(|(index, it)| !templates.contains(index) && is_typed(it.text));
    let stated = |text: &'a str| {
        let found: Vec<_> = statements::of(text).collect();
        let is_wanted = found.is_empty() && text.len() <= MAX_CONTEXT_BYTES;
        found.into_iter().chain(is_wanted.then(|| statements::complaint(text)).flatten())
    };
    let sayings = own.flat_map(|(message, it)| {
        stated(it.text).map(move |statement| Saying { message, statement })
    });
    let mut sayings: Vec<_> = sayings.take(MAX_STATEMENTS).collect();
    sayings.sort_by_key(|it| Reverse(merit(&it.statement)));
    let wording = |saying: &Saying<'a>| {
        let (sentence, message) = (saying.statement.text, messages[saying.message].text);
        Wording {
            sentence,
            message: saying.message,
            context: if message.len() <= MAX_CONTEXT_BYTES { message } else { sentence },
        }
    };
    let wordings: Vec<_> = sayings.iter().map(wording).collect();
    let groups = grouping::groups(&wordings, &Frequencies::of(messages.iter().map(|it| it.text)));
    let mut unused: Vec<_> = sayings.into_iter().map(Some).collect();
    let point = |group: Vec<usize>| {
        point(group.into_iter().filter_map(|it| unused[it].take()).collect(), messages)
    };
    let mut points: Vec<_> = groups.into_iter().filter_map(point).collect();
    points.sort_by_key(|point| Reverse(point.rank));
    drop_echoes(&mut points, messages);
    points
}

/// Grouping misses many paraphrases. So a point with little behind it goes if a better one has its
/// topic, or if it has none and comes from the same short message.
fn drop_echoes(points: &mut Vec<Point>, messages: &[Message]) {
    let (mut quoted, mut topics) = (HashSet::new(), HashSet::new());
    points.retain(|Point { sayings, sessions, .. }| {
        let topic = grouping::topic(sayings[0].statement.text);
        let shares_topic = topic.is_some_and(|it| !topics.insert(it));
        let shares_message = topic.is_none() && quoted.contains(&sayings[0].message);
        let is_short = |message: &usize| messages[*message].text.len() <= MAX_CONTEXT_BYTES;
        quoted.extend(sayings.iter().map(|it| it.message).filter(is_short));
        !(shares_topic && *sessions <= 2 || shares_message && *sessions == 1)
    });
}

/// The weaker the wording, the more sessions it takes.
fn point<'a>(sayings: Vec<Saying<'a>>, messages: &[Message]) -> Option<Point<'a>> {
    let sessions =
        sayings.iter().map(|it| messages[it.message].session).collect::<HashSet<_>>().len() as u32;
    let best = &sayings.first()?.statement;
    let strength = sayings.iter().map(|it| it.statement.strength).max()?;
    let is_about_work = sayings.iter().any(|it| it.statement.is_about_work);
    let needed = match (strength, is_about_work) {
        (Strength::Explicit, _) | (Strength::Habit, true) => 1,
        (Strength::Habit, false) | (Strength::Order, true) => 2,
        (Strength::Order, false) => 3,
        (Strength::Complaint, _) => return None,
    };
    let rank = 2 * sessions.min(10) + 2 * strength as u32 + 3 * u32::from(is_about_work);
    (sessions >= needed && best.stands_alone).then_some(Point { sayings, sessions, rank })
}

/// How well a statement would serve as the rule's text.
fn merit(statement: &Statement) -> impl Ord + use<> {
    let words = statement.text.split_whitespace().count();
    (
        statement.stands_alone,
        statement.is_about_work,
        statement.strength.min(Strength::Habit),
        Reverse(words.abs_diff(8)),
    )
}

fn is_typed(message: &str) -> bool {
    let opens_with =
        |start: &&str| message.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
    !is_slash_command(message) && !NOT_THE_USERS.iter().any(opens_with)
}

/// The indices of the messages that a script or a saved prompt sends again and again. One that is
/// nothing but rules is the user's way to say them, and does not count.
fn templates(messages: &[Message]) -> HashSet<usize> {
    let mut counts = HashMap::<&str, u32>::new();
    for message in messages {
        sentences(message.text)
            .collect::<HashSet<_>>()
            .into_iter()
            .for_each(|it| *counts.entry(it).or_default() += 1);
    }
    let is_template = |text: &str| {
        let recurring: Vec<_> = sentences(text).filter(|sentence| counts[sentence] > 1).collect();
        let is_task = |it: &&&str| it.split(' ').count() > 2 && statements::of(it).next().is_none();
        recurring.len() >= TEMPLATE_SENTENCES && recurring.iter().filter(is_task).count() > 1
    };
    (0..messages.len()).filter(|index| is_template(messages[*index].text)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOP: usize = 20;

    /// How many of the top points are different rules by their labels, and how many points there are.
    fn kept(set: &str) -> (usize, usize) {
        let (mut labelled, mut session) = (Vec::new(), SessionId::generate());
        for line in set.lines() {
            match line.split_once(" | ") {
                Some((label, text)) => labelled.push((label, text.replace(r"\n", "\n"), session)),
                None => session = SessionId::generate(),
            }
        }
        labelled.reverse();
        let messages: Vec<_> =
            labelled.iter().map(|(_, text, session)| Message { text, session: *session }).collect();
        let mut points = find(&messages);
        points.truncate(TOP);
        let label = |saying: &Saying| labelled[saying.message].0;
        for point in &points {
            let labels: Vec<_> = point.sayings.iter().map(label).collect();
            println!("{:2} {labels:?} {}", point.rank, point.sayings[0].statement.text);
        }
        let rules: HashSet<_> =
            points.iter().map(|it| label(&it.sayings[0])).filter(|it| *it != "-").collect();
        println!("{} different rules among {}", rules.len(), points.len());
        (rules.len(), points.len())
    }

    #[test]
    fn most_suggestions_from_the_tuning_sets_are_rules() {
        for set in
            [include_str!("labelled/tuning-terse.txt"), include_str!("labelled/tuning-chatty.txt")]
        {
            let (rules, suggested) = kept(set);
            assert!(rules >= 12 && rules * 4 >= suggested * 3, "{rules} of {suggested}");
        }
    }

    fn said_in_two_sessions(text: &str) -> Vec<&str> {
        let messages = [(); 2].map(|()| Message { text, session: SessionId::generate() });
        find(&messages).iter().map(|point| point.sayings[0].statement.text).collect()
    }

    #[test]
    fn tasks_and_reports_are_no_rules_however_often_they_are_said() {
        for text in [
            "Add a new rule to the firewall",
            "The form must refuse dates in the future",
            "There are no exceptions in the log",
            "I keep asking myself why it is slow",
            "Show the total for every of my orders in my dashboard",
            "There is a bug in my code",
            "The test fails every time",
            "I prefer the second option",
            "We use Stripe for payments, add a test for the refund",
            "Stop running the tests",
            "we use Postgres 15 and the migration fails",
            "Always show the footer on the checkout page",
        ] {
            assert_eq!(said_in_two_sessions(text), [""; 0]);
        }
    }

    #[test]
    fn plain_conventions_and_lists_of_rules_are_found() {
        for text in [
            "write commit messages in English",
            "use British spelling",
            "add type hints to all functions",
            "don't use any",
        ] {
            assert_eq!(said_in_two_sessions(text), [text]);
        }
        let list = "Rules:\n1. Never use npm\n2. Never push to main\n3. Always update the changelog\n4. Never add emojis";
        assert_eq!(said_in_two_sessions(list).len(), 4);
    }

    #[test]
    fn at_least_half_of_the_suggestions_from_the_held_out_set_are_rules() {
        let (rules, suggested) = kept(include_str!("labelled/held-out.txt"));
        assert!(rules >= 8 && rules * 2 >= suggested, "{rules} of {suggested}");
    }
}
