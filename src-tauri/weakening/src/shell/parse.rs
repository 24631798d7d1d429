//! The control flow of a shell script: as much of it as decides the exit code.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::lex::{Token, tokens};

const MAX_NESTING: usize = 48;

#[derive(Debug)]
pub(super) enum Step {
    /// An index into [`Script::commands`].
    Command(usize),
    Sequence(Vec<Step>),
    Subshell(Box<Step>),
    /// The first step, then steps that run only after a success (`true`) or a failure (`false`).
    Chain(Box<Step>, Vec<(bool, Step)>),
    Pipeline(Vec<Step>),
    Not(Box<Step>),
    Background(Box<Step>),
    If(Box<[Step; 3]>),
    /// Runs one of the steps, or none: a `case` or a loop.
    Choice(Vec<Step>),
}

#[derive(Debug)]
pub(super) struct Script {
    pub root: Step,
    pub commands: Vec<Vec<String>>,
    pub functions: Vec<(String, Step)>,
}

/// `None` when the script is malformed or nested too deeply to judge.
pub(super) fn parse(script: &str) -> Option<Script> {
    let mut parser = Parser {
        tokens: tokens(script).into_iter().peekable(),
        commands: Vec::new(),
        functions: Vec::new(),
        depth: 0,
    };
    let root = parser.sequence()?;
    parser.tokens.peek().is_none().then_some(Script {
        root,
        commands: parser.commands,
        functions: parser.functions,
    })
}

struct Parser {
    tokens: Peekable<IntoIter<Token>>,
    commands: Vec<Vec<String>>,
    functions: Vec<(String, Step)>,
    depth: usize,
}

impl Parser {
    fn peek(&mut self) -> Option<&str> {
        self.tokens.peek().map(|token| match token {
            Token::Word(word) => word.as_str(),
            Token::Operator(operator) => operator,
        })
    }

    fn eat(&mut self, expected: &str) -> bool {
        self.peek() == Some(expected) && self.tokens.next().is_some()
    }

    fn expect(&mut self, expected: &str) -> Option<()> {
        self.eat(expected).then_some(())
    }

    fn skip_breaks(&mut self) {
        while self.eat("\n") || self.eat(";") {}
    }

    fn words(&mut self) -> Vec<String> {
        let mut words = Vec::new();
        while let Some(Token::Word(word)) = self.tokens.next_if(|token| matches!(token, Token::Word(_))) {
            words.push(word);
        }
        words
    }

    fn nested(&mut self, rule: fn(&mut Self) -> Option<Step>) -> Option<Step> {
        self.depth += 1;
        let step = if self.depth > MAX_NESTING { None } else { rule(self) };
        self.depth -= 1;
        step
    }

    fn sequence(&mut self) -> Option<Step> {
        let mut steps = Vec::new();
        loop {
            self.skip_breaks();
            let closers = ["then", "elif", "else", "fi", "do", "done", "esac", "}", ")", ";;"];
            if self.peek().is_none_or(|next| closers.contains(&next)) {
                return Some(Step::Sequence(steps));
            }
            let step = self.chain()?;
            steps.push(if self.eat("&") { Step::Background(Box::new(step)) } else { step });
        }
    }

    fn chain(&mut self) -> Option<Step> {
        let first = self.pipeline()?;
        let mut rest = Vec::new();
        while let Some(on_success) = ["&&", "||"].into_iter().find(|op| self.eat(op)).map(|op| op == "&&") {
            self.skip_breaks();
            rest.push((on_success, self.pipeline()?));
        }
        Some(if rest.is_empty() { first } else { Step::Chain(Box::new(first), rest) })
    }

    fn pipeline(&mut self) -> Option<Step> {
        let negated = self.eat("!");
        let mut steps = vec![self.nested(Self::command)?];
        while self.eat("|") {
            self.skip_breaks();
            steps.push(self.nested(Self::command)?);
        }
        let step = if steps.len() == 1 { steps.pop()? } else { Step::Pipeline(steps) };
        Some(if negated { Step::Not(Box::new(step)) } else { step })
    }

    fn command(&mut self) -> Option<Step> {
        if self.eat("(") {
            let body = self.sequence()?;
            self.expect(")").map(|()| Step::Subshell(Box::new(body)))
        } else if self.eat("{") {
            let body = self.sequence()?;
            self.expect("}").map(|()| body)
        } else if self.eat("if") {
            self.conditional()
        } else if self.eat("case") {
            self.case()
        } else if self.eat("for") || self.eat("while") || self.eat("until") {
            while !self.eat("do") {
                self.tokens.next()?;
            }
            let body = self.sequence()?;
            self.expect("done")?;
            self.words();
            Some(Step::Choice(vec![body]))
        } else if self.eat("function") {
            let name = self.peek()?.to_owned();
            self.tokens.next();
            self.eat("(");
            self.function(name)
        } else {
            let mut words = self.words();
            if words.len() == 1 && self.eat("(") {
                return self.function(words.pop()?);
            }
            (!words.is_empty()).then(|| {
                self.commands.push(words);
                Step::Command(self.commands.len() - 1)
            })
        }
    }

    fn function(&mut self, name: String) -> Option<Step> {
        self.eat(")");
        self.skip_breaks();
        let body = self.nested(Self::command)?;
        self.functions.push((name, body));
        Some(Step::Sequence(Vec::new()))
    }

    fn conditional(&mut self) -> Option<Step> {
        let condition = self.sequence()?;
        self.expect("then")?;
        let then = self.sequence()?;
        let otherwise = if self.eat("elif") {
            self.nested(Self::conditional)?
        } else {
            self.eat("else");
            let otherwise = self.sequence()?;
            self.expect("fi")?;
            otherwise
        };
        Some(Step::If(Box::new([condition, then, otherwise])))
    }

    fn case(&mut self) -> Option<Step> {
        while !self.eat("in") {
            self.tokens.next()?;
        }
        let mut arms = Vec::new();
        loop {
            self.skip_breaks();
            if self.eat("esac") {
                return Some(Step::Choice(arms));
            }
            while !self.eat(")") {
                self.tokens.next()?;
            }
            arms.push(self.sequence()?);
            self.eat(";;");
        }
    }
}
