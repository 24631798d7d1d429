//! Splits a shell script into words and operators. Redirections are dropped and quotes removed.

use std::iter::Peekable;
use std::str::Chars;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Token {
    Word(String),
    Operator(&'static str),
}

struct Lexer<'a> {
    chars: Peekable<Chars<'a>>,
    tokens: Vec<Token>,
    word: Option<String>,
    redirect: Option<Redirect>,
    /// The end marker of each here-document that starts on the next line, and where its text belongs.
    documents: Vec<(String, usize)>,
    outputs: Vec<(usize, String)>,
}

enum Redirect {
    Output,
    Input,
    Document,
}

pub(super) fn tokens(script: &str) -> Vec<Token> {
    tokens_and_outputs(script).0
}

/// Also gives each target of an output redirection, with the number of tokens before it.
pub(super) fn tokens_and_outputs(script: &str) -> (Vec<Token>, Vec<(usize, String)>) {
    let mut lexer = Lexer {
        chars: script.chars().peekable(),
        tokens: Vec::new(),
        word: None,
        redirect: None,
        documents: Vec::new(),
        outputs: Vec::new(),
    };
    while let Some(c) = lexer.chars.next() {
        lexer.step(c);
    }
    lexer.end_word();
    (lexer.tokens, lexer.outputs)
}

impl Lexer<'_> {
    fn step(&mut self, c: char) {
        let in_condition = matches!(c, '&' | '|' | '(' | ')' | '<' | '>') && self.in_double_brackets();
        match c {
            _ if in_condition => self.push(c),
            ' ' | '\t' | '\r' | '\u{feff}' => self.end_word(),
            '#' if self.word.is_none() => while self.chars.next_if(|c| *c != '\n').is_some() {},
            '\n' => {
                self.operator("\n");
                self.read_documents();
            }
            '\\' => self.escape(),
            '\'' | '"' => self.quoted(c),
            '`' => {
                self.push('$');
                self.quoted(c);
            }
            '$' if matches!(self.chars.peek(), Some('(' | '{')) => self.substitution(c),
            '<' | '>' if self.chars.peek() == Some(&'(') => self.substitution('$'),
            '<' | '>' => self.redirection(c),
            '&' if self.eat('>') => self.redirection('>'),
            '&' if self.eat('&') => self.operator("&&"),
            '&' => self.operator("&"),
            '|' if self.eat('|') => self.operator("||"),
            '|' => {
                self.eat('&');
                self.operator("|");
            }
            ';' if self.eat(';') => self.operator(";;"),
            ';' => self.operator(";"),
            '(' if self.word.as_ref().is_some_and(|word| word.ends_with('=')) => self.balanced('(', ')', 1),
            '(' => self.operator("("),
            ')' => self.operator(")"),
            _ => self.push(c),
        }
    }

    fn in_double_brackets(&self) -> bool {
        let words = self.tokens.iter().rev().take(32).map_while(|token| match token {
            Token::Word(word) if word != "]]" => Some(word),
            _ => None,
        });
        self.word.as_deref() != Some("]]") && words.into_iter().any(|word| word == "[[")
    }

    fn eat(&mut self, expected: char) -> bool {
        self.chars.next_if_eq(&expected).is_some()
    }

    fn push(&mut self, c: char) {
        self.word.get_or_insert_default().push(c);
    }

    fn escape(&mut self) {
        self.eat('\r');
        match self.chars.next() {
            Some('\n') | None => {}
            // Windows paths keep their separators.
            Some(c) if c.is_alphanumeric() && self.word.is_some() => {
                self.push('\\');
                self.push(c);
            }
            Some(c) => self.push(c),
        }
    }

    fn quoted(&mut self, quote: char) {
        self.word.get_or_insert_default();
        while let Some(c) = self.chars.next() {
            match c {
                _ if c == quote => break,
                '\\' if quote == '"' => {
                    let escaped = self.chars.next_if(|c| matches!(c, '"' | '\\' | '$' | '`'));
                    self.push(escaped.unwrap_or(c));
                }
                '$' if quote == '"' && self.chars.peek() == Some(&'(') => self.substitution(c),
                _ => self.push(c),
            }
        }
    }

    fn substitution(&mut self, sigil: char) {
        self.push(sigil);
        let (open, close) = if self.chars.peek() == Some(&'{') { ('{', '}') } else { ('(', ')') };
        self.balanced(open, close, 0);
    }

    fn balanced(&mut self, open: char, close: char, mut depth: usize) {
        while let Some(c) = self.chars.next() {
            self.push(c);
            depth += usize::from(c == open);
            depth -= usize::from(c == close);
            if depth == 0 {
                break;
            }
        }
    }

    fn redirection(&mut self, direction: char) {
        self.word.take_if(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
        self.end_word();
        let doubled = self.eat(direction);
        self.redirect = Some(match direction {
            '<' if doubled && !self.eat('<') => Redirect::Document,
            '<' => Redirect::Input,
            _ => Redirect::Output,
        });
        self.chars.next_if(|c| matches!(c, '&' | '|' | '-'));
    }

    fn read_documents(&mut self) {
        for (marker, place) in std::mem::take(&mut self.documents) {
            let mut text = String::new();
            while self.chars.peek().is_some() {
                let line: String = self.chars.by_ref().take_while(|c| *c != '\n').collect();
                if line.trim() == marker {
                    break;
                }
                text.push_str(line.trim_end());
                text.push('\n');
            }
            self.tokens[place] = Token::Word(text);
        }
    }

    fn operator(&mut self, operator: &'static str) {
        self.end_word();
        self.redirect = None;
        self.tokens.push(Token::Operator(operator));
    }

    fn end_word(&mut self) {
        let Some(word) = self.word.take() else { return };
        match self.redirect.take() {
            Some(Redirect::Output) => self.outputs.push((self.tokens.len(), word)),
            Some(Redirect::Input) if word == "/dev/null" => {}
            Some(Redirect::Document) => {
                self.documents.push((word, self.tokens.len()));
                self.tokens.push(Token::Word(String::new()));
            }
            // What a command reads decides its result as an argument would.
            Some(Redirect::Input) | None => self.tokens.push(Token::Word(word)),
        }
    }
}
