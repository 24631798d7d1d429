//! Follows a command through package scripts, Makefiles and shell scripts to the programs that it runs.

use super::make::Makefile;
use crate::files::{Files, Side};
use crate::paths;
use crate::shell::{self, Failure, Invocation};

const MAX_DEPTH: usize = 8;
/// Bounds the work on scripts that call each other many times over.
const MAX_STEPS: usize = 500;

/// A program that a check finally runs.
#[derive(Debug, Clone)]
pub(super) struct Leaf {
    pub words: Vec<String>,
    /// Its failure fails the check.
    pub decides: bool,
    pub folder: String,
    /// The files that lead to it, outermost first.
    pub through: Vec<String>,
}

#[derive(Clone)]
struct Context {
    folder: String,
    decides: bool,
    through: Vec<String>,
}

impl Context {
    fn via(&self, path: &str) -> Self {
        let mut inner = self.clone();
        inner.through.push(path.to_owned());
        inner
    }
}

pub(super) struct Resolver<'a> {
    files: &'a Files<'a>,
    side: Side,
    steps: usize,
    pub leaves: Vec<Leaf>,
    /// Every file that the command led through.
    pub visited: Vec<String>,
    /// The command may fail in a way that no leaf shows.
    pub is_opaque: bool,
}

impl<'a> Resolver<'a> {
    pub fn run(files: &'a Files<'a>, side: Side, command: &str) -> Self {
        let mut resolver =
            Self { files, side, steps: 0, leaves: Vec::new(), visited: Vec::new(), is_opaque: false };
        resolver.script(command, &[], &Context { folder: String::new(), decides: true, through: Vec::new() });
        resolver
    }

    fn read(&mut self, context: &Context, relative: &str) -> Option<(String, String)> {
        let path = paths::join(&context.folder, relative)?;
        let text = self.files.read(&path, self.side)?.into_owned();
        self.visited.push(path.clone());
        Some((path, text))
    }

    fn script(&mut self, text: &str, flags: &[String], context: &Context) {
        self.steps += 1;
        if context.through.len() > MAX_DEPTH || self.steps > MAX_STEPS {
            self.is_opaque = true;
            return;
        }
        let was_opaque = self.is_opaque;
        let mut context = context.clone();
        let decides = context.decides;
        for Invocation { words, decides: own } in shell::invocations(text, flags) {
            context.decides = decides && own;
            match shell::unwrap(&words) {
                [cd, folder] if cd == "cd" => {
                    let moved = paths::join(&context.folder, folder).filter(|_| !folder.contains('$'));
                    self.is_opaque |= moved.is_none();
                    context.folder = moved.unwrap_or(context.folder);
                }
                plain => {
                    if self.follow(plain, &context).is_none() {
                        self.leaves.push(Leaf {
                            words,
                            decides: context.decides,
                            folder: context.folder.clone(),
                            through: context.through.clone(),
                        });
                    }
                }
            }
        }
        match shell::failure(text, flags) {
            Failure::Never => self.is_opaque = was_opaque,
            Failure::FromInvocation => {}
            Failure::Unknown => self.is_opaque = true,
        }
    }

    /// `None` if the command is a program in its own right.
    fn follow(&mut self, words: &[String], context: &Context) -> Option<()> {
        let (program, arguments) = words.split_first()?;
        let operand = || arguments.iter().position(|word| !word.starts_with('-'));
        match shell::name(program).trim_end_matches(".cmd") {
            manager @ ("npm" | "pnpm" | "yarn" | "bun") => self.package_manager(manager, arguments, context),
            "node" if arguments.first()? == "--run" => self.package_script(arguments.get(1)?, &[], context),
            "run-s" | "run-p" | "npm-run-all" => {
                arguments
                    .iter()
                    .filter(|name| !name.starts_with('-'))
                    .for_each(|name| self.is_opaque |= self.package_script(name, &[], context).is_none());
                Some(())
            }
            "make" | "gmake" => self.make(&["GNUmakefile", "makefile", "Makefile"], arguments, context),
            "just" => self.make(&["justfile", "Justfile", ".justfile"], arguments, context),
            "sh" | "bash" | "zsh" | "dash" | "source" | "." => {
                let at = operand()?;
                let (path, text) = self.read(context, &arguments[at])?;
                self.script(&text, &arguments[..at], &context.via(&path));
                Some(())
            }
            _ if program.contains('/') && super::may_be_script(program) => {
                let (path, text) = self.read(context, program)?;
                let shebang: Vec<String> =
                    text.lines().next()?.split_whitespace().map(str::to_owned).collect();
                let is_shell = path.ends_with(".sh")
                    || text.starts_with("#!") && shebang.iter().any(|word| word.ends_with("sh"));
                is_shell.then(|| {
                    self.script(
                        &text,
                        if text.starts_with("#!") { &shebang } else { &[] },
                        &context.via(&path),
                    )
                })
            }
            _ => None,
        }
    }

