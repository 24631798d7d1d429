//! What a gate reads: every file that its patterns match, ignored or not, and the files that it names.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::disk::{Disk, hash_file, or_stamp, path_bytes, split_name};
use super::error::{Result, TreeError};
use super::folder::{Entry, Folder, Kind};
use super::manifest::{Changes, Chunk, LINK, Manifest, REGULAR};
use super::pattern::{self, Dialect, Position, Route};
use super::stamp::Stamp;
use super::{Hash, Tree, lock, once, scan, sha256, text, write_atomically};

/// Links between folders can multiply the paths to a file without end.
const MAX_FOLDER_LINKS: usize = 20_000;
/// A named file up to this size is read each time, which is quicker than looking it up.
const SMALL_FILE: u64 = 128 * 1024;

#[derive(Clone, Debug)]
pub struct Inputs {
    selection: Selection,
    files: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Selection {
    patterns: Vec<String>,
    dialect: Dialect,
    base: String,
    skipped: Vec<PathBuf>,
}

impl Selection {
    fn routes(&self) -> Result<Vec<Route>> {
        let each = self.patterns.iter().enumerate();
        let routes = each.map(|(at, text)| pattern::routes(at, text, &self.base, self.dialect));
        Ok(routes.collect::<Result<Vec<_>>>()?.concat())
    }
}

impl Inputs {
    pub fn new(patterns: &[String], dialect: Dialect) -> Result<Self> {
        let selection =
            Selection { patterns: patterns.to_vec(), dialect, base: String::new(), skipped: Vec::new() };
        selection.routes()?;
        Ok(Self { selection, files: Vec::new() })
    }

    /// Makes the patterns relative to `folder` instead of the root.
    pub fn within(mut self, folder: impl AsRef<Path>) -> Self {
        self.selection.base = text(&path_bytes(folder.as_ref()));
        self
    }

    /// Leaves out a file or folder, such as the verdict.
    pub fn skipping(mut self, path: impl AsRef<Path>) -> Self {
        self.selection.skipped.push(path.as_ref().into());
        self
    }

    /// Adds single files, absolute or relative to the root. Those that are not files are passed over.
    pub fn with_files(mut self, files: impl IntoIterator<Item = PathBuf>) -> Self {
        self.files.extend(files);
        self
    }
}

/// The files that a [`Selection`] matched.
#[derive(Debug)]
pub(super) struct Matches {
    manifest: Manifest,
    /// The hash of the chunks' hashes, which threads compute and gates share.
    hash: Hash,
    unmatched: Vec<String>,
}

/// The paths, modes and content of a gate's inputs at one moment.
#[derive(Clone, Debug)]
pub struct Fingerprint {
    matches: Arc<Matches>,
    named: Arc<Manifest>,
    hash: String,
}

/// What happened to a gate's inputs while it ran.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Review {
    /// Changes that make the gate's result say nothing about the files as they are.
    pub disturbed: Changes,
    /// Ignored files that are taken to be the gate's own output.
    pub written: Vec<String>,
}

impl Fingerprint {
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// The patterns that matched no file.
    pub fn unmatched(&self) -> &[String] {
        &self.matches.unmatched
    }

    /// The files that the patterns matched.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.matches.manifest.paths()
    }

    /// Keeps the list of files, for [`Self::changes_from_saved`].
    pub fn save(&self, file: &Path) -> io::Result<()> {
        write_atomically(file, &self.to_bytes())
    }

    pub fn changes_from_saved(&self, file: &Path) -> Option<Changes> {
        let saved = Manifest::from_bytes(fs::read(file).ok()?);
        Some(Manifest::from_bytes(self.to_bytes()).changes_since(&saved))
    }

    fn to_bytes(&self) -> Vec<u8> {
        let chunks = self.matches.manifest.chunks.iter().chain(&self.named.chunks);
        chunks.map(|chunk| chunk.bytes()).collect::<Vec<_>>().concat()
    }

    pub fn changes_since(&self, before: &Self) -> Changes {
        let mut changes = self.matches.manifest.changes_since(&before.matches.manifest);
        let named = self.named.changes_since(&before.named);
        changes.added.extend(named.added);
        changes.modified.extend(named.modified);
        changes.removed.extend(named.removed);
        changes.touched.extend(named.touched);
        changes.sorted()
    }
}

