//! One gate's way through a run: is its kept pass still good, and does a new result stand?

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::cache::{self, Cache, Habits, Pass, Variables};
use super::changed::Expansion;
use super::{Context, PastRun, Progress, execute, named};
use crate::config::Gate;
use crate::tree::{Changes, Fingerprint, Inputs, Tree, TreeError};
use crate::{Command, GateResult, GateStatus, Result};

/// A gate whose inputs move under it runs once more, and no further.
const MAX_RUNS: usize = 2;

pub struct Job<'a> {
    pub gate: &'a Gate,
    pub result: Option<GateResult>,
    pub runs: Vec<PastRun>,
    /// The command with `{changed}` filled in, or why it could not be.
    batches: Result<Vec<Command>, String>,
    inputs: Option<Inputs>,
    files: BTreeSet<PathBuf>,
    /// Ignored files that the gate wrote in this run, or is known to write.
    pub written: Vec<String>,
    /// The files as they were when `result` was last known to hold.
    seen: Option<Seen>,
    /// What changed during the last try.
    suspects: Vec<String>,
}

struct Seen {
    inputs: Fingerprint,
    named: Fingerprint,
}

impl<'a> Job<'a> {
    pub fn new(context: &Context<'_>, gate: &'a Gate, expansion: Expansion) -> Result<Self> {
        let Expansion { batches, paths } = expansion;
        let inputs = (!gate.inputs.is_empty()).then(|| context.options.inputs(&gate.inputs)).transpose()?;
        let folder = gate.folder(context.root);
        let mut files: BTreeSet<_> = paths.iter().map(|path| folder.join(path)).collect();
        if let (Some(command), Some(_)) = (&gate.command, &inputs) {
            files.extend(named::files(command, &folder, context.environment));
        }
        let (written, runs, suspects) = Default::default();
        Ok(Self { gate, result: None, runs, batches, inputs, files, written, seen: None, suspects })
    }

    /// Settles the gate without a process, or says why it has to run.
    pub fn try_without_running(
        &mut self,
        context: &Context<'_>,
        tree: &Tree,
        cache: &Cache,
    ) -> Option<String> {
        let name = &self.gate.name;
        self.result = Some(match (&self.gate.command, &self.batches) {
            (None, _) => GateResult::unrun(name, GateStatus::Skip, "no command configured"),
            (_, Err(problem)) => GateResult::unrun(name, GateStatus::Error, problem),
            _ => match self.reuse(context, tree, cache.get(name)) {
                Ok(result) => result,
                Err(why) => {
                    self.seen = self.look(context, tree, &[]).ok().flatten();
                    return Some(why);
                }
            },
        });
        None
    }

    fn reuse(
        &mut self,
        context: &Context<'_>,
        tree: &Tree,
        pass: Option<&Pass>,
    ) -> Result<GateResult, String> {
        if !self.suspects.is_empty() {
            return Err(format!("{} changed during the run", list(&self.suspects)));
        }
        if !context.options.use_cache {
            return Err("the cache is off".into());
        }
        let writes = pass.map_or(&[][..], |pass| &pass.result.writes);
        let seen = self.look(context, tree, writes).map_err(|error| error.to_string())?;
        let seen = seen.ok_or("it has no inputs, so it is never cached")?;
        if let Some(pattern) = seen.inputs.unmatched().first() {
            return Err(format!("`{pattern}` matches no file, so it is never cached"));
        }
        let pass = pass.ok_or("no earlier pass is kept")?;
        let changed = |fingerprint: &Fingerprint, list_name, vague: &str| {
            let saved = context.options.state.gate_file(&self.gate.name, list_name);
            let changes = context.options.explain.then(|| fingerprint.changes_from_saved(&saved)).flatten();
            let paths: Vec<_> = changes.iter().flat_map(|changes| changes.paths()).collect();
            format!("{} changed", if paths.is_empty() { vague.to_owned() } else { list(&paths) })
        };
        if pass.definition != self.definition(context) {
            return Err("its command, settings or folder changed".into());
        } else if let Some(name) = pass.variables.first_changed(context.environment) {
            return Err(format!("the variable {name} changed"));
        } else if pass.inputs != seen.inputs.hash() {
            return Err(changed(&seen.inputs, "inputs", "its inputs"));
        } else if pass.named != seen.named.hash() {
            return Err(changed(&seen.named, "named", "a program or file that its command names"));
        }
        self.seen = Some(seen);
        let why = Some("nothing that it rests on has changed since it passed".into());
        Ok(GateResult {
            cached: true,
            duration_ms: 0,
            note: Some("cache hit".into()),
            why,
            ..pass.result.clone()
        })
    }

