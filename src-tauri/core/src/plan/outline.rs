//! Groups a plan's lines into sections, one for each heading or label that names a field.

use std::ops::Range;

use super::field::{Field, Name, is_placeholder, is_stock_title};
use super::lines::{self, HIDDEN, Kind, Line};

pub(super) struct Outline {
    /// The plan with its comments hidden; offsets are the same as in the original.
    pub visible: String,
    pub lines: Vec<Line>,
    /// Best first.
    sections: Vec<Section>,
    /// The lines from each name of Current Stage to its value, in order.
    stage_lines: Vec<usize>,
}

pub(super) struct Section {
    pub name: Name,
    /// The line with the name, then the lines of the value.
    pub lines: Range<usize>,
    /// Lies in the value of another field.
    pub is_nested: bool,
}

impl Outline {
    pub fn of(text: &str) -> Outline {
        let (visible, lines) = lines::scan(text);
        let mut sections = Vec::new();
        let mut covered = 0;
        for (at, line) in lines.iter().enumerate() {
            let Some(name) = line.name else { continue };
            let below = &lines[at + 1..];
            let length = match line.kind {
                Kind::Heading(level) => heading_length(name, level, below),
                _ => label_length(&visible, line, name, below),
            };
            sections.push(Section { name, lines: at..at + 1 + length, is_nested: at < covered });
            covered = covered.max(at + 1 + length);
        }
        sections.sort_by_key(|section| {
            let first = &lines[section.lines.start];
            let is_weak = section.name.is_alias && (section.is_nested || section.name.field.is_stage());
            (first.in_front_matter, is_weak, first.kind == Kind::Text)
        });
        let mut outline = Outline { visible, lines, sections, stage_lines: Vec::new() };
        let name_to_value = |section: &Section| {
            let value = outline.first_value(section).or_else(|| outline.values(section).next());
            section.lines.start..=value.unwrap_or(section.lines.start)
        };
        outline.stage_lines = outline.sections(Field::CurrentStage).flat_map(name_to_value).collect();
        outline.stage_lines.sort_unstable();
        outline
    }

