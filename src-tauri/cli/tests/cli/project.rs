//! A sealed world for one test: its own folder and home, and none of the user's variables or git config.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use tempfile::TempDir;

pub const SPRAG: &str = env!("CARGO_BIN_EXE_sprag");

/// Without these, Windows starts no program.
const INHERITED: &[&str] = &["PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC"];

pub struct TestProject {
    pub root: PathBuf,
    pub home: PathBuf,
    variables: Vec<(OsString, OsString)>,
    _world: TempDir,
}

impl TestProject {
    /// An empty folder, without git.
    pub fn new() -> Self {
        let world = TempDir::new().unwrap();
        let base = if cfg!(windows) { world.path().to_owned() } else { world.path().canonicalize().unwrap() };
        let [root, home, temporary] = ["project", "home", "tmp"].map(|name| base.join(name));
        for folder in [&root, &home, &temporary] {
            fs::create_dir(folder).unwrap();
        }
        let identity = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n";
        fs::write(home.join(".gitconfig"), identity).unwrap();

        let variables =
            INHERITED.iter().filter_map(|name| Some((name.into(), std::env::var_os(name)?))).collect();
        let mut project = Self { root, home: home.clone(), variables, _world: world };
        project.set("HOME", &home).set("USERPROFILE", &home).set("TZ", "UTC");
        project.set("TMPDIR", &temporary).set("TMP", &temporary);
        project.set("XDG_CONFIG_HOME", home.join(".config")).set("XDG_DATA_HOME", home.join(".local/share"));
        project.set("SPRAG_DATA_DIR", home.join(".local/share/sprag"));
        project.set("GIT_CONFIG_NOSYSTEM", "1").set("GIT_CEILING_DIRECTORIES", &base);
        project
    }

    /// An empty git repository on `main`.
    pub fn with_git() -> Self {
        let project = Self::new();
        project.git(&["init", "--quiet"]);
        project
    }

    /// Sets a variable for every later command.
    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) -> &mut Self {
        self.variables.push((name.into(), value.as_ref().into()));
        self
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.join(path)
    }

    /// Makes the folders above it too.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        let path = self.path(path);
        fs::read_to_string(&path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display()))
    }

    /// Any program, ready to start in this world.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env_clear().envs(self.variables.iter().cloned()).stdin(Stdio::null());
        command
    }

    pub fn run(&self, command: &mut Command) -> Ran {
        self.ran(command.output().unwrap())
    }

    pub fn ran(&self, output: Output) -> Ran {
        Ran {
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
            code: output.status.code().unwrap_or(-1),
            places: [(self.root.clone(), "[ROOT]"), (self.home.clone(), "[HOME]")],
        }
    }

    /// Runs git, which must succeed, and returns its trimmed output.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        self.run(self.command("git").args(args)).exits(0).stdout.trim_end().to_owned()
    }

    /// Commits everything.
    #[track_caller]
    pub fn commit(&self, message: &str) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message", message]);
    }

    /// Show the result with `insta::assert_snapshot!`, or assert on its fields.
    pub fn sprag(&self, args: &[&str]) -> Ran {
        self.run(self.command(SPRAG).args(args))
    }

    pub fn sprag_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Ran {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).and_then(|()| file.rewind()).unwrap();
        self.run(self.command(SPRAG).args(args).stdin(file))
    }

    /// Runs with `--json`, asserts the exit code and returns the object.
    #[track_caller]
    pub fn json(&self, args: &[&str], code: i32) -> Value {
        self.sprag(&[&["--json"], args].concat()).exits(code).json()
    }
}

/// Displays as a snapshot, with all that differs from run to run masked.
pub struct Ran {
    pub stdout: String,
    pub stderr: String,
    pub code: i32,
    places: [(PathBuf, &'static str); 2],
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Stdout, which must be exactly one JSON object.
    #[track_caller]
    pub fn json(&self) -> Value {
        let object = serde_json::from_str(&self.stdout);
        Value::Object(object.unwrap_or_else(|cause| panic!("{cause}:\n{}{}", self.stdout, self.stderr)))
    }
}

static MASKS: LazyLock<[(Regex, &str); 4]> = LazyLock::new(|| {
    [
        (r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?Z?", "[TIME]"),
        (r"\b[0-9a-f]{40,64}\b", "[HASH]"),
        (r"\b[a-zA-Z]-?[0-9a-f]{6,32}\b", "[ID]"),
        (r"\b\d+(\.\d+)? m?s\b", "[DURATION]"),
    ]
    .map(|(pattern, mask)| (Regex::new(pattern).unwrap(), mask))
});

impl fmt::Display for Ran {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = self.stdout.clone();
        if !self.stderr.is_empty() {
            text += &format!("--- stderr\n{}", self.stderr);
        }
        for (path, mask) in &self.places {
            text = text.replace(path.to_str().unwrap(), mask);
        }
        for (pattern, mask) in &*MASKS {
            text = pattern.replace_all(&text, *mask).into_owned();
        }
        write!(f, "{text}--- exit {}", self.code)
    }
}
