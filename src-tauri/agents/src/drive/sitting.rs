//! One agent's run on one packet.

use std::{path::Path, time::Duration};

use jiff::Timestamp;
use sprag_core::drive::{SittingEnd, Usage};
use sprag_gates::{
    Cancel, Command, Environment,
    process::{self, End, Launch, Stream},
};
use sprag_log::secret::Secrets;

use super::{
    settings::Profile,
    transcript::{Kind, Transcript},
};

/// An event that carries a whole file is long. A longer line than this is passed over.
const MAX_LINE_BYTES: usize = 8 * 1024 * 1024;
const USUAL_CONTEXT: u64 = 200_000;
/// `EX_TEMPFAIL`, with which any command can say "later".
const TRY_LATER: i32 = 75;

pub struct Seat<'a> {
    pub profile: &'a Profile,
    pub command: &'a Command,
    pub root: &'a Path,
    pub environment: &'a Environment,
    pub prompt: &'a str,
    pub timeout: Duration,
    pub cancel: &'a Cancel,
    pub secrets: &'a Secrets,
}

pub struct Sat {
    pub end: SittingEnd,
    pub duration: Duration,
    pub usage: Usage,
    /// What went wrong, as the rest of a sentence about the agent.
    pub trouble: Option<String>,
    pub last_said: String,
    pub limit_resets: Option<Timestamp>,
}

/// `show` gets the new lines and all that the agent has used so far, and says whether it may use more.
pub fn sit(seat: &Seat, mut show: impl FnMut(Vec<(Kind, String)>, Usage) -> bool) -> Sat {
    let own_cancel = Cancel::new();
    let passed_on = own_cancel.clone();
    let _listener = seat.cancel.listen(move || passed_on.cancel());
    if seat.cancel.is_cancelled() {
        own_cancel.cancel();
    }
    let hand_over_at = seat.profile.context.unwrap_or(USUAL_CONTEXT) / 5 * 4;
    let (mut transcript, mut pending) = (Transcript::default(), [Vec::new(), Vec::new()]);
    let mut take = |stream: Stream, bytes: &[u8]| {
        let line = &mut pending[usize::from(stream == Stream::Stderr)];
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            if line.len() < MAX_LINE_BYTES {
                line.extend(piece);
            }
            if !piece.ends_with(b"\n") {
                continue;
            }
            match stream {
                _ if line.len() >= MAX_LINE_BYTES => {}
                Stream::Stdout => transcript.read(&String::from_utf8_lossy(line)),
                Stream::Stderr => transcript.say(Kind::Error, &String::from_utf8_lossy(line)),
            }
            line.clear();
            if transcript.between_tools && transcript.context > hand_over_at {
                own_cancel.cancel();
            }
        }
        let may_go_on = show(transcript.take_lines(), priced(transcript.usage, seat.profile));
        if !may_go_on && transcript.succeeded.is_none() {
            own_cancel.cancel();
        }
    };
    let launch = Launch::new(seat.command, seat.root, seat.environment, &own_cancel);
    let stdin = Some(seat.prompt.as_bytes());
    let ran = process::run(Launch { timeout: seat.timeout, stdin, on_output: Some(&mut take), ..launch });
    [Stream::Stderr, Stream::Stdout].into_iter().for_each(|stream| take(stream, b"\n"));
    transcript.flush();
    let usage = priced(transcript.usage, seat.profile);
    let was_let_go_on = show(transcript.take_lines(), usage) && !seat.cancel.is_cancelled();

    // A known agent always ends with an event that says how it went.
    let reported = transcript.succeeded.unwrap_or(seat.profile.agent.is_none());
    let last_words = [&transcript.last_error, &transcript.last_said].into_iter().find(|it| !it.is_empty());
    let last_words = last_words
        .map(|it| format!(": {}", sprag_core::text::clip(&seat.secrets.mask(it), 400)))
        .unwrap_or_default();
    let (end, trouble) = match ran.end {
        End::Cancelled if was_let_go_on => (SittingEnd::ContextFull, None),
        End::Cancelled => (SittingEnd::Interrupted, None),
        End::TimedOut => {
            let limit = jiff::SignedDuration::from_secs(seat.timeout.as_secs_f64().ceil() as i64);
            (SittingEnd::TimedOut, Some(format!("was still running after {limit:#}")))
        }
        End::NotStarted(why) => {
            (SittingEnd::NotStarted, Some(format!("could not start: {}", seat.secrets.mask(&why))))
        }
        End::Signalled(signal) => (SittingEnd::Failed, Some(format!("was ended by {signal}"))),
        End::Exited(0) if reported => (SittingEnd::Finished, None),
        End::Exited(code) if code == TRY_LATER || transcript.hit_usage_limit() => {
            (SittingEnd::UsageLimit, None)
        }
        End::Exited(0) => (SittingEnd::Failed, Some(format!("did not finish{last_words}"))),
        End::Exited(code) => (SittingEnd::Failed, Some(format!("exited with {code}{last_words}"))),
    };
    let Transcript { last_said, limit_resets, .. } = transcript;
    Sat { end, duration: ran.duration, usage, trouble, last_said, limit_resets }
}

fn priced(usage: Usage, profile: &Profile) -> Usage {
    let estimate = profile.price.map(|price| {
        let cached = usage.cached as f64 * price.cached.unwrap_or(price.input);
        (usage.input as f64 * price.input + cached + usage.output as f64 * price.output) / 1e6
    });
    Usage { cost: usage.cost.or(estimate), ..usage }
}