    /// The sections of `field`, best first.
    pub fn sections(&self, field: Field) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(move |section| section.name.field == field)
    }

    /// Whether every field is given as `Label: value`.
    pub fn is_short_form(&self) -> bool {
        !self.sections.is_empty() && self.sections.iter().all(|section| self.is_label(section))
    }

    fn is_label(&self, section: &Section) -> bool {
        self.lines[section.lines.start].kind == Kind::Text
    }

    pub fn value(&self, at: usize) -> &str {
        &self.visible[self.lines[at].value.clone()]
    }

    /// The lines of `section` that hold a value, if only a placeholder.
    pub fn values(&self, section: &Section) -> impl Iterator<Item = usize> {
        section.lines.clone().filter(|&at| {
            let line = &self.lines[at];
            matches!(line.kind, Kind::Text | Kind::Code | Kind::Heading(_)) && !line.value.is_empty()
        })
    }

    /// The first line of `section` that holds more than a placeholder.
    pub fn first_value(&self, section: &Section) -> Option<usize> {
        self.values(section).find(|&at| !is_placeholder(self.value(at)))
    }

    pub fn text(&self, field: Field) -> Option<String> {
        self.sections(field).find_map(|section| self.text_of(section))
    }

    /// A brief that stands beside the product's name.
    pub fn brief(&self) -> Option<String> {
        let filled =
            self.sections(Field::Product).filter_map(|section| Some((section, self.text_of(section)?)));
        filled
            .skip(1)
            .find(|(section, _)| section.name.is_brief && self.is_label(section))
            .map(|(_, text)| text)
    }

    pub fn title(&self) -> Option<String> {
        let at = self.lines.iter().position(|line| line.kind == Kind::Heading(1))?;
        let title = self.value(at);
        let names_product = self.lines[at].name.is_none() && !is_placeholder(title) && !is_stock_title(title);
        names_product.then(|| title.replace(HIDDEN, ""))
    }

    /// The first paragraph that belongs to no field.
    pub fn first_free_paragraph(&self) -> Option<String> {
        let mut is_free: Vec<bool> = (self.lines.iter().enumerate())
            .map(|(at, line)| {
                line.kind == Kind::Text && !line.in_front_matter && !is_placeholder(self.value(at))
            })
            .collect();
        for section in &self.sections {
            let end = self.first_value(section).map_or(section.lines.end, |at| at + 1);
            is_free[section.lines.start..end].fill(false);
        }
        let paragraph = (0..is_free.len()).skip_while(|&at| !is_free[at]).take_while(|&at| is_free[at]);
        Some(self.join("", paragraph)).filter(|text| !text.is_empty())
    }

    fn text_of(&self, section: &Section) -> Option<String> {
        let first = section.lines.start;
        // The stage is left out, so that moving it changes no other field.
        let is_stage = |at: usize| self.stage_lines.binary_search(&at).is_ok();
        let says_something = |at: usize| {
            let is_subheading = at != first && matches!(self.lines[at].kind, Kind::Heading(_));
            !is_subheading && !is_stage(at) && !is_placeholder(self.value(at))
        };
        let body = section.lines.clone().skip(1).filter(|&at| !is_stage(at));
        self.values(section).any(says_something).then(|| self.join(self.value(first), body))
    }

    fn join(&self, first: &str, rest: impl Iterator<Item = usize>) -> String {
        let mut text = first.replace(HIDDEN, "");
        let mut margin = None;
        for line in rest.map(|at| &self.lines[at]) {
            match line.kind {
                Kind::Comment => {}
                Kind::Blank | Kind::Rule if text.is_empty() || text.ends_with('\n') => {}
                Kind::Blank | Kind::Rule => text.push('\n'),
                _ => {
                    let indent = line.indent.saturating_sub(*margin.get_or_insert(line.indent));
                    text.push('\n');
                    text.extend(std::iter::repeat_n(' ', indent));
                    text.extend(lines::trim(&self.visible[line.span.clone()]).split(HIDDEN));
                }
            }
        }
        text.trim().to_owned()
    }
}

/// How many of the lines below a heading are its value.
fn heading_length(name: Name, level: usize, below: &[Line]) -> usize {
    let ends = |line: &Line| match (line.kind, line.name) {
        (Kind::Heading(other), _) if other <= level => true,
        (_, Some(_)) if name.field.is_stage() => true,
        (Kind::Heading(_), Some(other)) => !other.is_alias || level == 1,
        (_, Some(other)) => !other.is_alias && !line.is_bullet,
        _ => false,
    };
    below.iter().position(ends).unwrap_or(below.len())
}

/// How many of the lines below a label are its value: the rest of its paragraph, or else the next one.
fn label_length(text: &str, label: &Line, name: Name, below: &[Line]) -> usize {
    let is_bare = label.value.is_empty();
    let gap = if is_bare { below.iter().take_while(|line| line.is_blank()).count() } else { 0 };
    let continues = |line: &Line| {
        let is_deeper = line.indent > label.indent || (line.is_bullet && !label.is_bullet);
        let content = &text[line.value.clone()];
        match (line.kind, line.name) {
            (Kind::Comment | Kind::Fence | Kind::Code, _) => true,
            // Only a bulleted alias below a plain label nests, which keeps the whole scan linear.
            (Kind::Text, Some(other)) => {
                let nests = is_bare && line.is_bullet && !label.is_bullet;
                nests && other.is_alias && !other.field.is_stage() && !name.field.is_stage()
            }
            (Kind::Text, None) if is_deeper => true,
            (Kind::Text, None) if line.is_bullet || text[line.span.clone()].starts_with('|') => false,
            (Kind::Text, None) => is_bare || !(content.contains(": ") || content.contains(":*")),
            _ => false,
        }
    };
    gap + below[gap..].iter().take_while(|line| continues(line)).count()
}
