mod masking;
mod rates;

use super::*;

/// Fills in a case, so that no token-shaped text is committed. `«b36»` is 36 random letters and digits;
/// the other alphabets are `h` hex, `u` upper case, `d` digits, `s` base64 and `w` URL-safe. `¦` is dropped.
fn expand(case: &str, seed: u64) -> String {
    const PLAIN: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789abcdefghijklmnopqrstuvwxyz";
    let mut state = case.bytes().fold(seed, |state, byte| state.wrapping_mul(31).wrapping_add(byte.into()));
    let mut text = String::new();
    for (at, part) in case.split(['«', '»']).enumerate() {
        if at % 2 == 0 {
            text.push_str(&part.replace('¦', "").replace('⏎', "\n"));
            continue;
        }
        let alphabet = match &part[..1] {
            "b" => PLAIN.to_owned(),
            "h" => "0123456789abcdef".to_owned(),
            "u" => PLAIN[..36].to_owned(),
            "d" => PLAIN[26..36].to_owned(),
            "s" => format!("{PLAIN}+/"),
            "w" => format!("{PLAIN}-_"),
            other => panic!("no alphabet {other}"),
        };
        for _ in 0..part[1..].parse().unwrap() {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            text.push(alphabet.as_bytes()[(state >> 33) as usize % alphabet.len()].into());
        }
    }
    text
}

const SECRET: &str = include_str!("secret.txt");
const HARMLESS: &str = include_str!("harmless.txt");
