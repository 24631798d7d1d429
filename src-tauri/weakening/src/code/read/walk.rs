//! Follows the control flow of test code in any of the languages, noting which assertions can fail the test.

use super::assertions::{self, Meaning};
use super::bindings::{Bindings, Table, is_narrowed};
use super::{aliases, callbacks, skips};
use crate::code::claim::{Claim, Relation, from_condition, truth};
use crate::code::model::{Body, Check, Reach, Skip, Step, When};
use crate::syntax::{Language, Node};
use crate::tokens::{self, Kind, Link, Tokens, chain, mentions};

const SWALLOWED: &str = "its failure is caught and dropped";
/// How a test that checks an error in a handler makes sure that the handler is reached.
const INSISTS_ON_ERROR: &[&str] = &[
    "fail",
    "unreachable",
    "throw",
    "raise",
    "else",
    "return",
    "assertions",
    "hasAssertions",
    "plan",
    "done",
    "True",
    "False",
    "true",
    "false",
];
pub(super) const CATCHES_ASSERTIONS: &[&str] = &["Exception", "BaseException", "AssertionError"];

/// Where in the control flow a node stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Place<'a> {
    pub reach: Reach,
    /// The innermost condition, and the value that leads here.
    pub condition: Option<(&'a Tokens<'a>, bool)>,
    /// What the innermost loop runs through.
    pub table: Option<&'a Tokens<'a>>,
    /// The node is a whole statement, so nothing waits for its value.
    pub statement: bool,
}

impl Place<'_> {
    pub fn dead_if(mut self, dead: bool, why: &'static str) -> Self {
        self.reach.dead = self.reach.dead.or(dead.then_some(why));
        self
    }
}

/// Whether a statement skips those after it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Leaves {
    Never,
    Sometimes,
    Always,
}

/// A function, class or test found among declarations.
pub(super) struct Declared<'a> {
    pub name: &'a str,
    pub node: Node<'a>,
    pub place: Place<'a>,
}

pub(super) struct Walker<'o, 'a> {
    pub body: Body<'a>,
    pub bindings: Bindings<'o, 'a>,
    /// Present where functions and tests are collected instead of entered.
    pub declared: Option<Vec<Declared<'a>>>,
    pub language: Language,
    pub whole: &'a Tokens<'a>,
    /// The conditions of the checks that are bare failures, by step: they are claims, not guards.
    consumed: Vec<(usize, *const ())>,
}

impl<'o, 'a> Walker<'o, 'a> {
    pub fn new(node: Node<'a>, outer: &'o Bindings<'o, 'a>, declared: Option<Vec<Declared<'a>>>) -> Self {
        let (body, bindings) = (Body::default(), Bindings::inside(outer));
        Self {
            body,
            bindings,
            declared,
            language: node.document.language,
            whole: node.tokens(),
            consumed: Vec::new(),
        }
    }

    /// Reads a function's body.
    pub fn function(node: Node<'a>, outer: &'o Bindings<'o, 'a>) -> Self {
        let mut walker = Self::new(node, outer, None);
        walker.walk(node.field("body").unwrap_or(node), Place::default());
        walker
    }

    /// Reads a file, class or group, and returns what it declares.
    pub fn scope(node: Node<'a>, outer: &'o Bindings<'o, 'a>) -> (Self, Vec<Declared<'a>>) {
        let mut walker = Self::new(node, outer, Some(Vec::new()));
        walker.walk(node, Place::default());
        let declared = walker.declared.take().unwrap_or_default();
        (walker, declared)
    }

