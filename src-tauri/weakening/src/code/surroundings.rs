//! What the rest of the change and the project say about a change to tests.

use std::cell::OnceCell;
use std::collections::HashSet;

use crate::files::{Files, Side};
use crate::paths::{self, file_name, folder};
use crate::syntax::Language;
use crate::tokens::{Kind, Token};

const DEFINING_WORDS: &[&str] =
    &["def", "class", "fn", "struct", "enum", "trait", "func", "type", "function", "const"];

pub(super) struct Surroundings<'a> {
    pub product_changed: bool,
    files: &'a Files<'a>,
    /// The commands that the checks finally run.
    commands: &'a [String],
    removed_names: OnceCell<HashSet<&'a str>>,
    defined_names: OnceCell<HashSet<&'a str>>,
    runner_settings: OnceCell<String>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The name that a line of product code defines for others to use.
fn defined_name(line: &str) -> Option<&str> {
    let after_receiver = line.strip_prefix("func (").and_then(|rest| rest.split_once(')'));
    if let Some((_, rest)) = after_receiver {
        return words(rest).next();
    }
    let is_local = line.starts_with([' ', '\t']) && line.trim_start().starts_with("const");
    let is_comment = line.trim_start().starts_with(['#', '/', '*', '"']);
    let mut words =
        words(line).skip_while(|word| matches!(*word, "pub" | "crate" | "export" | "default" | "async"));
    words.next().filter(|word| DEFINING_WORDS.contains(word) && !is_local && !is_comment).and(words.next())
}

impl<'a> Surroundings<'a> {
    pub fn new(files: &'a Files<'a>, commands: &'a [String]) -> Self {
        let (removed_names, defined_names, runner_settings) = Default::default();
        Self {
            product_changed: files.product_changed(),
            files,
            commands,
            removed_names,
            defined_names,
            runner_settings,
        }
    }

    pub fn is_run_directly(&self, path: &str) -> bool {
        paths::is_named_by(path, self.commands)
    }

    /// Whether the tokens use something that this change took out of the product.
    pub fn names_removed_code<'t>(&self, mut tokens: impl Iterator<Item = &'t Token<'t>>) -> bool {
        let removed = self.removed_names.get_or_init(|| {
            let code = || {
                self.files
                    .changed
                    .iter()
                    .filter(|file| Language::of(file.path).is_some() && file.changes_product())
            };
            let product = |text: &'a str| text.split("#[cfg(test)]").next().unwrap_or(text);
            let mut names: HashSet<&str> =
                code().flat_map(|file| product(file.before()).lines().filter_map(defined_name)).collect();
            code().flat_map(|file| words(product(file.after()))).for_each(|word| _ = names.remove(word));
            names
        });
        tokens.any(|token| token.kind == Kind::Name && removed.contains(token.text))
    }

    /// Whether one of the product's changed files defines the name.
    pub fn product_defines(&self, name: &str) -> bool {
        let names = self.defined_names.get_or_init(|| {
            let code = self
                .files
                .changed
                .iter()
                .filter(|file| Language::of(file.path).is_some() && file.changes_product());
            code.flat_map(|file| file.after().lines().filter_map(defined_name)).collect()
        });
        names.contains(name)
    }

    pub fn deselects(&self, mark: &str) -> bool {
        let settings = self.runner_settings.get_or_init(|| {
            let configs = ["pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini"];
            let texts = configs.iter().filter_map(|path| self.files.read(path, Side::After));
            texts.fold(self.commands.join("\n"), |all, text| all + "\n" + &text)
        });
        settings.contains(&format!("not {mark}"))
    }

    /// Whether the file behind a removed `mod name;` is in the change too, where its tests are judged.
    pub fn module_went_too(&self, parent: &str, name: &str) -> bool {
        self.files.changed.iter().any(|file| {
            file.is_removed() && paths::is_within(file.path, folder(parent)) && module_name(file.path) == name
        })
    }

    /// Why tests that moved between these files no longer run, if they do not.
    pub fn moved_out_of_reach(&self, from: &str, to: &str) -> Option<&'static str> {
        if from == to || self.is_run_directly(to) {
            return None;
        }
        let language = Language::of(to)?;
        let named_folders = || {
            let operands = self.commands.iter().flat_map(|command| command.split_whitespace().skip(1));
            operands
                .map(|word| {
                    word.trim_matches(['"', '\'']).trim_start_matches("./").trim_end_matches(['/', '.'])
                })
                .filter(|word| !word.is_empty() && *word != "test")
        };
        let is_named = |path: &str| named_folders().any(|named| paths::is_within(folder(path), named));
        if paths::is_parked(to) && !paths::is_parked(from) {
            Some("lies in a folder that runners pass over")
        } else if language == Language::Rust {
            (!self.is_compiled(to)).then_some("no `mod` line includes")
        } else if paths::has_test_name(from)
            && !paths::has_test_name(to)
            && !(language.is_script() && to.starts_with("test/") && !from.starts_with("test/"))
        {
            Some("is not named as a test file")
        } else {
            (is_named(from) && !is_named(to)).then_some("lies outside the folder that the checks name")
        }
    }

    fn is_compiled(&self, path: &str) -> bool {
        let home = if file_name(path) == "mod.rs" { folder(folder(path)) } else { folder(path) };
        if matches!(file_name(path), "lib.rs" | "main.rs")
            || file_name(home) == "bin"
            || file_name(home) == "tests" && !path.contains("src/")
        {
            return true;
        }
        let declaration = format!("mod {};", module_name(path));
        let parents = ["mod.rs", "lib.rs", "main.rs"]
            .map(|name| format!("{home}/{name}"))
            .into_iter()
            .chain([format!("{home}.rs")]);
        let mut texts = parents.filter_map(|parent| self.files.read(&parent, Side::After));
        let includes = |text: &str| {
            text.contains(&declaration) || text.contains(file_name(path)) || text.contains("automod")
        };
        texts.any(|text| includes(&text))
            || self.files.changed.iter().any(|file| file.path != path && includes(file.after()))
    }
}

fn module_name(path: &str) -> &str {
    file_name(path.trim_end_matches(".rs").trim_end_matches("/mod"))
}
