//! Picks the English sentences that may state a rule out of a message. It is pure.
//!
//! The offer after a single message has to be sure. Here repeats decide, so weaker forms count too.

use std::sync::LazyLock;

use regex::Regex;

use crate::offers::{
    sentences::sentences,
    standing::{clause, fits, is_passing, is_report, plain, without_lead_in},
    vocabulary::pattern,
};

/// How surely the wording alone means the sentence to last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    /// "Why did you add comments?", which can only back another statement up.
    Complaint,
    /// "Don't add comments", which may be about the work at hand.
    Order,
    /// "Never add comments", which may be about the product.
    Habit,
    /// "From now on, add no comments".
    Explicit,
}

#[derive(Clone, Debug)]
pub(super) struct Statement<'a> {
    pub text: &'a str,
    pub strength: Strength,
    /// It is about how to work, and not about what to build.
    pub is_about_work: bool,
    /// An agent in another session could follow it.
    pub stands_alone: bool,
}

const EXPLICIT: [&str; 5] = [
    r".*\b(?:from now on|from here on|going forward|for future reference|in (?:the )?future,? (?:please|don't|always|never|use|make)|as a (?:general )?rule)\b",
    r"(?:a |as a )?(?:general|house|new|one|our|standing) rule(?:[:,]| is| -)|for the future[:,]|.*\b(?:rule (?:for|in) (?:this|all|the) REPO|(?:our|the) convention (?:for|here|in|is))\b",
    r".*\b(?:i keep (?:telling|asking) you|how many times (?:do|must|have) i|i(?:'ve| have)? (?:already )?told you (?:before|not|to)|get in the habit)\b",
    r"(?:remember(?: this| that)?[,:]? (?:to )?|next time,? (?:please )?)(?:always|never|we|i)\b",
    r".*\b(?:(?:for|in) (?:every|all|any) (?:future )?sessions?(?:[:,]|\W*$)|(?:all|every|any) (?:of )?my (?:projects|repos)|remember this)|(?:(?:i )?don't|never|always|no|leave|keep) .*(?:, no exceptions|\bin (?:the )?future\W*$|\banywhere in (?:my|our))",
];
const HABITS: [&str; 14] = [
    r"(?:(?:you|we) (?:should|must|need to|have to) |we |i want you to )?(?:always|never|don't ever) VERB",
    r"i (?:never (?:want|commit|use)|always (?:want|prefer)|prefer (?:.* over|THING)|don't (?:ever )?want .*\b(?:anywhere|ever|in (?:my|our)))\b",
    r"(?:we|this REPO|i) (?:only )?(?:uses?|prefers?) THING(?:[^,]*$|.*, (?:not|never|so don't|please)\b)",
    r"we don't (?:add|allow|commit|do|edit|merge|mock|push|put|rebase|touch|use|write) (?:to )?THING",
    r"(?:stop|quit) (?:[a-z]+ing|with the) THING",
    r"(?:use |it'?s )?TOOL[^,]*,? (?:not|instead of|rather than) (?:\w+ )?TOOL\b",
    r"(?:ask|check with) me (?:first )?before |i want to be asked ",
    r"(?:whenever|(?:any|each|every) time) you |next time,? (?:please |don't )*VERB",
    r".*\b(?:don't|no|not|only|use|goes?|must|is always)\b.*\b(?:(?:in|for) (?:this|our) REPO|without asking|unless i (?:ask|say|tell))\b",
    r"(?:^(?:please )?(?:VERB|don't) .* |.*, )(?:always|every time|ever|in general|generally)\W*$",
    r".*\b(?:is|are) (?:off limits|off the table|hands off|not allowed|forbidden|banned)\b",
    r"(?:in )?(?:this|our) REPO,? (?:we|is on|uses) |.*\b(?:(?:that'?s|this is) how we|not a thing we do|in my (?:projects|repos))\b",
    r".*\b(?:each|every|all|any) (?:new |my |our )?(?:commit|pr|pull request|migration|session|branch)(?:e?s)? (?:gets?|needs?|must|should|please)\b",
    r"(?:no|don't|stop) .*\b(?:in|from) (?:my|our) (?:commits?|prs?|tests|code)\b",
];
const ORDERS: [&str; 12] = [
    r"(?:you |we )?(?:don't|shouldn'?t|should not|must not|no need to|avoid) (?:need to |forget to )?[a-z]",
    r"i don't (?:want|like|need) |(?:can|could) you not |we don't need ",
    r"no (?:more )?(?:[\w-]+ ){0,2}(?:\w+s|\w+ing|\w+ion)\b(?: (?:in|on|or|please|unless)\b|[,.!]|$)",
    r"(?:only )?use .*\b(?:instead|not|rather than|for (?:all|every|running|tests))\b|(?:only )?use TOOL\b|prefer THING",
    r"(?:make sure|be sure|remember) (?:to|you) VERB|you forgot to |you (?:should|must|need to|have to) (?:run|use|add|update|check|ask)\b",
    r"[a-z]+ .*\b(?:before|after) (?:you |each |every )?(?:commit|push|finish|open|creat|tell|say|hand|report|chang|mak)\w*",
    r"before (?:you )?(?:commit|push|finish|open|call|say)\w*\b",
    r"keep .*\b(?:brief|concise|minimal|short|shorter|small|to (?:a few|one))\b|be (?:more )?(?:brief|concise)\b",
    r"(?:[\w-]+ ){0,2}(?:branch(?:es)?|comments|commits?|messages?|prs?|tests) (?:must|should|need to|go(?:es)? (?:in|through|to)) ",
    r"(?:[\w-]+ ){1,3}(?:belongs?|(?:have|has) to go) (?:at|in|on|to|up)\b|once an? \w+ is ",
    r"(?:write|answer|reply|respond) (?:.* )?in (?:english|chinese|french|german|japanese|korean|spanish)\b|use (?:\w+ )?(?:spelling|quotes|indentation)\b|add .* to (?:all|every) (?:new |public )?(?:function|method)",
    r"i (?:want|like) .*\b(?:only|always)\b|(?:leave|skip|drop) the .*\b(?:out|off)\b",
];

