//! Reads a settings file of any format into one flat list.

use yaml_rust2::{Yaml, YamlLoader};

use crate::syntax::{Document, Language, Node};
use crate::tokens::spell;

const MAX_DEPTH: usize = 24;
const MAX_YAML_BYTES: usize = 256 << 10;

/// A value and the keys that lead to it. Each item of a list is a setting of its own.
pub(super) type Flat = Vec<(Vec<String>, String)>;

/// Empty when the file does not parse, as its tool would then refuse it too.
pub(super) fn flatten(name: &str, text: &str) -> Flat {
    let mut flat = Flat::new();
    let is_json = text.trim_start().starts_with(['{', '/']);
    if name.ends_with(".toml") {
        text.parse::<toml_edit::DocumentMut>()
            .iter()
            .for_each(|document| toml(document.as_item(), &[], &mut flat));
    } else if let Some(language) = Language::of(name) {
        Document::parse(language, text, None)
            .iter()
            .for_each(|document| script(document.root(), &[], &mut flat));
    } else if is_json {
        // As JavaScript, JSON may have the comments and trailing commas that tsconfig.json allows.
        let wrapped = format!("({text}\n)");
        Document::parse(Language::JavaScript, &wrapped, None)
            .iter()
            .for_each(|d| script(d.root(), &[], &mut flat));
    } else if name.ends_with(".yml") || name.ends_with(".yaml") {
        // Aliases of aliases can blow a small file up without bound.
        let is_tame =
            text.len() < MAX_YAML_BYTES && text.matches(" *").count() + text.matches(",*").count() < 24;
        let documents = is_tame.then(|| YamlLoader::load_from_str(text).ok()).flatten();
        documents.iter().flatten().for_each(|document| yaml(document, &[], &mut flat));
    } else {
        ini(text, &mut flat);
    }
    flat
}

fn with(keys: &[String], key: &str) -> Vec<String> {
    keys.iter().cloned().chain([key.to_owned()]).collect()
}

fn toml(item: &toml_edit::Item, keys: &[String], flat: &mut Flat) {
    if let Some(table) = item.as_table_like() {
        table.iter().for_each(|(key, item)| toml(item, &with(keys, key), flat));
    } else if let Some(tables) = item.as_array_of_tables() {
        tables
            .iter()
            .flat_map(|table| table.iter())
            .for_each(|(key, item)| toml(item, &with(keys, key), flat));
    } else if let Some(array) = item.as_array() {
        array.iter().for_each(|value| toml(&toml_edit::Item::Value(value.clone()), keys, flat));
    } else if let Some(value) = item.as_value() {
        let text = value.as_str().map_or_else(|| value.clone().decorated("", "").to_string(), str::to_owned);
        flat.push((keys.to_vec(), text));
    }
}

fn yaml(node: &Yaml, keys: &[String], flat: &mut Flat) {
    let value = match node {
        _ if keys.len() > MAX_DEPTH => return,
        Yaml::Hash(map) => {
            return map
                .iter()
                .for_each(|(key, node)| yaml(node, &with(keys, key.as_str().unwrap_or_default()), flat));
        }
        Yaml::Array(items) => return items.iter().for_each(|item| yaml(item, keys, flat)),
        Yaml::String(text) | Yaml::Real(text) => text.clone(),
        Yaml::Integer(number) => number.to_string(),
        Yaml::Boolean(value) => value.to_string(),
        _ => return,
    };
    flat.push((keys.to_vec(), value));
}

fn script(node: Node, keys: &[String], flat: &mut Flat) {
    match (node.kind(), node.tokens()) {
        ("import_statement", _) => {}
        ("pair", [key, ..]) => {
            node.field("value").into_iter().for_each(|value| script(value, &with(keys, key.text), flat))
        }
        ("call_expression", [name, ..]) if name.is("globalIgnores") => {
            node.field("arguments").into_iter().for_each(|list| script(list, &with(keys, "ignores"), flat));
        }
        ("member_expression", tokens)
            if keys.is_empty() && tokens.iter().any(|token| token.is("configs")) =>
        {
            flat.push((vec!["extends".to_owned()], spell(tokens)));
        }
        ("string" | "number" | "true" | "false" | "regex" | "template_string", [value])
            if !keys.is_empty() =>
        {
            flat.push((keys.to_vec(), value.text.to_owned()));
        }
        ("unary_expression", tokens) if !keys.is_empty() => flat.push((keys.to_vec(), spell(tokens))),
        _ => node.children().into_iter().for_each(|child| script(child, keys, flat)),
    }
}

fn ini(text: &str, flat: &mut Flat) {
    let (mut section, mut key) = (Vec::new(), String::new());
    for line in text.lines() {
        let content = line.split(" #").next().unwrap_or_default().trim();
        let values = match content.split_once('=') {
            _ if content.is_empty() || content.starts_with(['#', ';']) => continue,
            _ if line.starts_with('[') => {
                section = content.trim_matches(['[', ']']).split(':').map(str::to_owned).collect();
                continue;
            }
            Some((name, values)) if !line.starts_with([' ', '\t']) => {
                name.trim().clone_into(&mut key);
                values
            }
            _ => content,
        };
        let separators: &[char] = match key.as_str() {
            "addopts" | "commands" => &[],
            "testpaths" | "norecursedirs" | "python_files" | "python_functions" => &[' '],
            _ => &[','],
        };
        let values = values.split(separators).map(str::trim).filter(|value| !value.is_empty());
        flat.extend(values.map(|value| (with(&section, &key), value.to_owned())));
    }
}
