use sprag_core::evidence::Review;
use sprag_core::request::RequestView;
use sprag_core::rules::{Changed, Opinion, Scrutiny, Sitting};
use sprag_core::text;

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

pub fn sitting(page: &mut Page, sitting: &Sitting) {
    page.put(Tone::Strong, format_args!("Council: {}", text::name_of(&sitting.outcome))).end();
    page.table(sitting.votes.iter().map(|vote| {
        let tone = if vote.opinion == Opinion::Pass { Tone::Good } else { Tone::Bad };
        [
            (tone, text::name_of(&vote.opinion)),
            (Tone::Plain, vote.role.clone()),
            (Tone::Faint, vote.command.clone()),
        ]
    }));
}

pub fn scrutiny(page: &mut Page, scrutiny: &Scrutiny) {
    page.end();
    scrutiny.escalations.iter().for_each(|reason| page.put(Tone::Warning, "! ").line(reason));
    if let Some(latest) = scrutiny.sittings.first() {
        sitting(page, latest);
    }
    let votes = scrutiny.sittings.iter().flat_map(|sitting| &sitting.votes);
    for vote in votes.filter(|vote| vote.opinion != Opinion::Pass) {
        page.line(format_args!("{} said:", vote.role));
        super::output(page, &vote.reasons);
    }
    scrutiny.reviews.iter().for_each(|review| claim(page, review));
}

pub fn claim(page: &mut Page, review: &Review) {
    super::heading(page, format_args!("The agent's claim on {} (not proof)", review.judgement.topic));
    page.text(&review.judgement.text);
    review.judgement.answers.iter().for_each(|(name, answer)| page.line(format_args!("{name}: {answer}")));
}
