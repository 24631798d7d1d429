mod baseline;
mod digest;
mod inputs;
mod status;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use super::stamp::{Stamp, nanos_since_epoch};
use super::{Tree, TreeOptions};

/// A project folder, with room beside it for a cache, a store and clones.
struct Project {
    outside: TempDir,
    root: PathBuf,
}

impl Project {
    fn plain(files: &[(&str, &str)]) -> Self {
        let outside = TempDir::new().unwrap();
        let project = Self { root: outside.path().join("project"), outside };
        fs::create_dir(&project.root).unwrap();
        files.iter().for_each(|(path, content)| project.write(path, content));
        project
    }

    fn unborn(files: &[(&str, &str)]) -> Self {
        let project = Self::plain(files);
        project.git(&["init", "--template=", "-b", "main"]);
        project
    }

    fn committed(files: &[(&str, &str)]) -> Self {
        let project = Self::unborn(files);
        project.commit();
        project
    }

    fn cloned(&self, options: &[&str]) -> Self {
        let clone = Self::plain(&[]);
        clone.git(&[&["clone", "--no-local"], options, &[self.root.to_str().unwrap(), "."]].concat());
        clone
    }

    fn git(&self, arguments: &[&str]) -> String {
        let output = Command::new("git")
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| !name.to_string_lossy().starts_with("GIT_")))
            .envs([("HOME", self.outside.path()), ("XDG_CONFIG_HOME", self.outside.path())])
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"])
            .args(["-c", "protocol.file.allow=always"])
            .args(arguments)
            .current_dir(&self.root)
            .output()
            .unwrap();
        assert!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn commit(&self) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "--allow-empty", "-m", "work"]);
    }

    fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    fn beside(&self, path: &str) -> PathBuf {
        self.outside.path().join(path)
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    /// Writes `content` and puts the modification time back.
    #[cfg(unix)]
    fn write_quietly(&self, path: &str, content: &str) {
        let time = fs::metadata(self.path(path)).unwrap().modified().unwrap();
        self.write(path, content);
        File::options().write(true).open(self.path(path)).unwrap().set_modified(time).unwrap();
    }

    fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).unwrap();
    }

    #[cfg(unix)]
    fn chmod(&self, path: &str, mode: u32) {
        fs::set_permissions(self.path(path), std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
    }

    #[cfg(unix)]
    fn link(&self, path: &str, target: &str) {
        let _ = fs::remove_file(self.path(path));
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
    }

    /// Waits until the cache will trust all that has been written so far.
    fn settle(&self) {
        fs::write(self.beside("clock"), "tick").unwrap();
        let stamp = Stamp::of(&fs::metadata(self.beside("clock")).unwrap());
        while !stamp.is_settled_at(nanos_since_epoch(SystemTime::now())) {
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    fn options(&self) -> TreeOptions {
        TreeOptions { cache_dir: Some(self.beside("cache")), ..TreeOptions::default() }
    }

    fn tree(&self) -> Tree {
        Tree::scan(&self.root, &self.options()).unwrap()
    }

    fn digest(&self) -> String {
        self.tree().digest().unwrap().into()
    }

    fn counted(&self) -> Vec<String> {
        names(self.tree().paths().unwrap())
    }
}

fn names(paths: Vec<PathBuf>) -> Vec<String> {
    let mut names: Vec<_> = paths.iter().map(|path| path.to_string_lossy().into_owned()).collect();
    names.sort();
    names
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

fn without_stage(plan: &[u8]) -> Vec<u8> {
    let lines = plan.split_inclusive(|&byte| byte == b'\n');
    lines.filter(|line| !line.starts_with(b"Stage:")).flatten().copied().collect()
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    }
}
