//! Runs a script in the abstract, to learn which exit codes it can have.

use super::parse::{Script, Step};
use super::program::{self, Effect};

/// Bounds the work on scripts whose functions call each other many times over.
const MAX_STEPS: usize = 20_000;
const MAX_CALL_DEPTH: usize = 8;

/// A set of possible situations: the last status, and whether the watched command has failed on the way.
type States = u8;
const OK: States = 0b0001;
const FAILED: States = 0b0010;
const OK_AFTER_WATCHED: States = 0b0100;
const FAILED_AFTER_WATCHED: States = 0b1000;
const ANY_OK: States = OK | OK_AFTER_WATCHED;
const ANY_FAILED: States = FAILED | FAILED_AFTER_WATCHED;

fn succeed(states: States) -> States {
    (states & ANY_OK) | (states & ANY_FAILED) >> 1
}

fn fail(states: States) -> States {
    succeed(states) << 1
}

#[derive(Clone, Copy, Default)]
pub(super) struct Options {
    pub errexit: bool,
    pub pipefail: bool,
}

impl Options {
    /// Applies the arguments of `set`, or those of the shell itself.
    pub fn apply(&mut self, flags: &[String]) {
        let mut on = true;
        for flag in flags {
            match flag.as_str() {
                "pipefail" => self.pipefail = on,
                "errexit" => self.errexit = on,
                _ if flag.starts_with(['-', '+']) && !flag.starts_with("--") => {
                    on = flag.starts_with('-');
                    if flag.contains('e') {
                        self.errexit = on;
                    }
                }
                _ => {}
            }
        }
    }
}

pub(super) struct Flow<'a> {
    script: &'a Script,
    effects: Vec<Effect>,
    initial: Options,
}

impl<'a> Flow<'a> {
    pub fn new(script: &'a Script, initial: Options, depth: usize) -> Self {
        let effects = script.commands.iter().map(|words| program::effect(words, depth)).collect();
        Self { script, effects, initial }
    }

    pub fn can_fail(&self) -> bool {
        self.outcome(None) & ANY_FAILED != 0
    }

    /// Whether a failure of this command alone can fail the script. `None` if it judges nothing itself.
    pub fn decides(&self, index: usize) -> Option<bool> {
        let program = &self.script.commands[index][0];
        let is_function = self.script.functions.iter().any(|(name, _)| name == program);
        (self.effects[index] == Effect::Depends && !is_function)
            .then(|| self.outcome(Some(index)) & FAILED_AFTER_WATCHED != 0)
    }

    fn outcome(&self, watched: Option<usize>) -> States {
        let mut run = Run {
            flow: self,
            watched,
            options: self.initial,
            exited: 0,
            returned: 0,
            trapped: false,
            steps: 0,
            calls: 0,
        };
        let end = run.step(&self.script.root, OK, false) | run.exited | run.returned;
        match (run.steps > MAX_STEPS, run.trapped) {
            (true, _) => ANY_OK | ANY_FAILED,
            (false, true) => succeed(end),
            (false, false) => end,
        }
    }
}

struct Run<'a> {
    flow: &'a Flow<'a>,
    /// With a watched command, it fails and the others pass. Without one, anything may happen.
    watched: Option<usize>,
    options: Options,
    exited: States,
    returned: States,
    trapped: bool,
    steps: usize,
    calls: usize,
}

impl Run<'_> {
    /// `tested` is true where `set -e` does not apply, as on the left of `&&`.
    fn step(&mut self, step: &Step, states: States, tested: bool) -> States {
        self.steps += 1;
        if states == 0 || self.steps > MAX_STEPS {
            return 0;
        }
        let after = match step {
            Step::Command(index) => self.command(*index, states, tested),
            Step::Subshell(body) => self.subshell(body, states, tested),
            Step::Pipeline(steps) => self.pipeline(steps, states),
            Step::Sequence(steps) if steps.is_empty() => succeed(states),
            Step::Sequence(steps) => return steps.iter().fold(states, |now, s| self.step(s, now, tested)),
            Step::Background(body) => succeed(self.subshell(body, states, true)),
            Step::Chain(first, rest) => {
                let mut now = self.step(first, states, true);
                for (position, (on_success, next)) in rest.iter().enumerate() {
                    let entering = if *on_success { ANY_OK } else { ANY_FAILED };
                    let tested = tested || position + 1 < rest.len();
                    now = (now & !entering) | self.step(next, now & entering, tested);
                }
                return now;
            }
            Step::Not(body) => {
                let now = self.step(body, states, true);
                return fail(now & ANY_OK) | succeed(now & ANY_FAILED);
            }
            Step::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let now = self.step(condition, states, true);
                return self.step(then, now & ANY_OK, tested)
                    | self.step(otherwise, now & ANY_FAILED, tested);
            }
            Step::Choice(arms) => {
                return arms.iter().fold(succeed(states), |all, arm| all | self.step(arm, states, tested));
            }
        };
        if self.options.errexit && !tested {
            self.exited |= after & ANY_FAILED;
            return after & ANY_OK;
        }
        after
    }

    fn subshell(&mut self, body: &Step, states: States, tested: bool) -> States {
        let (options, exited) = (self.options, std::mem::take(&mut self.exited));
        let after = self.step(body, states, tested) | self.exited;
        (self.options, self.exited) = (options, exited);
        after
    }

    fn pipeline(&mut self, steps: &[Step], states: States) -> States {
        let commands = &self.flow.script.commands;
        if let [Step::Command(source), Step::Command(sink)] = steps
            && program::finds_own_echo(&commands[*source], &commands[*sink])
        {
            return succeed(states);
        }
        let (mut now, mut failures) = (states, 0);
        for (position, step) in steps.iter().enumerate() {
            now = match step {
                Step::Command(index) if position > 0 && program::is_filter(&commands[*index]) => succeed(now),
                _ => self.subshell(step, now, true),
            };
            failures |= now & ANY_FAILED;
        }
        if self.options.pipefail { now | failures } else { now }
    }

    fn command(&mut self, index: usize, states: States, tested: bool) -> States {
        let script = self.flow.script;
        let words = &script.commands[index];
        let either = succeed(states) | fail(states);
        if let Some((_, body)) = script.functions.iter().rfind(|(name, _)| *name == words[0]) {
            if self.calls == MAX_CALL_DEPTH {
                return either;
            }
            self.calls += 1;
            let outer = std::mem::take(&mut self.returned);
            let after = self.step(body, states, tested) | self.returned;
            self.returned = outer;
            self.calls -= 1;
            return after;
        }
        let after = match self.flow.effects[index] {
            Effect::Succeeds => succeed(states),
            Effect::Fails => fail(states),
            Effect::KeepsStatus => states,
            Effect::Depends if self.watched == Some(index) => FAILED_AFTER_WATCHED,
            Effect::Depends if self.watched.is_some() && !tested => succeed(states),
            // A condition may go either way, but only on the way to the watched command.
            Effect::Depends if self.watched.is_some() => succeed(states) | (fail(states) & FAILED),
            Effect::Depends | Effect::ReadsVariable => either,
        };
        match words[0].as_str() {
            "set" => self.options.apply(&words[1..]),
            "trap" => self.trapped |= program::traps_into_success(words),
            "exit" => self.exited |= after,
            "exec" if words.len() > 1 => self.exited |= after,
            "return" => self.returned |= after,
            _ => {}
        }
        let leaves =
            matches!(words[0].as_str(), "exit" | "return") || (words[0] == "exec" && words.len() > 1);
        if leaves { 0 } else { after }
    }
}
