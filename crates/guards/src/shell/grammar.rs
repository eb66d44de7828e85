//! Goes through the syntax tree of a script. Every branch is taken, and every function's body.

use brush_parser::ast::{
    self, AndOr, CommandPrefixOrSuffixItem as Item, CompoundCommand as Compound, CompoundList,
    ExtendedTestExpr as Test, IoFileRedirectKind as Kind, IoFileRedirectTarget as Target,
    IoRedirect, SeparatorOperator,
};

use super::walk::Walk;
use crate::act::Reach;
use crate::programs::Word;

/// What the redirections of one command say.
#[derive(Default)]
struct Streams {
    input: Option<Word>,
    /// The file that gets the output, and whether it is appended.
    output: Option<(Word, bool)>,
}

impl Walk<'_> {
    pub(super) fn list(&mut self, list: &CompoundList) -> Option<Word> {
        let mut output = None;
        self.depth += 1;
        for ast::CompoundListItem(chain, separator) in &list.0 {
            output = match separator {
                SeparatorOperator::Async => self.subshell(|walk| walk.chain(chain)),
                SeparatorOperator::Sequence => self.chain(chain),
            };
        }
        self.depth -= 1;
        output.filter(|_| list.0.len() == 1)
    }

    fn chain(&mut self, chain: &ast::AndOrList) -> Option<Word> {
        let output = self.pipeline(&chain.first);
        for AndOr::And(pipeline) | AndOr::Or(pipeline) in &chain.additional {
            self.pipeline(pipeline);
        }
        output.filter(|_| chain.additional.is_empty())
    }

    fn pipeline(&mut self, pipeline: &ast::Pipeline) -> Option<Word> {
        self.is_plain &= pipeline.timed.is_none();
        match &pipeline.seq[..] {
            [command] => self.command(command, None),
            commands => commands.iter().fold(None, |input: Option<Word>, command| {
                let input = input.filter(|input| self.spend(input.text.len() / 16));
                self.subshell(|walk| walk.command(command, input))
            }),
        }
    }

    fn command(&mut self, command: &ast::Command, input: Option<Word>) -> Option<Word> {
        match command {
            ast::Command::Simple(simple) => return self.simple(simple, input),
            ast::Command::Compound(body, redirects) => self.redirected(body, redirects.as_ref()),
            ast::Command::ExtendedTest(test, redirects) => {
                self.is_plain = false;
                self.redirects(redirects.as_ref());
                self.test(&test.expr);
            }
            ast::Command::Function(function) => {
                self.is_plain = false;
                let ast::FunctionBody(body, redirects) = &function.body;
                self.subshell(|walk| walk.redirected(body, redirects.as_ref()));
            }
        }
        None
    }

    fn simple(&mut self, simple: &ast::SimpleCommand, input: Option<Word>) -> Option<Word> {
        let mut streams = Streams { input, output: None };
        let (mut settings, mut words) = (Vec::new(), Vec::new());
        for item in simple.prefix.iter().flat_map(|prefix| &prefix.0) {
            self.is_plain &= !matches!(item, Item::AssignmentWord(..));
            self.item(item, &mut settings, &mut streams);
        }
        words.extend(simple.word_or_name.iter().flat_map(|name| self.fields(&name.value)));
        for item in simple.suffix.iter().flat_map(|suffix| &suffix.0) {
            self.item(item, &mut words, &mut streams);
        }
        for setting in settings.iter().filter(|_| words.is_empty()) {
            if let Some((name, value)) = setting.assignment() {
                self.assign(name, setting.with(value));
            }
        }
        let output = self.run(&words, streams.input);
        if let (Some((path, appends)), Some(text)) = (&streams.output, &output) {
            self.write(path, *appends, text);
        }
        output
    }

    fn item(&mut self, item: &Item, words: &mut Vec<Word>, streams: &mut Streams) {
        match item {
            Item::Word(word) => words.extend(self.fields(&word.value)),
            Item::AssignmentWord(_, word) => words.push(self.word(&word.value)),
            Item::IoRedirect(redirect) => self.redirect(redirect, streams),
            Item::ProcessSubstitution(_, inner) => {
                self.process(inner);
                words.push(Word::unknown("/dev/fd/63"));
            }
        }
    }

    fn process(&mut self, inner: &ast::SubshellCommand) {
        self.is_plain = false;
        self.subshell(|walk| walk.list(&inner.list));
    }

    fn redirect(&mut self, redirect: &IoRedirect, streams: &mut Streams) {
        match redirect {
            IoRedirect::HereDocument(_, heredoc) if heredoc.requires_expansion => {
                streams.input = Some(self.heredoc(&heredoc.doc.value));
            }
            IoRedirect::HereDocument(_, heredoc) => {
                streams.input = Some(Word::known(&heredoc.doc.value));
            }
            IoRedirect::HereString(_, text) => streams.input = Some(self.word(&text.value)),
            IoRedirect::OutputAndError(path, _) => {
                let path = self.word(&path.value);
                self.redirect_into(&path);
            }
            IoRedirect::File(_, _, Target::Fd(_)) => {}
            IoRedirect::File(_, _, Target::ProcessSubstitution(_, inner)) => self.process(inner),
            IoRedirect::File(stream, kind, Target::Filename(path) | Target::Duplicate(path)) => {
                let path = self.word(&path.value);
                let is_stream = path.text.chars().all(|c| c.is_ascii_digit() || c == '-');
                match kind {
                    Kind::DuplicateInput | Kind::DuplicateOutput if is_stream => {}
                    // Under these names the shell opens a connection.
                    Kind::Read => {
                        self.is_plain &= !path.text.starts_with("/dev/tcp/")
                            && !path.text.starts_with("/dev/udp/");
                    }
                    _ => self.redirect_into(&path),
                }
                if matches!((kind, stream), (Kind::Append | Kind::Write, None | Some(1))) {
                    streams.output = Some((path, matches!(kind, Kind::Append)));
                }
            }
        }
    }

    pub(super) fn redirect_into(&mut self, path: &Word) {
        if !matches!(&*path.text, "/dev/null" | "/dev/stdout" | "/dev/stderr") {
            self.is_plain = false;
            self.touch(path, Reach::File, &[]);
        }
    }

    fn redirects(&mut self, redirects: Option<&ast::RedirectList>) {
        for redirect in redirects.iter().flat_map(|redirects| &redirects.0) {
            self.redirect(redirect, &mut Streams::default());
        }
    }

    fn redirected(&mut self, body: &Compound, redirects: Option<&ast::RedirectList>) {
        self.redirects(redirects);
        self.is_plain &=
            matches!(body, Compound::BraceGroup(_) | Compound::Subshell(_) | Compound::IfClause(_));
        match body {
            Compound::BraceGroup(group) => self.lists([&group.list]),
            Compound::Subshell(group) => self.subshell(|walk| walk.lists([&group.list])),
            Compound::IfClause(clause) => {
                self.lists([&clause.condition, &clause.then]);
                for other in clause.elses.iter().flatten() {
                    self.lists(other.condition.iter().chain([&other.body]));
                }
            }
            Compound::WhileClause(clause) | Compound::UntilClause(clause) => {
                self.lists([&clause.0, &clause.1.list]);
            }
            Compound::CaseClause(clause) => {
                self.word(&clause.value.value);
                self.lists(clause.cases.iter().filter_map(|case| case.cmd.as_ref()));
            }
            Compound::ForClause(clause) => self.for_each(clause),
            Compound::ArithmeticForClause(clause) => {
                for part in [&clause.initializer, &clause.condition].into_iter().flatten() {
                    self.heredoc(&part.value);
                }
                self.lists([&clause.body.list]);
            }
            Compound::Arithmetic(sum) => _ = self.heredoc(&sum.expr.value),
            Compound::Coprocess(process) => {
                _ = self.subshell(|walk| walk.command(&process.body, None))
            }
        }
    }

    fn lists<'l>(&mut self, lists: impl IntoIterator<Item = &'l CompoundList>) {
        lists.into_iter().for_each(|list| _ = self.list(list));
    }

    fn for_each(&mut self, clause: &ast::ForClauseCommand) {
        let words = clause.values.iter().flatten();
        let mut values: Vec<_> = words.flat_map(|word| self.fields(&word.value)).collect();
        if values.is_empty() {
            values.push(Word::unknown("$1"));
        }
        let cwd = self.cwd.clone();
        for value in values {
            self.cwd.clone_from(&cwd);
            self.assign(&clause.variable_name, value);
            self.list(&clause.body.list);
            if !self.spend(clause.body.loc.length()) {
                break;
            }
        }
    }

    fn test(&mut self, test: &Test) {
        match test {
            Test::And(left, right) | Test::Or(left, right) => {
                self.test(left);
                self.test(right);
            }
            Test::Not(inner) | Test::Parenthesized(inner) => self.test(inner),
            Test::UnaryTest(_, word) => _ = self.word(&word.value),
            Test::BinaryTest(_, left, right) => {
                self.word(&left.value);
                self.word(&right.value);
            }
        }
    }
}
