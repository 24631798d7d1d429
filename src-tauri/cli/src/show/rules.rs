use sprag_core::request::RequestView;
use sprag_core::rules::Changed;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::{Page, Tone};

pub fn asked(page: &mut Page, request: &RequestView) {
    super::request_line(page.put(Tone::Warning, "A person has to sign this: "), request);
}

pub fn changed(context: &Context, outcome: &str, changed: &Changed) -> Result<Exit> {
    context.output.show(changed, |page| match (&changed.request, &changed.rule) {
        (Some(request), _) => asked(page, request),
        (None, Some(rule)) => page
            .put(Tone::Plain, outcome)
            .put(Tone::Accent, &rule.id)
            .line(format_args!(" {}", rule.sentence())),
        (None, None) => {}
    })?;
    Ok(changed.ending())
}
