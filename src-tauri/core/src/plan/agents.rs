//! The block that tells agents how to work under Sprag.

use super::lines;

const START: &str = "<!-- sprag:start -->";
const BODY: &str = "\
## Sprag

Work here goes through Sprag, one packet at a time.

1. `sprag run` opens or resumes a packet and prints its briefing.
2. Do that work.
3. `sprag complete` runs the checks. Fix what it finds and run it again.

If you cannot finish, say why with `sprag block REASON`.
Every answer ends with the next action: follow it.
Never edit `.sprag/`, and never weaken a test or check to pass it.
Only a person approves a request.
<!-- sprag:end -->
";

/// `AGENTS.md` with Sprag's block at its end, or `None` when it has one already.
pub fn with_agents_block(existing: Option<&str>) -> Option<String> {
    let text = existing.unwrap_or_default();
    let has_block = text.split(['\r', '\n']).any(|line| lines::trim(line) == START);
    (!has_block).then(|| lines::append(text, &format!("{START}\n{BODY}")))
}