    pub fn walk(&mut self, node: Node<'a>, outer: Place<'a>) -> Leaves {
        let place = Place { statement: false, ..outer };
        match node.kind() {
            "identifier"
            | "string"
            | "string_literal"
            | "interpreted_string_literal"
            | "number"
            | "integer" => {}
            "block"
            | "statement_block"
            | "statement_list"
            | "module"
            | "program"
            | "source_file"
            | "else_clause"
            | "expression_statement" => return self.sequence(node, place),
            "return_statement"
            | "return_expression"
            | "continue_statement"
            | "continue_expression"
            | "break_statement"
            | "break_expression" => {
                self.children(node, place);
                return Leaves::Always;
            }
            "if_statement" | "if_expression" | "elif_clause" => return self.branch(node, place),
            "for_statement" | "for_in_statement" | "for_expression" | "while_statement"
            | "while_expression" => {
                self.repeat(node, place);
            }
            "try_statement" => return self.attempt(node, place),
            "go_statement" => {
                let is_awaited = mentions(self.whole, &["Wait", "<-", "range"]);
                self.children(node, place.dead_if(!is_awaited, "nothing waits for it"));
            }
            "binary_expression" | "boolean_operator" | "ternary_expression" | "conditional_expression"
                if outer.statement && !mentions(node.tokens(), &["fail"]) =>
            {
                let reach = Reach { guards: place.reach.guards.saturating_add(1), ..place.reach };
                self.children(node, Place { reach, ..place });
            }
            "with_statement" => return self.with(node, place),
            "assert_statement" => {
                let condition = node.children().first().map_or(&[][..], |first| first.tokens());
                match truth(condition) {
                    Some(false) => self.failure(node, place),
                    _ => self.claim(node, from_condition(condition, true), place),
                }
            }
            "raise_statement" | "throw_statement" if mentions(node.tokens(), &["SkipTest"]) => {
                self.skip(node, place)
            }
            "raise_statement" | "throw_statement" if place.condition.is_some() => self.failure(node, place),
            "match_expression"
            | "switch_statement"
            | "expression_switch_statement"
            | "match_statement"
            | "select_statement"
            | "type_switch_statement"
            | "except_clause"
            | "catch_clause" => {
                let value =
                    node.field("value").map_or(&node.tokens()[..1.min(node.tokens().len())], Node::tokens);
                self.children(node, Place { condition: Some((value, false)), ..place });
                return bails(node);
            }
            "assignment"
            | "assignment_expression"
            | "assignment_statement"
            | "short_var_declaration"
            | "variable_declarator"
            | "let_declaration"
            | "var_spec"
            | "const_spec"
            | "const_item"
            | "static_item" => {
                self.assign(node, place);
                return bails(node);
            }
            "import_statement" | "import_spec" if self.language != Language::Python => {
                if let Some((source, names)) = node.tokens().split_last() {
                    let names = names.iter().filter(|token| !token.is_any(&["import", "from"]));
                    aliases::note_import(&mut self.bindings, &Vec::from_iter(names.copied()), &[*source]);
                }
                self.children(node, place);
            }
            "aliased_import" | "import_specifier" => {
                if let (Some(alias), Some(name)) = (node.field("alias"), node.field("name")) {
                    if self.bindings.unaliased(alias.tokens()).is_none() {
                        aliases::note_assignment(&mut self.bindings, alias.tokens(), name.tokens());
                    }
                    self.bindings.bind(alias.text(), name.tokens());
                }
            }
            "call" | "call_expression" | "macro_invocation" => return self.call(node, outer),
            "member_expression" if outer.statement => return self.call(node, outer),
            "try_expression" if outer.statement => {
                self.claim(node, vec![Claim::new(Relation::Succeeds, node.tokens(), &[])], place);
                self.children(node, place);
            }
            "await_expression" | "await" if outer.statement => {
                self.bindings.note_effect();
                self.children(node, place);
            }
            "decorated_definition" | "class_definition" if self.declared.is_some() => {
                self.declare("", node, place)
            }
            "decorated_definition" => {
                node.field("definition").into_iter().for_each(|f| self.enter("", f, place))
            }
            _ if node.is_function() => self.enter(node.field_text("name"), node, place),
            _ => self.children(node, place),
        }
        Leaves::Never
    }

    pub fn children(&mut self, node: Node<'a>, place: Place<'a>) {
        for child in node.children() {
            self.walk(child, place);
        }
    }

    pub fn declare(&mut self, name: &'a str, node: Node<'a>, place: Place<'a>) {
        self.declared.iter_mut().for_each(|all| all.push(Declared { name, node, place }));
    }

