//! A first `plan.md`, filled from the README where there is one.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::MAX_BYTES;
use super::field::{is_placeholder, is_stock_title};
use super::lines::{self, Kind};

const MAX_PARAGRAPH_CHARS: usize = 400;
const MAX_ITEM_CHARS: usize = 140;
const MAX_ITEMS: usize = 6;
/// Fewer letters than this make a caption or a row of links, not a description.
const MIN_PROSE_LETTERS: usize = 8;

/// A short plan to start from. Guidance is in comments, so a field that nobody filled counts as empty.
pub fn draft(folder_name: &str, readme: Option<&str>, starting_stage_title: &str) -> String {
    let readme = Readme::of(readme.unwrap_or_default());
    let name = folder_name.replace(|c: char| c == '>' || c.is_control(), "");
    let product_guide = format!("What is {name}, in a sentence or two? This alone is enough to start.");
    let fields = [
        ("Product", product_guide.as_str(), readme.product()),
        ("Target Users", "Who is it for?", readme.under(&["who is it for", "who is this for", "audience"])),
        (
            "MVP",
            "The smallest version that is worth using.",
            readme.under(&["features", "highlights", "what it does"]),
        ),
        (
            "Current Stage",
            "Sprag moves this when you approve a stage.",
            Some(starting_stage_title.to_owned()),
        ),
        ("Target Stage", "Optional: the stage that agents keep working towards.", None),
        (
            "Build Style",
            "Languages, frameworks and habits to keep to.",
            readme.under(&["tech stack", "built with"]),
        ),
        (
            "Non-goals",
            "What agents must not build.",
            readme.under(&["non-goals", "non goals", "out of scope"]),
        ),
        ("Constraints", "Limits that always hold, such as platforms, privacy or cost.", None),
        ("Success Criteria", "How you will know that it works.", None),
        ("Current Focus", "What matters most right now.", None),
    ];
    let mut plan =
        String::from("# Plan\n\n<!-- Write in your own words. Agents are briefed from this file. -->\n");
    for (title, guide, value) in fields {
        plan.push_str(&format!("\n## {title}\n\n<!-- {guide} -->\n"));
        plan.extend(value.map(|value| value + "\n"));
    }
    plan
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Heading,
    Paragraph,
    Item,
}

/// A README's headings, paragraphs and outer list items, as plain text.
struct Readme(Vec<(Role, String)>);

impl Readme {
    fn of(text: &str) -> Readme {
        let text = text[..text.floor_char_boundary(MAX_BYTES)].trim_start_matches('\u{feff}');
        let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
            | Options::ENABLE_TABLES
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_GFM;
        let mut blocks = Vec::new();
        let mut block = String::new();
        let (mut skipped, mut lists, mut links, mut own_letters) = (0, 0, 0, 0);
        for event in Parser::new_ext(text, options) {
            let mut role = None;
            match event {
                Event::Start(tag) if skipped > 0 || is_skipped(&tag, lists) => skipped += 1,
                Event::End(_) if skipped > 0 => skipped -= 1,
                _ if skipped > 0 => {}
                Event::Start(Tag::List(_)) => lists += 1,
                Event::End(TagEnd::List(_)) => lists -= 1,
                Event::Start(Tag::Link { .. }) => links += 1,
                Event::End(TagEnd::Link) => links -= 1,
                Event::Text(text) | Event::Code(text) => {
                    own_letters +=
                        if links == 0 { text.chars().filter(|c| c.is_alphabetic()).count() } else { 0 };
                    block.push_str(&text);
                }
                Event::Html(html) => block.push_str(&html),
                Event::End(TagEnd::HtmlBlock) => blocks.extend(html_blocks(&std::mem::take(&mut block))),
                Event::SoftBreak | Event::HardBreak => block.push(' '),
                Event::End(TagEnd::Heading(_)) => role = Some(Role::Heading),
                Event::End(TagEnd::Item) => role = Some(Role::Item),
                Event::End(TagEnd::Paragraph) if lists > 0 => block.push(' '),
                Event::End(TagEnd::Paragraph) => role = Some(Role::Paragraph),
                _ => {}
            }
            if let Some(role) = role {
                if role != Role::Paragraph || own_letters >= MIN_PROSE_LETTERS {
                    blocks.push((role, tidy(&block)));
                }
                block.clear();
                own_letters = 0;
            }
        }
        // Badges whose definitions are missing, and reStructuredText directives, arrive as text.
        blocks.retain(|(_, text)| !is_placeholder(text) && !text.contains("![") && !text.starts_with(".. "));
        Readme(blocks)
    }

