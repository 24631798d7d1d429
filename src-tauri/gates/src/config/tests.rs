use super::*;

const UNIT: &str = "[[gate]]\nname = \"unit\"\ncommand = \"make test\"\n";

#[test]
fn the_json_of_a_gate_is_compact_and_reads_back() {
    let gate =
        Config::from_toml(&format!("{UNIT}timeout = \"1h30m\"\nenabled = true")).unwrap().gates.remove(0);
    let json = serde_json::to_string(&gate).unwrap();
    assert_eq!(json, r#"{"name":"unit","cost":10.0,"command":"make test","timeout":"90m"}"#);
    assert_eq!(serde_json::from_str::<Gate>(&json).unwrap(), gate);
}

#[test]
fn a_bom_crlf_and_reserved_tables_change_nothing() {
    let saved = format!("\u{feff}{UNIT}[policy]\nx = 1\n[[measure]]\ny = 2\n").replace('\n', "\r\n");
    assert_eq!(Config::from_toml(&saved).unwrap(), Config::from_toml(UNIT).unwrap());
}

#[test]
fn toml_errors_name_their_line() {
    for (rest, expected) in [
        ("input = []", "sprag.toml:4: unknown field `input`"),
        ("timeout = \"soon\"", "sprag.toml:4: `soon` is not a length of time"),
        ("timeout = 0", "sprag.toml:4: `0` is not a length of time"),
        ("cwd = \"../x\"", "sprag.toml:1: gate `unit` has a cwd outside"),
        ("\n[[gates]]", "sprag.toml:5: unknown field `gates`"),
        ("[[gate]]\nname = \"b\"", "sprag.toml:4: gate `b` has no command"),
        (UNIT, "sprag.toml:4: gate `unit` is defined twice"),
    ] {
        let message = Config::from_toml(&format!("{UNIT}{rest}")).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn hyperfixer_keys_may_be_unknown_but_not_misspelt() {
    let parse = |rest| {
        Config::from_hyperfixer(&format!(
            "\u{feff}{{\"gates\": [\n{{\"name\": \"a\", \"cost\": 1,\n{rest}}}]}}"
        ))
    };
    let config = parse(r#""command": ["true"], "owner": "me", "timeoutMs": 50"#).unwrap();
    assert_eq!(config.gates[0].time_limit(), Duration::from_millis(50));
    assert_eq!(parse(r#""description": "later""#).unwrap().gates[0].command, None);
    for (rest, expected) in [
        (r#""comand": ["true"]"#, ":3: unknown key `comand`; did you mean `command`?"),
        (r#""cmd": ["true"]"#, ":3: gate `a` has `cmd` but no `command`"),
        (r#""timeoutMs": 0"#, ":3: `timeoutMs` must be above 0"),
        (r#""inputs": "src""#, ":3: `inputs`: invalid type"),
        ("\n,", ":4: key must be a string"),
    ] {
        let message = parse(rest).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
