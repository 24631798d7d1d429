//! Codex's `config.toml`.

use sprag_core::drive::PACKET_VARIABLE;
use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::{Edited, is_own_server};

const SERVERS: &str = "mcp_servers";

pub fn with_server(text: &str, program: &str) -> Edited {
    let (mut document, present) = parse(text)?;
    if !present.is_null() && (!is_own_server(&present) || present["command"] == program) {
        return Ok(text.into());
    }
    let servers = document.entry(SERVERS).or_insert_with(|| {
        let mut servers = Table::new();
        servers.set_implicit(true);
        Item::Table(servers)
    });
    let servers = servers.as_table_like_mut().ok_or_else(|| format!("{SERVERS} is not a table"))?;
    let list = |word| value(Array::from_iter([word]));
    // Codex hands a server only the variables that are named.
    let entry = [("command", value(program)), ("args", list("mcp")), ("env_vars", list(PACKET_VARIABLE))];
    servers.insert("sprag", Item::Table(Table::from_iter(entry)));
    Ok(written(&document, text))
}

pub fn without_server(text: &str) -> Edited {
    let (mut document, present) = parse(text)?;
    let servers = document.get_mut(SERVERS).and_then(Item::as_table_like_mut);
    let Some(servers) = servers.filter(|_| is_own_server(&present)) else { return Ok(text.into()) };
    servers.remove("sprag");
    Ok(written(&document, text))
}

/// The document, and Sprag's entry in it.
fn parse(text: &str) -> Result<(DocumentMut, serde_json::Value), String> {
    let document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| error.to_string())?;
    let values: serde_json::Value =
        toml_edit::de::from_document(document.clone()).map_err(|error| error.to_string())?;
    Ok((document, values[SERVERS]["sprag"].clone()))
}

fn written(document: &DocumentMut, original: &str) -> String {
    let text = document.to_string();
    if original.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
}