    fn enter(&mut self, name: &'a str, function: Node<'a>, place: Place<'a>) {
        if self.declared.is_some() && !name.is_empty() {
            return self.declare(name, function, place);
        }
        let is_method = function.kind() == "method_definition"
            || mentions(function.field_tokens("parameters"), &["self"]) && !name.starts_with("test");
        self.body.functions.extend((!name.is_empty() && !is_method).then_some((name, function.line())));
        let unused = !name.is_empty()
            && !is_method
            && (name == "_" || self.whole.iter().filter(|token| token.is(name)).nth(1).is_none());
        let place = Place { condition: None, ..place }
            .dead_if(unused, "it stands in a function that is never called");
        function.field("body").into_iter().for_each(|body| _ = self.walk(body, place));
    }

    fn sequence(&mut self, node: Node<'a>, mut place: Place<'a>) -> Leaves {
        place.statement = node.kind() == "expression_statement";
        let mut leaves = Leaves::Never;
        for child in node.children() {
            let now = self.walk(child, place);
            place = place.dead_if(now == Leaves::Always, "it comes after an early exit");
            place.reach.guards = place.reach.guards.saturating_add((now == Leaves::Sometimes).into());
            leaves = leaves.max(now);
        }
        leaves
    }

    fn count_checks(&self, from: usize) -> usize {
        self.body.steps[from..].iter().filter(|step| !step.checks.is_empty()).count()
    }

    fn branch(&mut self, node: Node<'a>, place: Place<'a>) -> Leaves {
        let children = node.children();
        let consequence = node.field("consequence").map(Node::range);
        let split = children.iter().position(|child| Some(child.range()) == consequence).unwrap_or(0);
        children[..split].iter().for_each(|head| _ = self.walk(*head, place));
        let condition = node.field_tokens("condition");
        let value = truth(condition);
        let (start, skips) = (self.body.steps.len(), self.body.skips.len());
        let mut arms = Vec::new();
        for (position, arm) in children[split..].iter().enumerate() {
            let holds = position == 0;
            let here = Place { condition: Some((condition, holds)), ..place };
            let from = self.body.steps.len();
            let leaves = self.walk(*arm, here.dead_if(value == Some(!holds), "its branch is never taken"));
            arms.push((leaves, self.count_checks(from) > 0));
        }
        if let Some(value) = value {
            return arms.get(usize::from(!value)).map_or(Leaves::Never, |(leaves, _)| *leaves);
        }
        let is_entry_point = mentions(condition, &["__name__"]);
        if (arms.len() < 2 || arms.iter().any(|(_, checks)| !checks)) && !is_entry_point {
            for (index, step) in self.body.steps.iter_mut().enumerate().skip(start) {
                let is_claim = self.consumed.binary_search(&(index, condition.as_ptr().cast())).is_ok();
                step.reach.guards = step.reach.guards.saturating_add((!is_claim).into());
            }
        }
        let escapes = arms.iter().any(|(leaves, checks)| *leaves != Leaves::Never && !checks);
        if escapes && self.body.skips.len() == skips { Leaves::Sometimes } else { Leaves::Never }
    }

    fn repeat(&mut self, node: Node<'a>, place: Place<'a>) {
        let children = node.children();
        let range = children.iter().find(|child| child.kind() == "range_clause").copied().unwrap_or(node);
        let source = range.field("right").or(node.field("value"));
        let first = children.first().filter(|_| self.language == Language::Go).map(|first| first.tokens());
        let condition = node.field("condition").map(Node::tokens).or(first).unwrap_or_default();
        let mut inner = match source {
            Some(source) => self.iterate(source.tokens(), place),
            None => place.dead_if(truth(condition) == Some(false), "its loop never runs"),
        };
        let stops_early = source.is_some() && node.field("body").is_some_and(ends_the_loop);
        inner.reach.guards = inner.reach.guards.saturating_add(stops_early.into());
        self.children(node, inner);
    }