    fn product(&self) -> Option<String> {
        let title = self.0.first().filter(|(role, text)| *role == Role::Heading && !is_stock_title(text));
        let title = title.map(|(_, text)| shorten(text, MAX_ITEM_CHARS));
        let mut paragraphs = self.0.iter().filter(|(role, _)| *role == Role::Paragraph).map(|(_, text)| text);
        // A paragraph that ends in a colon introduces a command or a list.
        let about = paragraphs.find(|text| !text.ends_with(':') && is_plain(text));
        let product = match (title, about.map(|text| shorten(text, MAX_PARAGRAPH_CHARS))) {
            (Some(title), Some(about)) if !about.to_lowercase().contains(&title.to_lowercase()) => {
                Some(format!("{title}: {about}")).filter(|text| is_plain(text)).or(Some(about))
            }
            (title, about) => about.or(title),
        };
        product.filter(|text| is_plain(text))
    }

    /// The list, or else the paragraph, under the first heading that is one of `names`.
    fn under(&self, names: &[&str]) -> Option<String> {
        let is_named = |text: &str| {
            let text = text.to_lowercase();
            let text = text.trim_matches(|c: char| !c.is_alphanumeric());
            // Not "Crate features" or "Planned features".
            let core = ["key ", "main ", "core ", "target "].iter().find_map(|lead| text.strip_prefix(lead));
            names.contains(&core.unwrap_or(text))
        };
        let heading = self.0.iter().position(|(role, text)| *role == Role::Heading && is_named(text))?;
        let section = || self.0[heading + 1..].iter().take_while(|(role, _)| *role != Role::Heading);
        let items: Vec<String> = section()
            .filter(|(role, text)| *role == Role::Item && is_plain(text))
            .map(|(_, text)| format!("- {}", shorten(text, MAX_ITEM_CHARS)))
            .take(MAX_ITEMS)
            .collect();
        if items.is_empty() {
            return section()
                .find(|(_, text)| is_plain(text))
                .map(|(_, text)| shorten(text, MAX_PARAGRAPH_CHARS));
        }
        Some(items.join("\n"))
    }
}

fn is_skipped(tag: &Tag, lists: usize) -> bool {
    match tag {
        Tag::Image { .. } | Tag::CodeBlock(_) | Tag::Table(_) | Tag::MetadataBlock(_) => true,
        Tag::BlockQuote(alert) => alert.is_some(),
        Tag::List(_) | Tag::HtmlBlock => lists > 0,
        _ => false,
    }
}

/// The title and tagline of a header that is written in HTML.
fn html_blocks(html: &str) -> Vec<(Role, String)> {
    let mut blocks = Vec::new();
    let mut block = String::new();
    let (visible, _) = lines::scan(html);
    for (tag, text) in visible.split('<').filter_map(|piece| piece.split_once('>')) {
        let name = tag.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
        match name.as_str() {
            "/h1" => blocks.push((Role::Heading, tidy(&block))),
            "/p" | "/h2" | "/h3" | "/h4"
                if block.matches(char::is_alphabetic).count() >= MIN_PROSE_LETTERS =>
            {
                blocks.push((Role::Paragraph, tidy(&block)));
            }
            "h1" | "h2" | "h3" | "h4" | "p" => block.clear(),
            "a" => continue,
            _ => {}
        }
        block.push_str(&text.replace("&nbsp;", " ").replace("&amp;", "&"));
    }
    blocks
}

/// One line that cannot open a comment.
fn tidy(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").replace("<!--", "&lt;!--")
}

/// Whether `text` is only prose when put in a plan, and no heading, fence or field of its own.
fn is_plain(text: &str) -> bool {
    lines::scan(text).1.iter().all(|line| line.kind == Kind::Text && line.name.is_none())
}

fn shorten(text: &str, max_chars: usize) -> String {
    let Some((end, _)) = text.char_indices().nth(max_chars) else { return text.to_owned() };
    let kept = &text[..end];
    match kept.rfind(". ").filter(|&stop| stop > end / 3) {
        Some(stop) => kept[..=stop].to_owned(),
        None => format!("{}…", kept.rsplit_once(' ').map_or(kept, |(words, _)| words)),
    }
}