    pub fn run(&mut self, context: &Context<'_>, why: &str) {
        let (Some(command), Ok(batches)) = (&self.gate.command, &self.batches) else { return };
        let gate = self.gate.name.clone();
        (context.progress)(Progress::Started { gate: gate.clone() });
        let result =
            GateResult { why: Some(why.into()), ..execute::execute(context, self.gate, command, batches) };
        let at = format!("{:.3}", jiff::Timestamp::now());
        self.runs.push(PastRun {
            at,
            gate,
            status: result.status,
            duration_ms: result.duration_ms,
            tests: result.tests,
        });
        (context.progress)(Progress::Finished { result: Box::new(result.clone()) });
        self.result = Some(result);
    }

    /// Whether the gate will run, as far as `tree` shows.
    pub fn is_due(&mut self, context: &Context<'_>, tree: &Tree, cache: &Cache) -> bool {
        let can_run = self.result.is_none() && self.gate.command.is_some() && self.batches.is_ok();
        can_run && self.reuse(context, tree, cache.get(&self.gate.name)).is_err()
    }

    /// Whether the gate passed at its first try and shows no sign of writing what it reads or names.
    pub fn can_wait_for_review(&self, context: &Context<'_>, tree: &Tree) -> bool {
        self.status() == Some(GateStatus::Pass)
            && self.runs.len() == 1
            && Habits::load(&context.options.state, &self.gate.name) == Habits::default()
            && self.moved(context, tree).is_ok_and(|moved| moved.is_some_and(|paths| paths.is_empty()))
    }

    /// Reviews a pass after other gates have run. Nothing can be put down to this one, so any write withdraws it.
    pub fn review_late(&mut self, context: &Context<'_>, tree: &Tree, cache: &mut Cache) {
        match self.moved(context, tree) {
            Ok(Some(paths)) if !paths.is_empty() => self.disturb(paths),
            _ => self.review(context, tree, cache),
        }
    }

    /// Every file that was written since the gate started, sorted.
    fn moved(&self, context: &Context<'_>, tree: &Tree) -> Result<Option<Vec<String>>, TreeError> {
        let Some((before, now)) = self.seen.as_ref().zip(self.look(context, tree, &[])?) else {
            return Ok(None);
        };
        let changes = [now.inputs.changes_since(&before.inputs), now.named.changes_since(&before.named)];
        Ok(Some(changes.iter().flat_map(everything).collect::<BTreeSet<_>>().into_iter().collect()))
    }

    /// Compares the files after the gate's run with those before it, and keeps an undisturbed pass.
    pub fn review(&mut self, context: &Context<'_>, tree: &Tree, cache: &mut Cache) {
        let Some(before) = self.seen.take() else { return };
        let same_inputs = cache.get(&self.gate.name).is_some_and(|pass| pass.inputs == before.inputs.hash());
        if same_inputs && self.status() == Some(GateStatus::Fail) {
            // Even a run without the cache removes a pass that it has disproved.
            cache.forget(&self.gate.name);
        }
        if let Err(error) = self.compare(context, tree, before, cache) {
            self.disturb(vec![format!("its inputs ({error})")]);
        }
    }