    /// Notes the rows of a table, and returns the place of the code that runs for each.
    pub fn iterate(&mut self, source: &'a Tokens<'a>, mut place: Place<'a>) -> Place<'a> {
        place.reach.guards = place.reach.guards.saturating_add(is_narrowed(source).into());
        place.table = Some(source);
        let is_empty_range = matches!(source, [from, dots, to] if dots.is("..") && from == to);
        match self.bindings.table(source) {
            Table::Rows(rows) if rows.is_empty() => return place.dead_if(true, "its table is empty"),
            Table::Rows(rows) => self.body.rows.extend(rows),
            Table::Unseen => self.body.unseen_tables += 1,
        }
        place.dead_if(is_empty_range, "its loop never runs")
    }

    fn attempt(&mut self, node: Node<'a>, place: Place<'a>) -> Leaves {
        let children = node.children();
        let swallows = children.iter().any(|handler| {
            let tokens = handler.tokens();
            let caught = &tokens[..tokens::find(tokens, &[":"]).unwrap_or(0)];
            match handler.kind() {
                "catch_clause" => !callbacks::passes_failure_on(tokens),
                "except_clause" => {
                    (caught.len() == 1 || mentions(caught, CATCHES_ASSERTIONS))
                        && !callbacks::passes_failure_on(tokens)
                }
                "finally_clause" => mentions(tokens, &["return"]) && tokens.len() < 6,
                _ => false,
            }
        });
        let start = self.body.steps.len();
        let insists = mentions(self.whole, INSISTS_ON_ERROR);
        let gives_up = children.iter().skip(1).any(|handler| {
            mentions(handler.tokens(), &["return", "continue"])
                && !callbacks::passes_failure_on(handler.tokens())
        });
        for (position, child) in children.into_iter().enumerate() {
            let is_handler = matches!(child.kind(), "catch_clause" | "except_clause");
            let is_optional = is_handler && !insists && self.count_checks(start) == 0;
            let place = place.dead_if(is_optional, "the test passes if no error comes");
            self.walk(child, place.dead_if(position == 0 && swallows, SWALLOWED));
        }
        if gives_up { Leaves::Sometimes } else { Leaves::Never }
    }

    fn with(&mut self, node: Node<'a>, mut place: Place<'a>) -> Leaves {
        let (Some(clause), Some(body)) = (node.children().first().copied(), node.field("body")) else {
            return Leaves::Never;
        };
        let start = self.body.steps.len();
        self.walk(clause, place);
        // What `pytest.raises` is about stands in the block.
        let subject = self.bindings.resolve(body.tokens());
        let checks = self.body.steps[start..].iter_mut().flat_map(|step| &mut step.checks);
        for check in checks.filter(|check| check.written.relation == Relation::Raises) {
            check.written.subject = body.tokens().to_vec();
            check.resolved.subject = subject.clone();
            check.circular = body.tokens().first().is_some_and(|first| first.is("raise"));
        }
        let catches = mentions(clause.tokens(), &["suppress", "raises", "assertRaises"]);
        place = place.dead_if(catches && mentions(clause.tokens(), CATCHES_ASSERTIONS), SWALLOWED);
        let start = self.body.steps.len();
        let leaves = self.walk(body, place);
        self.wrap(start, &chain(clause.tokens()));
        leaves
    }

    fn wrap(&mut self, start: usize, links: &[Link<'_, 'a>]) {
        let called = || links.iter().filter(|link| link.arguments.is_some()).map(|link| link.name);
        self.body.steps[start..].iter_mut().for_each(|step| step.wrappers.extend(called()));
    }

    fn assign(&mut self, node: Node<'a>, place: Place<'a>) {
        let target = ["left", "name", "pattern"].iter().find_map(|field| node.field(field));
        let (Some(target), Some(value)) = (target, node.field("right").or(node.field("value"))) else {
            return;
        };
        aliases::note_assignment(&mut self.bindings, target.tokens(), value.tokens());
        let names = tokens::split(target.tokens(), &[","]);
        let function = Some(value)
            .into_iter()
            .chain(value.children().first().copied().filter(|_| value.kind() == "expression_list"));
        if let (Some(function), [[name]]) = (function.into_iter().find(|node| node.is_function()), &names[..])
        {
            return self.enter(name.text, function, place);
        }
        let is_dropped = matches!(names[..], [[name]] if name.text.starts_with('_'));
        self.walk(value, Place { statement: is_dropped && self.language == Language::Rust, ..place });
        if let Some(otherwise) = node.field("alternative") {
            self.walk(otherwise, Place { condition: Some((value.tokens(), false)), ..place });
        }
        for name in names {
            match name {
                [name] if name.kind == Kind::Name && !is_dropped => {
                    self.bindings.bind(name.text, value.tokens())
                }
                _ => self.bindings.note_store(name, value.tokens()),
            }
        }
    }

    fn call(&mut self, node: Node<'a>, outer: Place<'a>) -> Leaves {
        let place = Place { statement: false, ..outer };
        let links = chain(node.tokens());
        if self.declared.is_some() && super::groups::declares_tests(self.language, &links) {
            self.declare("", node, place);
            return Leaves::Never;
        }
        let mut leaves = Leaves::Never;
        let unaliased = self.bindings.unaliased(node.tokens());
        let plain = unaliased.as_deref().map(|tokens| (tokens, chain(tokens)));
        let (tokens, plain) =
            plain.as_ref().map_or((node.tokens(), &links[..]), |(tokens, links)| (tokens, links));
        let mut expects_failure = false;
        match assertions::meaning(self.language, tokens, plain) {
            Meaning::Claims(claims) => {
                // Go's and AVA's assertions report to the runner, and throw nothing.
                expects_failure = self.language != Language::Go
                    && links[0].name != "t"
                    && claims.iter().any(|claim| {
                        claim.relation == Relation::Raises
                            && (claim.expected.is_empty() || mentions(&claim.expected, &["AssertionError"]))
                    });
                let floats =
                    outer.statement && links.iter().any(|link| matches!(link.name, "rejects" | "resolves"));
                self.claim(node, claims, place.dead_if(floats, "nothing waits for it"));
                let checks = self.body.steps.last_mut().into_iter().flat_map(|step| &mut step.checks);
                checks.for_each(|check| check.coerces = aliases::coerces(plain));
                self.name_callee(&links);
            }
            Meaning::Failure => self.failure(node, place),
            Meaning::Skip => self.skip(node, place),
            Meaning::Exit => {
                self.skip_because("is cut short by an exit with success", node, place);
                leaves = Leaves::Always;
            }
            Meaning::Other => self.plain_call(node, &links, outer),
        }
        let start = self.body.steps.len();
        callbacks::walk_arguments(
            self,
            node,
            &links,
            outer.dead_if(expects_failure, "its failure is expected"),
        );
        if mentions(node.tokens(), &["=>", "function", "lambda", "||", "|", "func"]) {
            self.wrap(start, &links[..links.len().min(1)]);
        }
        leaves
    }

    fn plain_call(&mut self, node: Node<'a>, links: &[Link<'a, 'a>], place: Place<'a>) {
        let Some(last) = links.last() else { return };
        let name = last.name.trim_start_matches('_');
        let takes_tester = self.language == Language::Go && assertions::is_tester(last.argument(0));
        let relation = match name {
            "unwrap" | "expect" if self.language == Language::Rust => {
                place.statement.then_some(Relation::Succeeds)
            }
            "main" if links[0].name == "unittest" => Some(Relation::Succeeds),
            _ if place.statement && crate::code::expand::sounds_like_check(name) => Some(Relation::Unknown),
            _ if place.statement && takes_tester => Some(Relation::Succeeds),
            _ => None,
        };
        if place.statement && !matches!(name, "print" | "println" | "log" | "Log" | "Logf") {
            self.bindings.note_effect();
        }
        let claims = relation.map(|relation| Claim::new(relation, node.tokens(), &[]));
        self.claim(node, claims.into_iter().collect(), place);
        self.name_callee(links);
    }

    /// Names the function that the latest step calls, in case it is one of the project's helpers.
    fn name_callee(&mut self, links: &[Link<'a, 'a>]) {
        let Some(step) = self.body.steps.last_mut() else { return };
        let call = links.iter().position(|link| link.arguments.is_some());
        let is_own = |at: &usize| {
            *at == 0
                || matches!(links[0].name, "self" | "this" | "super" | "cls")
                || !step.checks.is_empty() && links[0].name != "assert"
        };
        match call.filter(is_own).map(|at| &links[at]) {
            Some(link) => {
                step.callee = Some(link.name);
                step.arguments =
                    link.arguments().iter().map(|argument| self.bindings.resolve(argument)).collect();
            }
            None if step.checks.is_empty() => drop(self.body.steps.pop()),
            None => {}
        }
    }

    pub fn claim(&mut self, node: Node<'a>, claims: Vec<Claim<'a>>, place: Place<'a>) {
        let check = |written: Claim<'a>| {
            let resolved = written.map(|tokens| self.bindings.resolve(tokens));
            Check {
                circular: resolved.is_vacuous() && self.bindings.are_fresh(written.tokens())
                    || written.relation == Relation::Equal
                        && (self.bindings.just_stored(&written.subject, &written.expected)
                            || self.bindings.just_corrected(&written.subject, &written.expected)),
                reach: Place::default()
                    .dead_if(written.is_vacuous(), "it holds whatever the code does")
                    .reach,
                coerces: false,
                source: node.text(),
                line: node.line(),
                written,
                resolved,
            }
        };
        let checks = claims.into_iter().map(check).collect();
        self.body.steps.push(Step { checks, reach: place.reach, ..Step::default() });
    }