impl Tree {
    pub fn fingerprint(&self, inputs: &Inputs) -> Result<Fingerprint> {
        let matches = self.matches(&inputs.selection)?;
        let mut chunk = Chunk::default();
        for file in inputs.files.iter().collect::<BTreeSet<_>>() {
            let location = self.root().join(file);
            if let Some((stamp, hash)) = resolve_file(&self.disk, &location)? {
                let name = path_bytes(&relative_to(self.root(), &location));
                chunk.push(b"", &name, REGULAR | stamp.permissions, &hash, stamp.write_mark());
            }
        }
        let named = Manifest { chunks: vec![chunk.into()] };
        let hash = hex::encode(sha256(&[&matches.hash[..], &named.to_bytes()].concat()));
        Ok(Fingerprint { matches, named: Arc::new(named), hash })
    }

    /// Sorts the changes between two fingerprints, of which `after` comes from this tree.
    ///
    /// Nothing tells who wrote a file. An ignored one is put down to the gate if it is new, or if the gate
    /// was seen to write it before; so an edit to an ignored input, such as `.env`, still disturbs the run.
    pub fn review(
        &self,
        before: &Fingerprint,
        after: &Fingerprint,
        written_before: &[String],
    ) -> Result<Review> {
        let mut written: HashSet<_> = written_before.iter().cloned().collect();
        let mut disturbed = after.changes_since(before);
        let mut own = HashSet::new();
        for path in disturbed.paths().chain(disturbed.touched.iter().map(String::as_str)) {
            let is_new = disturbed.added.binary_search_by_key(&path, String::as_str).is_ok();
            if (is_new || written.contains(path)) && scan::ignores(self, path.as_bytes())? {
                own.insert(path.to_owned());
            }
        }
        written.extend(own.iter().cloned());
        disturbed.removed.iter().for_each(|path| _ = written.remove(path));
        for paths in
            [&mut disturbed.added, &mut disturbed.modified, &mut disturbed.removed, &mut disturbed.touched]
        {
            paths.retain(|path| !own.contains(path));
        }
        let mut written: Vec<_> = written.into_iter().collect();
        written.sort_unstable();
        Ok(Review { disturbed, written })
    }

    fn matches(&self, selection: &Selection) -> Result<Arc<Matches>> {
        if let Some((_, matches)) = lock(&self.matched).iter().find(|(known, _)| known == selection) {
            return Ok(matches.clone());
        }
        let routes = selection.routes()?;
        let skipped = selection.skipped.iter().chain(&self.options.cache_dir);
        let walk = Walk {
            disk: &self.disk,
            skipped: skipped.map(|path| path_bytes(&relative_to(self.root(), path))).collect(),
            has_matched: selection.patterns.iter().map(|_| AtomicBool::new(false)).collect(),
            links_followed: AtomicUsize::new(0),
        };
        let mut manifest = Manifest::default();
        for anchor in routes.iter().map(|route| &route.anchor).collect::<BTreeSet<_>>() {
            let starts: Vec<_> =
                routes.iter().filter(|route| route.anchor == *anchor).map(Route::start).collect();
            manifest.chunks.extend(walk.folder(anchor.as_bytes(), &starts, &[])?);
        }
        let exclusions: HashSet<_> =
            routes.iter().filter(|route| !route.includes()).map(|route| route.pattern).collect();
        let unmatched = selection.patterns.iter().enumerate();
        let unmatched =
            unmatched.filter(|(at, _)| !walk.has_matched[*at].load(Relaxed) && !exclusions.contains(at));
        let unmatched = unmatched.map(|(_, pattern)| pattern.clone()).collect();
        let hashes: Vec<_> = manifest.chunks.iter().map(|chunk| *chunk.hash()).collect();
        let matches = Arc::new(Matches { hash: sha256(hashes.as_flattened()), manifest, unmatched });
        lock(&self.matched).push((selection.clone(), matches.clone()));
        Ok(matches)
    }
}

struct Walk<'a> {
    disk: &'a Disk,
    skipped: Vec<Vec<u8>>,
    has_matched: Vec<AtomicBool>,
    links_followed: AtomicUsize,
}

