//! Keeps what matters of any amount of output.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::{OnOutput, Stream};

const MIB: usize = 1024 * 1024;
const HEAD: usize = 4 * MIB;
const LOG_HEAD: usize = 16 * MIB;
const TAIL: usize = MIB;

pub struct Capture<'a> {
    hash: Sha256,
    stdout: Ends<Vec<u8>>,
    stderr: Ends<Vec<u8>>,
    log: Option<Ends<File>>,
    on_output: Option<OnOutput<'a>>,
}

impl<'a> Capture<'a> {
    /// The log is a convenience: a run does not fail for want of it.
    pub fn new(log: Option<&Path>, on_output: Option<OnOutput<'a>>) -> Self {
        let log = log.and_then(|path| {
            // Never write through a link that came with the project.
            let _ = std::fs::remove_file(path);
            File::create_new(path).ok()
        });
        Self {
            hash: Sha256::new(),
            stdout: Ends::new(Vec::new(), HEAD),
            stderr: Ends::new(Vec::new(), HEAD),
            log: log.map(|file| Ends::new(file, LOG_HEAD)),
            on_output,
        }
    }

    pub fn push(&mut self, stream: Stream, bytes: &[u8]) {
        self.hash.update(bytes);
        match stream {
            Stream::Stdout => self.stdout.push(bytes),
            Stream::Stderr => self.stderr.push(bytes),
        }
        if let Some(log) = &mut self.log {
            log.push(bytes);
        }
        if let Some(on_output) = &mut self.on_output {
            on_output(stream, bytes);
        }
    }

    pub fn is_cut(&self) -> bool {
        self.stdout.dropped + self.stderr.dropped > 0
    }

    /// The text, the length of its stdout part, and the hash.
    pub fn finish(self) -> (String, usize, String) {
        self.log.map(Ends::finish);
        let mut text = String::from_utf8_lossy(&self.stdout.finish()).into_owned();
        let stdout_len = text.len();
        let stderr = self.stderr.finish();
        if !stderr.is_empty() && !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        text.push_str(&String::from_utf8_lossy(&stderr));
        (text, stdout_len, hex::encode(self.hash.finalize()))
    }
}

/// Passes the start of a stream on at once, and its end when finished.
struct Ends<W> {
    sink: W,
    room: usize,
    tail: VecDeque<u8>,
    dropped: u64,
}

impl<W: Write> Ends<W> {
    fn new(sink: W, room: usize) -> Self {
        Self { sink, room, tail: VecDeque::new(), dropped: 0 }
    }

    fn push(&mut self, bytes: &[u8]) {
        let (head, rest) = bytes.split_at(bytes.len().min(self.room));
        self.room -= head.len();
        let _ = self.sink.write_all(head);
        let excess = (self.tail.len() + rest.len()).saturating_sub(TAIL).min(self.tail.len());
        self.tail.drain(..excess);
        self.dropped += excess as u64;
        self.tail.extend(rest);
    }

    fn finish(mut self) -> W {
        if self.dropped > 0 {
            let _ = write!(self.sink, "\n[{} bytes left out]\n", self.dropped);
        }
        let _ = self.sink.write_all(self.tail.make_contiguous());
        self.sink
    }
}