    fn compare(
        &mut self,
        context: &Context<'_>,
        tree: &Tree,
        before: Seen,
        cache: &mut Cache,
    ) -> Result<(), TreeError> {
        let Some(mut after) = self.look(context, tree, &[])? else { return Ok(()) };
        let (state, name) = (&context.options.state, &self.gate.name);
        let known = Habits::load(state, name);
        let (inputs, mut written) = self.attribute(tree, &before.inputs, &after.inputs, &known.written)?;
        let (mut named, written_too) = self.attribute(tree, &before.named, &after.named, &known.written)?;
        written.extend(written_too);

        let moved = tree.review(&before.named, &after.named, &[])?;
        let writes: Vec<String> = everything(&moved.disturbed).chain(moved.written).collect();
        named.added.clear();
        for paths in [&mut named.modified, &mut named.removed, &mut named.touched] {
            paths.retain(|path| !self.is_output(context, path, &known));
        }
        if !writes.is_empty() {
            after.named = self.look(context, tree, &writes)?.map_or(after.named, |seen| seen.named);
        }
        self.result.iter_mut().for_each(|result| result.writes.clone_from(&writes));

        let changed = !inputs.is_empty() || !named.is_empty();
        let moved: BTreeSet<String> = everything(&inputs).chain(everything(&named)).collect();
        let habitual =
            |path| known.rewritten.binary_search(path).is_ok() || self.suspects.binary_search(path).is_ok();
        let only_rewrote = !changed && moved.iter().all(habitual);
        let moved: Vec<String> = moved.into_iter().collect();
        self.written = written.into_iter().collect();
        let rewritten = if only_rewrote { moved.clone() } else { Vec::new() };
        let outputs = writes.into_iter().filter(|path| moved.binary_search(path).is_err()).collect();
        let habits = Habits { written: self.written.clone(), rewritten, outputs };
        if habits != known {
            habits.save(state, name);
        }

        if !only_rewrote {
            self.seen = Some(before);
            self.disturb(moved);
            return Ok(());
        }
        if moved.is_empty() {
            self.keep(context, &after, cache);
        } else if let Some(why) = self.result.as_mut().and_then(|result| result.why.as_mut()) {
            why.push_str(&format!("; it rewrites {}, so its pass is not kept", list(&moved)));
        }
        self.suspects.clear();
        self.seen = Some(after);
        Ok(())
    }

    /// Whether the gate itself is taken to have changed a file that its command names.
    fn is_output(&self, context: &Context<'_>, path: &String, known: &Habits) -> bool {
        let (file, folder) = (context.root.join(path), self.gate.folder(context.root));
        let is_outside = Path::new(path).is_absolute() || path.starts_with("..");
        let seen_before = known.outputs.contains(path) || self.suspects.contains(path);
        self.gate.command.as_ref().is_some_and(|command| named::redirects_to(command, &folder, &file))
            || (is_outside || seen_before) && !named::is_code(&file, context.environment)
    }

    /// Splits changes into disturbances and the gate's own output, which includes any ignored file
    /// that moved in both tries.
    fn attribute(
        &self,
        tree: &Tree,
        before: &Fingerprint,
        after: &Fingerprint,
        known: &[String],
    ) -> Result<(Changes, BTreeSet<String>), TreeError> {
        let mut review = tree.review(before, after, known)?;
        let again: Vec<_> =
            everything(&review.disturbed).filter(|path| self.suspects.binary_search(path).is_ok()).collect();
        if !again.is_empty() {
            review = tree.review(before, after, &[known, &again].concat())?;
        }
        Ok((review.disturbed, review.written.into_iter().collect()))
    }

    fn keep(&self, context: &Context<'_>, seen: &Seen, cache: &mut Cache) {
        let (Some(result), Some(command)) = (&self.result, &self.gate.command) else { return };
        if !context.options.use_cache
            || result.status != GateStatus::Pass
            || !seen.inputs.unmatched().is_empty()
        {
            return;
        }
        for (fingerprint, list_name) in [(&seen.inputs, "inputs"), (&seen.named, "named")] {
            // The lists only serve to explain a later miss.
            let _ = fingerprint.save(&context.options.state.gate_file(&self.gate.name, list_name));
        }
        let variables = named::variables(self.gate, command, &self.files, context.environment);
        let pass = Pass {
            definition: self.definition(context),
            inputs: seen.inputs.hash().to_owned(),
            named: seen.named.hash().to_owned(),
            variables: Variables::capture(variables, context.environment),
            result: result.clone(),
        };
        cache.keep(&self.gate.name, pass);
    }

