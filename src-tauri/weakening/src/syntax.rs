//! Parses a source file with tree-sitter, within limits of size and depth.

use std::ops::Range;

use tree_sitter::{InputEdit, Parser, Point, Tree};

use crate::tokens::{Kind, Token, Tokens};

pub(crate) const MAX_BYTES: usize = 2 << 20;
pub(crate) const MAX_DEPTH: usize = 250;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Language {
    Rust,
    Python,
    JavaScript,
    TypeScript,
    Tsx,
    Go,
}

impl Language {
    pub fn of(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1 {
            "rs" => Self::Rust,
            "py" | "pyi" => Self::Python,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "go" => Self::Go,
            _ => return None,
        })
    }

    pub fn is_script(self) -> bool {
        matches!(self, Self::JavaScript | Self::TypeScript | Self::Tsx)
    }

    fn grammar(self) -> tree_sitter::Language {
        match self {
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
            Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
            Self::Go => tree_sitter_go::LANGUAGE,
        }
        .into()
    }
}

pub(crate) struct Document<'a> {
    pub language: Language,
    pub text: &'a str,
    tree: Tree,
    tokens: Vec<Token<'a>>,
    starts: Vec<usize>,
}

impl<'a> Document<'a> {
    /// `None` past the limits. Given an earlier version, only what differs from it is parsed again.
    pub fn parse(language: Language, text: &'a str, earlier: Option<&Document>) -> Option<Self> {
        if text.len() > MAX_BYTES {
            return None;
        }
        let mut parser = Parser::new();
        parser.set_language(&language.grammar()).ok()?;
        let edited = earlier.map(|earlier| {
            let mut tree = earlier.tree.clone();
            tree.edit(&edit(earlier.text, text));
            tree
        });
        let tree = parser.parse(text, edited.as_ref())?;
        let mut document = Self { language, text, tree, tokens: Vec::new(), starts: Vec::new() };
        document.tokenize()?;
        Some(document)
    }

    pub fn root(&'a self) -> Node<'a> {
        Node { raw: self.tree.root_node(), document: self }
    }

    pub fn in_string(&self, offset: usize) -> bool {
        let node = self.tree.root_node().descendant_for_byte_range(offset, offset + 1);
        node.is_some_and(|node| node.kind().contains("string"))
    }

    fn tokenize(&mut self) -> Option<()> {
        let tree = self.tree.clone();
        let mut cursor = tree.walk();
        let mut depth = 0;
        loop {
            let node = cursor.node();
            let kind = if node.is_named() { node.kind() } else { "" };
            let is_text = matches!(
                kind,
                "string" | "template_string" | "regex" | "char_literal" | "rune_literal" | "jsx_text"
            ) || kind.ends_with("string_literal");
            let is_comment = kind.ends_with("comment");
            if !is_comment && !is_text && cursor.goto_first_child() {
                depth += 1;
                if depth > MAX_DEPTH {
                    return None;
                }
                continue;
            } else if !is_comment {
                self.push(node.byte_range(), is_text);
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return Some(());
                }
                depth -= 1;
            }
        }
    }

    fn push(&mut self, range: Range<usize>, is_text: bool) {
        let text = self.text.get(range.clone()).unwrap_or_default().trim();
        let token = match text.chars().next() {
            None => return,
            _ if is_text => Token { text: unquote(text), kind: Kind::Text },
            Some(';' | '\\') => return,
            Some(c) if c.is_ascii_digit() => Token { text, kind: Kind::Number },
            Some(c) if c.is_alphabetic() || c == '_' || c == '$' => Token::name(text),
            Some(_) if matches!(text, "===" | "!==") => Token { text: &text[..2], kind: Kind::Symbol },
            Some(_) => Token { text, kind: Kind::Symbol },
        };
        if token.closes() && self.tokens.last().is_some_and(|last| last.is(",")) {
            self.tokens.pop();
            self.starts.pop();
        }
        self.tokens.push(token);
        self.starts.push(range.start);
    }
}

fn unquote(literal: &str) -> &str {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    let quoted = literal.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '#');
    if quoted.starts_with(QUOTES) { quoted.trim_end_matches('#').trim_matches(QUOTES) } else { literal }
}

/// The lengths of the longest start and the longest end that two texts share, without overlap.
pub(crate) fn shared_ends(before: &str, after: &str) -> (usize, usize) {
    let (before, after) = (before.as_bytes(), after.as_bytes());
    let start = before.iter().zip(after).take_while(|(a, b)| a == b).count();
    let ends = before[start..].iter().rev().zip(after[start..].iter().rev());
    (start, ends.take_while(|(a, b)| a == b).count())
}

fn edit(before: &str, after: &str) -> InputEdit {
    let point = |text: &str, offset: usize| {
        let head = &text.as_bytes()[..offset];
        let column = head.iter().rev().take_while(|byte| **byte != b'\n').count();
        Point::new(head.iter().filter(|byte| **byte == b'\n').count(), column)
    };
    let (start, end) = shared_ends(before, after);
    InputEdit {
        start_byte: start,
        old_end_byte: before.len() - end,
        new_end_byte: after.len() - end,
        start_position: point(before, start),
        old_end_position: point(before, before.len() - end),
        new_end_position: point(after, after.len() - end),
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    raw: tree_sitter::Node<'a>,
    pub document: &'a Document<'a>,
}

impl<'a> Node<'a> {
    pub fn kind(self) -> &'a str {
        self.raw.kind()
    }

    pub fn text(self) -> &'a str {
        self.document.text.get(self.range()).unwrap_or_default()
    }

    pub fn range(self) -> Range<usize> {
        self.raw.byte_range()
    }

    pub fn line(self) -> u32 {
        self.raw.start_position().row as u32 + 1
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.raw.child_by_field_name(name).map(|raw| Self { raw, ..self })
    }

    pub fn field_text(self, name: &str) -> &'a str {
        self.field(name).map_or("", Self::text)
    }

    pub fn field_tokens(self, name: &str) -> &'a Tokens<'a> {
        self.field(name).map_or(&[], Self::tokens)
    }

    /// The named children, without comments.
    pub fn children(self) -> Vec<Self> {
        if self.raw.named_child_count() == 0 {
            return Vec::new();
        }
        let mut cursor = self.raw.walk();
        let named = self.raw.named_children(&mut cursor).filter(|raw| !raw.is_extra() || raw.is_error());
        named.map(|raw| Self { raw, ..self }).collect()
    }

    pub fn tokens(self) -> &'a Tokens<'a> {
        let index = |offset| self.document.starts.partition_point(|start| *start < offset);
        &self.document.tokens[index(self.raw.start_byte())..index(self.raw.end_byte())]
    }

    pub fn is_function(self) -> bool {
        matches!(
            self.kind(),
            "function_definition"
                | "lambda"
                | "function_declaration"
                | "function_expression"
                | "generator_function"
                | "arrow_function"
                | "method_definition"
                | "method_declaration"
                | "func_literal"
                | "function_item"
                | "closure_expression"
        )
    }
}