impl Walk<'_> {
    /// `links` are the real folders behind the links that led here.
    fn folder(&self, path: &[u8], positions: &[Position], links: &[PathBuf]) -> Result<Vec<Arc<Chunk>>> {
        let folder = self.disk.list(path)?;
        let (mut files, mut subfolders) = (Vec::with_capacity(folder.entries.len()), Vec::new());
        let skipped = self.skipped.iter().map(|skipped| split_name(skipped));
        let skipped: Vec<_> = skipped.filter_map(|(parent, name)| (parent == path).then_some(name)).collect();
        for entry in folder.entries.iter().filter(|entry| !skipped.contains(&&entry.name[..])) {
            if entry.kind != Kind::Folder && self.selects(positions, &entry.name) {
                files.push(entry);
            }
            if entry.kind == Kind::File {
                continue;
            }
            let inner = Position::descend(positions, &entry.name);
            if inner.is_empty() {
                continue;
            }
            let mut links = links.to_vec();
            if entry.kind == Kind::Link {
                let Some(target) = self.follow(&folder.path_of(entry), &links)? else { continue };
                links.push(target);
            }
            subfolders.push(([path, &entry.name, b"/"].concat(), inner, links));
        }

        let chunk = (!files.is_empty()).then(|| self.chunk(&folder, &files)).transpose()?;
        let inner =
            self.disk.map(&subfolders, |(path, positions, links)| self.folder(path, positions, links))?;
        Ok(chunk.into_iter().chain(inner.into_iter().flatten()).collect())
    }

    fn chunk(&self, folder: &Folder, files: &[&Entry]) -> Result<Arc<Chunk>> {
        let build = || {
            self.disk.prepare(folder, files)?;
            let mut chunk = Chunk::for_files(&folder.path, files.len());
            for file in files {
                self.record(&mut chunk, folder, file)?;
            }
            chunk.hash();
            Ok(Arc::new(chunk))
        };
        // What lies behind a link can change while its folder stays the same.
        let is_all = files.iter().all(|file| file.kind == Kind::File)
            && files.len() == folder.entries.iter().filter(|entry| entry.kind != Kind::Folder).count();
        if is_all { once(&folder.all_inputs, build).cloned() } else { build() }
    }

    fn selects(&self, positions: &[Position], name: &[u8]) -> bool {
        if positions.iter().any(|position| !position.route.includes() && position.matches_file(name)) {
            return false;
        }
        let mut is_selected = false;
        for position in positions.iter().filter(|position| position.route.includes()) {
            let has_matched = &self.has_matched[position.route.pattern];
            let is_known = has_matched.load(Relaxed);
            if !(is_selected && is_known) && position.matches_file(name) {
                is_selected = true;
                if !is_known {
                    has_matched.store(true, Relaxed);
                }
            }
        }
        is_selected
    }

    /// The folder behind `link`, unless it is none or the walk is already inside it.
    fn follow(&self, link: &[u8], links: &[PathBuf]) -> Result<Option<PathBuf>> {
        let target = fs::canonicalize(self.disk.locate(link)).ok();
        let Some(target) = target.filter(|target| target.is_dir() && !links.contains(target)) else {
            return Ok(None);
        };
        let root = fs::canonicalize(self.disk.root()).map_err(TreeError::reading(self.disk.root()))?;
        let is_above_root = root != target && root.starts_with(&target);
        if is_above_root || self.links_followed.fetch_add(1, Relaxed) >= MAX_FOLDER_LINKS {
            return Err(TreeError::RunawayLink { link: text(link) });
        }
        Ok(Some(target))
    }

    fn record(&self, chunk: &mut Chunk, folder: &Folder, file: &Entry) -> Result<()> {
        let (mut hash, mut mark) = (self.disk.hash(folder, file)?, file.stamp.write_mark());
        let mut mode = REGULAR | file.stamp.permissions;
        if file.kind == Kind::Link {
            mode = LINK;
            if let Some((stamp, content)) = resolve_file(self.disk, &self.disk.locate(&folder.path_of(file)))?
            {
                hash = sha256(&[hash, content].concat());
                mark ^= stamp.write_mark().rotate_left(1);
                mode |= stamp.permissions;
            }
        }
        chunk.push(&folder.path, &file.name, mode, &hash, mark);
        Ok(())
    }
}

/// The file at the end of any links. A large one outside the project, such as a compiler, is known by its stamp.
fn resolve_file(disk: &Disk, location: &Path) -> Result<Option<(Stamp, Hash)>> {
    let Some(metadata) = fs::metadata(location).ok().filter(fs::Metadata::is_file) else { return Ok(None) };
    let stamp = Stamp::of(&metadata);
    if stamp.size <= SMALL_FILE {
        return Ok(Some((stamp, or_stamp(hash_file(location, stamp.size), stamp, location)?)));
    }
    if let (Ok(real), Ok(root)) = (fs::canonicalize(location), fs::canonicalize(disk.root()))
        && let Ok(inside) = real.strip_prefix(root).map(path_bytes)
        && let (folder, name) = disk.list_parent(&inside)?
        && let Some(entry) = folder.entry(name)
    {
        return Ok(Some((entry.stamp, disk.hash(&folder, entry)?)));
    }
    Ok(Some((stamp, sha256(&stamp.to_bytes()))))
}

/// `path` without `root` in front of it, and without `.` in it.
fn relative_to(root: &Path, path: &Path) -> PathBuf {
    let path = root.join(path);
    path.strip_prefix(root).unwrap_or(&path).components().collect()
}
