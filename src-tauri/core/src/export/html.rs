//! A report as one page that needs no other file, and can run no script.

use std::fmt::Write;

use super::outline::{Block, Cell, Look, Outline, printable};

const STYLE: &str = include_str!("report.css");

pub(super) fn render(outline: &Outline) -> String {
    let title = escape(&outline.title);
    let mut page = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n<main>\n<h1>{title}</h1>\n"
    );
    for block in &outline.blocks {
        let _ = match block {
            Block::Section(title) => writeln!(page, "<h2>{title}</h2>"),
            Block::Heading(title) => writeln!(page, "<h3>{}</h3>", escape(title)),
            Block::Text(text) => writeln!(page, "<p>{}</p>", escape(text)),
            Block::Table(head, rows) => writeln!(page, "{}", table(head, rows)),
            Block::Listing(caption, text) => {
                writeln!(
                    page,
                    "<details><summary>{}</summary><pre>{}</pre></details>",
                    escape(caption),
                    escape(text)
                )
            }
        };
    }
    page + "</main>\n</html>\n"
}

fn table(head: &[&str], rows: &[Vec<Cell>]) -> String {
    let cell = |Cell(look, text): &Cell| match look {
        Look::Plain => format!("<td>{}</td>", escape(text)),
        Look::Code => format!("<td><code>{}</code></td>", escape(text)),
        Look::Good => format!("<td class=\"good\">{}{}</td>", look.mark(), escape(text)),
        Look::Bad => format!("<td class=\"bad\">{}{}</td>", look.mark(), escape(text)),
        Look::Doubt => format!("<td class=\"doubt\">{}{}</td>", look.mark(), escape(text)),
    };
    let body = String::from_iter(
        rows.iter().map(|row| format!("<tr>{}</tr>\n", String::from_iter(row.iter().map(cell)))),
    );
    if head.is_empty() {
        return format!("<table class=\"facts\">\n{body}</table>");
    }
    let head = String::from_iter(head.iter().map(|name| format!("<th>{name}</th>")));
    format!("<table>\n<thead><tr>{head}</tr></thead>\n{body}</table>")
}

fn escape(text: &str) -> String {
    String::from_iter(printable(text))
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