    /// `if got != want { fail }` claims that `got == want`.
    fn failure(&mut self, node: Node<'a>, place: Place<'a>) {
        let Some((condition, holds)) = place.condition else {
            return self.claim(node, vec![Claim::new(Relation::Unknown, &[], &[])], place);
        };
        self.consumed.push((self.body.steps.len(), condition.as_ptr().cast()));
        self.claim(node, from_condition(condition, !holds), place);
    }

    fn skip(&mut self, node: Node<'a>, place: Place<'a>) {
        self.skip_because("is skipped", node, place);
    }

    pub fn skip_because(&mut self, how: &str, node: Node<'a>, place: Place<'a>) {
        let skip = match place.condition {
            _ if place.reach.dead.is_some() => None,
            Some((condition, holds)) => skips::conditional(how, condition, holds, node.line()),
            None if mentions(node.tokens(), &["importorskip"]) || place.reach.guards > 0 => {
                Some(Skip { how: format!("{how} in some cases"), when: When::Sometimes, line: node.line() })
            }
            None => Some(skips::always(how, node.line())),
        };
        self.body.skips.extend(skip);
    }
}

/// Whether a loop's body ends by leaving the loop, so that the later rows of its table are not run.
fn ends_the_loop(body: Node) -> bool {
    match body.kind() {
        "break_statement" | "break_expression" | "return_statement" | "return_expression" => true,
        "block" | "statement_block" | "statement_list" | "expression_statement" => {
            body.children().pop().is_some_and(ends_the_loop)
        }
        "if_statement" | "if_expression" => body.field("consequence").is_some_and(|arm| {
            arm.tokens().iter().all(|token| token.is_any(&["{", "}", "break", "return"]))
                && ends_the_loop(arm)
        }),
        _ => false,
    }
}

/// Rust's `else { return }` and `None => return`, which end a test quietly.
fn bails(node: Node) -> Leaves {
    let is_exit = |two: &Tokens| two[0].is_any(&["=>", "{"]) && two[1].is_any(&["return", "continue"]);
    let has_arms = node.kind() == "match_expression"
        || node.field("alternative").is_some()
        || node.field("value").is_some_and(|value| value.kind() == "match_expression");
    let leaves =
        node.document.language == Language::Rust && has_arms && node.tokens().windows(2).any(is_exit);
    if leaves { Leaves::Sometimes } else { Leaves::Never }
}