    /// Checks that a pass from earlier in the run still holds, now that later gates have run.
    pub fn confirm(&mut self, context: &Context<'_>, tree: &Tree, written_by_gates: &[String]) {
        let (Some(result), Some(earlier)) = (&self.result, &self.seen) else { return };
        if result.status != GateStatus::Pass {
            return;
        }
        let compare = || {
            let Some(now) = self.look(context, tree, &result.writes)? else { return Ok(None) };
            let inputs = tree.review(&earlier.inputs, &now.inputs, written_by_gates)?.disturbed;
            let named = tree.review(&earlier.named, &now.named, written_by_gates)?.disturbed;
            let changed: BTreeSet<String> = inputs.paths().chain(named.paths()).map(String::from).collect();
            Ok::<_, TreeError>(Some((now, changed)))
        };
        match compare() {
            Ok(Some((now, changed))) if changed.is_empty() => self.seen = Some(now),
            Ok(Some((_, changed))) => self.disturb(changed.into_iter().collect()),
            Ok(None) => {}
            Err(error) => self.disturb(vec![format!("its inputs ({error})")]),
        }
    }

    /// Withdraws a pass, so that the gate runs again. `paths` are sorted.
    fn disturb(&mut self, paths: Vec<String>) {
        if self.runs.len() < MAX_RUNS {
            self.result.take_if(|result| result.status == GateStatus::Pass);
        } else if let Some(result) = self.result.as_mut().filter(|result| result.status == GateStatus::Pass) {
            result.status = GateStatus::Error;
            result.note = Some(format!("{} kept changing while the gate ran", list(&paths)));
        }
        self.suspects = paths;
    }

    pub fn status(&self) -> Option<GateStatus> {
        self.result.as_ref().map(|result| result.status)
    }

    /// Stands for the files that the result is about.
    pub fn content_hash(&self) -> Option<String> {
        self.seen.as_ref().map(Seen::hash)
    }

    /// The same for the files as they are now.
    pub fn current_content_hash(&self, context: &Context<'_>, tree: &Tree) -> Option<String> {
        self.look(context, tree, &self.result.as_ref()?.writes).ok()?.as_ref().map(Seen::hash)
    }

    fn look(&self, context: &Context<'_>, tree: &Tree, writes: &[String]) -> Result<Option<Seen>, TreeError> {
        let Some(inputs) = &self.inputs else { return Ok(None) };
        let writes: BTreeSet<PathBuf> = writes.iter().map(|path| context.root.join(path)).collect();
        let named =
            Inputs::new(&[], context.options.dialect)?.with_files(self.files.difference(&writes).cloned());
        Ok(Some(Seen { inputs: tree.fingerprint(inputs)?, named: tree.fingerprint(&named)? }))
    }

    fn definition(&self, context: &Context<'_>) -> String {
        let Gate { inputs, parser, timeout, env, cwd, .. } = self.gate;
        let settings = (env!("CARGO_PKG_VERSION"), &self.batches, inputs, parser, timeout, env, cwd);
        let settings = serde_json::to_vec(&settings).unwrap_or_default();
        cache::hash([&settings, context.root.as_os_str().as_encoded_bytes()])
    }
}

impl Seen {
    fn hash(&self) -> String {
        [self.inputs.hash(), self.named.hash()].concat()
    }
}

fn everything(changes: &Changes) -> impl Iterator<Item = String> {
    changes.paths().map(String::from).chain(changes.touched.iter().cloned())
}

fn list(paths: &[impl AsRef<str>]) -> String {
    let shown: Vec<&str> = paths.iter().take(3).map(AsRef::as_ref).collect();
    match paths.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