    fn package_manager(&mut self, manager: &str, arguments: &[String], context: &Context) -> Option<()> {
        let (context, arguments) = change_folder(context, arguments, &["--prefix", "-C", "--dir", "--cwd"]);
        let at = arguments
            .iter()
            .position(|word| !word.starts_with('-') && word != "run" && word != "run-script")?;
        let name = if arguments[at] == "t" { "test" } else { &arguments[at] };
        // Options can send the command to other packages, and `npm audit` is not the script of that name.
        let is_script =
            matches!(name, "test" | "start") || arguments[..at].iter().any(|word| word.starts_with("run"));
        self.is_opaque |= !is_script && manager == "npm"
            || arguments
                .iter()
                .any(|word| word.starts_with('-') && !matches!(word.as_str(), "-s" | "--silent"));
        if manager == "bun" && at == 0 && name == "test" {
            return None;
        }
        let extra: Vec<String> = arguments[at + 1..].iter().filter(|word| *word != "--").cloned().collect();
        self.package_script(name, &extra, &context)
    }

    fn package_script(&mut self, name: &str, extra: &[String], context: &Context) -> Option<()> {
        let (path, text) = self.read(context, "package.json")?;
        let manifest: serde_json::Value = serde_json::from_str(&text).ok()?;
        let scripts = manifest.get("scripts")?.as_object()?;
        let is_meant =
            |other: &str| name.strip_suffix('*').map_or(other == name, |start| other.starts_with(start));
        let mut ran = None;
        for own in scripts.keys().filter(|other| is_meant(other)) {
            for (hook, extra) in [("pre", &[][..]), ("", extra), ("post", &[])] {
                if let Some(script) = scripts.get(&format!("{hook}{own}")).and_then(|script| script.as_str())
                {
                    self.script(&format!("{script} {}", extra.join(" ")), &[], &context.via(&path));
                }
            }
            ran = Some(());
        }
        ran
    }

    fn make(&mut self, names: &[&str], arguments: &[String], context: &Context) -> Option<()> {
        let (context, arguments) = change_folder(context, arguments, &["-C"]);
        let chosen = arguments.iter().skip_while(|word| *word != "-f").nth(1);
        let (path, text) =
            chosen.map(String::as_str).iter().chain(names).find_map(|name| self.read(&context, name))?;
        let makefile = Makefile::parse(&text);
        self.is_opaque |= text.contains("include ")
            || text.contains(['%', '$'])
            || text.contains("{{")
            || text.contains("::");
        let is_target =
            |word: &&String| !word.starts_with('-') && !word.contains('=') && Some(*word) != chosen;
        let mut waiting: Vec<String> = arguments.iter().filter(is_target).cloned().collect();
        if waiting.is_empty() {
            waiting.extend(makefile.default.clone());
        }
        let mut next = 0;
        while let Some(name) = waiting.get(next).cloned() {
            next += 1;
            let Some(target) = makefile.targets.get(&name) else {
                self.is_opaque = true;
                continue;
            };
            self.is_opaque |= target.needs.iter().any(|need| !makefile.targets.contains_key(need))
                || target.recipe.is_empty() && target.needs.is_empty();
            for need in makefile.expand(&target.needs.join(" ")).split_whitespace() {
                if !waiting.iter().any(|known| known == need) && makefile.targets.contains_key(need) {
                    waiting.push(need.to_owned());
                }
            }
            let whole = [target.recipe.join("\n")];
            let is_one_script = makefile.is_one_shell() || whole[0].starts_with("#!");
            for line in if is_one_script { &whole[..] } else { &target.recipe } {
                let line = makefile.expand(line);
                let command = line.trim_start_matches(['@', '-', '+', ' ']);
                let mut inner = context.via(&path);
                inner.decides &=
                    !line[..line.len() - command.len()].contains('-') && !makefile.ignores_errors(&name);
                self.script(command, &[], &inner);
            }
        }
        Some(())
    }
}

fn change_folder(context: &Context, arguments: &[String], options: &[&str]) -> (Context, Vec<String>) {
    let (mut context, mut arguments) = (context.clone(), arguments.to_vec());
    if let Some(at) = arguments
        .iter()
        .position(|word| options.contains(&word.as_str()))
        .filter(|at| at + 1 < arguments.len())
    {
        context.folder = paths::join(&context.folder, &arguments[at + 1]).unwrap_or(context.folder);
        arguments.drain(at..at + 2);
    }
    (context, arguments)
}
