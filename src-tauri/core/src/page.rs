//! A Markdown page that stays within a size, however much there is to say.

use std::fmt::Write;

use crate::text;

pub struct Section {
    title: &'static str,
    lines: Vec<String>,
}

impl Section {
    /// The most important line first. A section with no lines is left out.
    pub fn new(title: &'static str, lines: impl IntoIterator<Item = String>) -> Self {
        Self { title, lines: lines.into_iter().collect() }
    }
}

/// Shortens the longest lines and sections first, so that no section crowds out another.
pub fn fit(title: &str, sections: &[Section], max_bytes: usize) -> String {
    const SIZES: [(usize, usize); 9] =
        [(1500, 20), (700, 12), (400, 8), (280, 6), (200, 6), (160, 4), (130, 3), (130, 2), (80, 1)];
    let mut page = String::new();
    for (width, height) in SIZES {
        page = format!("# {title}\n");
        for Section { title, lines } in sections.iter().filter(|section| !section.lines.is_empty()) {
            let _ = write!(page, "\n## {title}\n");
            for line in lines.iter().take(height) {
                let _ = writeln!(page, "- {}", text::clip(line, width));
            }
            if lines.len() > height {
                let _ = writeln!(page, "- and {} more", lines.len() - height);
            }
        }
        if page.len() <= max_bytes {
            break;
        }
    }
    page
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_section_survives_a_flood() {
        let flood = || Section::new("Flood", (0..500).map(|_| "메모 ".repeat(4000)));
        let sections =
            [flood(), flood(), flood(), Section::new("Empty", []), Section::new("Next", ["Go on.".into()])];
        let page = fit("Title", &sections, 3900);
        assert!(page.len() <= 3900 && !page.contains("Empty"));
        assert!(page.ends_with("## Next\n- Go on.\n"));
    }
}
