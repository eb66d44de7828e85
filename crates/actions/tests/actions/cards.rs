use actions::{MAX_OPEN_RULES, contract, refusal, scan};
use model::{Action, Card, CardState};

#[test]
fn limits_count_the_right_cards() {
    use CardState::{Cancelled, Confirmed, Failed, Pending, Refused};
    type Make = fn(String) -> Action;
    let task: Make = |title| Action::CreateTask { title, description: None };
    let plan: Make = |slug| Action::ReviewPlan { slug, goal: "Goal".into() };
    let flag: Make = |summary| Action::FlagKnowledge { summary, context_paths: None };
    let review: Make = |name| Action::ReviewKnowledge { name, summary: None };
    let blocking_states = |make: Make, earlier: Action| -> Vec<_> {
        let card = |state| Card {
            action: earlier.clone(),
            state,
            reason: None,
            task: None,
            removal: None,
        };
        let states = [Pending, Failed, Confirmed, Cancelled, Refused].into_iter();
        states
            .filter(|&state| refusal(&make("a".into()), [&card(state)], false).is_some())
            .collect()
    };

    assert_eq!(blocking_states(task, task("b".into())), [Pending, Failed, Confirmed]);
    assert_eq!(blocking_states(flag, flag("a".into())), [Pending, Failed, Confirmed]);
    assert_eq!(blocking_states(plan, plan("a".into())), [Pending, Failed]);
    assert_eq!(blocking_states(review, review("a".into())), [Pending, Failed]);
    for make in [plan, flag, review] {
        assert_eq!(blocking_states(make, make("b".into())), []);
        assert_eq!(blocking_states(make, task("a".into())), []);
        assert_eq!(refusal(&make("a".into()), [], true), None);
    }
    assert!(refusal(&task("a".into()), [], true).is_some());
}

#[test]
fn proposed_rules_are_limited_while_they_wait_and_no_tag_makes_one() {
    let rule = |number: usize| Action::ProposeRule {
        text: format!("Rule {number}"),
        guards: Vec::new(),
        rule: None,
        everywhere: false,
    };
    let card = |action| Card {
        action,
        state: CardState::Pending,
        reason: None,
        task: None,
        removal: None,
    };
    let mut cards: Vec<_> = (0..MAX_OPEN_RULES).map(rule).map(card).collect();
    assert!(refusal(&rule(99), &cards, false).unwrap().contains("already wait"));
    cards[0].state = CardState::Confirmed;
    assert_eq!(refusal(&rule(99), &cards, false), None);
    assert!(refusal(&rule(0), &cards, false).unwrap().contains("same rule"));

    let payload = r#"{"text":"a","guards":[],"everywhere":true}"#;
    let tags = scan(&format!("<fyllo-action type='rule.propose'>{payload}</fyllo-action>"));
    assert!(matches!(&tags[..], [Err(tag)] if tag.error == model::TagError::UnknownType));
}

#[test]
fn an_invalid_tag_keeps_its_source_and_names_the_cause() {
    for (body, reason) in [
        ("{}", r#"The field "title" is missing. It must be a non-blank string."#),
        (r#"{"title":"a","description":1}"#, r#"The field "description" must be a string."#),
        (
            r#"{"due":null}"#,
            r#"task.create has no field "due". Its fields are title, description."#,
        ),
    ] {
        let source = format!("<fyllo-action type='task.create'>{body}</fyllo-action>");
        let invalid = scan(&format!("Before\n{source} after")).remove(0).unwrap_err();
        assert_eq!((invalid.reason.as_str(), invalid.source), (reason, source));
    }
}

#[test]
fn the_contract_is_short_and_safe_to_echo() {
    let contract = contract();
    assert!(contract.len() < 1900, "{} bytes", contract.len());
    for word in [
        "task.create",
        "plan.create",
        "knowledge.flag",
        "knowledge.review",
        "create-plan",
        "save-knowledge",
    ] {
        assert!(contract.contains(&format!("`{word}`")), "{word}");
    }
    assert_eq!(scan(&contract), []);
    assert!(
        matches!(scan(&contract.replace("```", ""))[..], [Ok(_)]),
        "the example is a valid tag"
    );
}