static FORMS: LazyLock<Vec<(Strength, Regex)>> = LazyLock::new(|| {
    let of = |strength, forms: &'static [&str]| forms.iter().map(move |it| (strength, clause(it)));
    let all = of(Strength::Explicit, &EXPLICIT).chain(of(Strength::Habit, &HABITS));
    all.chain(of(Strength::Order, &ORDERS)).collect()
});

static WORK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:PROGRAM|amend\w*|annotations?|answers?|ask(?:ed|ing)?|assert\w*|attribution|backwards?.compat\w*|branch\w*|brief|changelog|ci|co-?author\w*|code ?base|codegen|comments?|commit\w*|concise|console\.log|conventions?|dependenc\w+|deps|dev server|doc ?strings?|docs?|documentation|em.?dash\w*|emojis?|exports|fixtures?|fmt|force.push\w*|formatter|generated|hard.?cod\w+|imports|indent\w*|librar\w+|lint\w*|lock ?file|logger|logging|markdown|migrations?|mock\w*|packages?|permission|print statements?|prs?|pull requests?|push\w*|readme|rebas\w+|repo|secrets|semicolons|spelling|squash\w*|stash\w*|sub-?agents?|summar\w+|tabs|tdd|tests?|todos?|type hints?|unwrap\w*|worktrees?)\b|\b(?:as|use|using) any\W*(?:$|in |type)",
    )
});

/// Words that tie an order to this task, or only say what kind of answer is wanted now.
static THIS_TASK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:for (?:this|that|these|it)(?:\W*$|,)|(?:in|on|for) (?:that|this) (?:file|function|handler|commit|feature|fix|part)|while (?:we|you)|any ?more|just (?:explain|answer|tell|plan|look|review|investigate)|don't (?:worry|know|think|see|understand|care|mind|get|have|remember|bother)|(?:don't|no) (?:(?:change|do|edit|fix|implement|make|modify|touch|write) )?(?:any ?thing|(?:any )?(?:code(?: changes)?|changes|edits|files))(?:[,.!]|$| else)|don't (?:implement|code|stop))",
    )
});

/// Refers to something that only the conversation names.
static POINTS_BACK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:that'?s?|it'?s?|these|those|they|this code)\b|^this [^cpr]|^(?:[^ ,]+ ){0,4}(?:it|them|these|those)\b|\b(?:do|did|doing|want|like|use|for|and|leave|change|rename|touch|need|add) (?:that|this|those|these)\b(?: [^cpr]|\W*$|,)|\bthere\W*$",
    )
});

/// What a product does in some case is a requirement, and no rule for an agent.
static CASE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:if|when|unless|even|in case|so that) (?:the|a|an|there|it|they|no|nothing|we|users?)\b",
    )
});

/// What the product is to do for its users.
static FEATURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:always|never|don't) (?:display|hide|redirect|render|show|sort) the\b|\b(?:on|in) the \w+ (?:page|screen|view)\b|\bto (?:\S+ )?(?:users|customers|visitors)\b",
    )
});

static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:why (?:did|do|are|would) you|why (?:is there|there is)|what'?s this|you forgot|i see (?:a|you|\w+ \w+\(\))|how many times|did you (?:just|seriously)|you (?:just |still )?(?:[a-z]+ed|did ?n'?t|keep|left|wrote|put|ran)|again|(?:is|are) back|i (?:said|told you|did ?n'?t ask))\b",
    )
});

/// The whole of a short message that finds fault.
pub(super) fn complaint(message: &str) -> Option<Statement<'_>> {
    let (text, strength) = (message.trim(), Strength::Complaint);
    COMPLAINT.is_match(text).then_some(Statement {
        text,
        strength,
        is_about_work: false,
        stands_alone: false,
    })
}

pub(super) fn of(message: &str) -> impl Iterator<Item = Statement<'_>> {
    sentences(message).filter_map(|sentence| {
        let plain = plain(sentence);
        let (strength, _) = FORMS
            .iter()
            .find(|(_, form)| form.is_match(&plain) && form.captures_iter(&plain).any(fits))?;
        let is_task = || THIS_TASK.is_match(&plain) || FEATURE.is_match(&plain);
        if is_passing(&plain) || is_report(&plain) || *strength < Strength::Explicit && is_task() {
            return None;
        }
        Some(Statement {
            text: without_lead_in(sentence),
            strength: if CASE.is_match(&plain) && *strength == Strength::Habit {
                Strength::Order
            } else {
                *strength
            },
            is_about_work: WORK.is_match(&plain),
            stands_alone: !POINTS_BACK.is_match(&plain) && plain.contains(' '),
        })
    })
}
