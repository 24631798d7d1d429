//! Follows a call into the functions that it is given, and tells whether their failures come back.

use super::groups;
use super::walk::{CATCHES_ASSERTIONS, Place, Walker};
use crate::code::claim::Relation;
use crate::code::model::Test;
use crate::syntax::{Language, Node};
use crate::tokens::{Kind, Link, Tokens, mentions};

/// Whether an error handler does anything that can fail the test.
pub(super) fn passes_failure_on(handler: &Tokens) -> bool {
    handler.iter().filter(|token| token.kind == Kind::Name).any(|token| {
        matches!(
            token.text,
            "raise" | "throw" | "done" | "reject" | "exit" | "exitCode" | "append" | "push" | "should"
        ) || ["assert", "expect", "fail"].iter().any(|start| token.text.starts_with(start))
    })
}

/// Whether a helper that is given code to run keeps that code's failure from the test.
pub(in crate::code) fn drops_failures(helper: &Test) -> bool {
    let code = helper.tokens;
    let catches = code.iter().enumerate().any(|(at, token)| match token.text {
        _ if token.kind != Kind::Name => false,
        "catch" | "catch_unwind" | "allSettled" => true,
        "except" | "suppress" => {
            let caught = code[at + 1..].split(|token| token.is(":")).next().unwrap_or_default();
            // A context manager runs its block where it yields.
            let tried = code[..at].rsplit(|token| token.is("try")).next().unwrap_or_default();
            let covers_block =
                token.is("suppress") || mentions(tried, &["yield"]) || !mentions(code, &["yield"]);
            covers_block && (caught.is_empty() || mentions(caught, CATCHES_ASSERTIONS))
        }
        _ => false,
    });
    let passes_on = passes_failure_on(code) || mentions(code, &["resume_unwind", "unwrap", "Err", "is_err"]);
    catches && !passes_on || matches!(helper.parameters[..], [only] if !mentions(code, &[only, "yield"]))
}

pub(super) fn walk_arguments<'a>(
    walker: &mut Walker<'_, 'a>,
    call: Node<'a>,
    links: &[Link<'a, 'a>],
    outer: Place<'a>,
) {
    let mut place = Place { statement: false, ..outer };
    let link =
        |names: &[&str]| links.iter().find(|link| names.contains(&link.name) && link.arguments.is_some());
    if let Some(each) = link(&["forEach", "for_each"]).filter(|each| each.at > 0) {
        place = walker.iterate(&call.tokens()[..each.at - 1], place);
    }
    if walker.language.is_script() && links.first().is_some_and(|first| first.name == "t") && links.len() > 1
    {
        walker.body.skips.extend(groups::subtest_skips(call, links));
    }
    let drops_rejection = link(&["catch"]).is_some_and(|handler| {
        mentions(handler.argument(0), &["=>", "function"]) && !passes_failure_on(handler.argument(0))
    });
    let drops_panic =
        outer.statement && links.last().is_some_and(|last| matches!(last.name, "catch_unwind" | "ok"));
    let settles = link(&["allSettled"]).is_some() && !mentions(walker.whole, &["status", "reason"]);
    place = place.dead_if(drops_rejection || drops_panic || settles, "its failure is caught and dropped");
    // The test may be over before a promise or a thread that it lets go of.
    let is_let_go = outer.statement
        && links.last().is_some_and(|last| match last.name {
            "then" => links[0].name != "cy",
            "spawn" => links.iter().any(|link| link.name == "thread" || link.name == "tokio"),
            "forEach" | "map" => last.argument(0).first().is_some_and(|first| first.is("async")),
            _ => false,
        })
        && !mentions(walker.whole, &["done", "plan", "assertions", "resolve"]);

    // Rust's `map` runs its closure only if there is a value, and a statement does not ask whether there was.
    let is_optional = outer.statement
        && walker.language == Language::Rust
        && links.last().is_some_and(|last| matches!(last.name, "map" | "and_then" | "inspect"));
    place.reach.guards = place.reach.guards.saturating_add(is_optional.into());
    let is_late = outer.statement
        && link(&["setTimeout", "setImmediate"]).is_some()
        && !mentions(call.tokens(), &["done", "resolve", "end", "cb"]);
    place = place.dead_if(is_late || is_let_go, "nothing waits for it");

    // The links of the chain were read together, so only their arguments are left.
    let mut next = Some(call);
    while let Some(node) = next {
        next = match node.kind() {
            "call" | "call_expression" => {
                node.field("arguments").into_iter().for_each(|arguments| walker.children(arguments, place));
                node.field("function")
            }
            "member_expression" | "attribute" => node.field("object"),
            "field_expression" => node.field("value"),
            "selector_expression" => node.field("operand"),
            "macro_invocation" => {
                node.children().into_iter().for_each(|tree| walk_macro(walker, tree, place));
                None
            }
            _ => {
                walker.walk(node, place);
                None
            }
        };
    }
}

/// Rust leaves a macro's arguments unparsed, so assertions among them are found by their shape.
pub(super) fn walk_macro<'a>(walker: &mut Walker<'_, 'a>, tree: Node<'a>, place: Place<'a>) {
    let children = tree.children();
    for (position, child) in
        children.iter().enumerate().filter(|(_, child)| child.kind().starts_with("token_"))
    {
        let name = position
            .checked_sub(1)
            .map(|before| children[before])
            .filter(|name| name.text().contains("assert"));
        let Some(name) = name else {
            walk_macro(walker, *child, place);
            continue;
        };
        let tokens = [name.tokens(), child.tokens()].concat();
        let meaning = super::assertions::meaning(walker.language, &tokens, &crate::tokens::chain(&tokens));
        if let super::assertions::Meaning::Claims(mut claims) = meaning {
            claims.retain(|claim| claim.relation != Relation::Succeeds);
            walker.claim(*child, claims, place);
        }
    }
}
