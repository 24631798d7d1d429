use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

fn mask(case: &str) -> String {
    Secrets::default().mask(&expand(case, 1)).into_owned()
}

fn streamed<'a>(secrets: &Secrets, chunks: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    let mut masker = secrets.stream();
    let mut output: Vec<u8> = chunks.flat_map(|chunk| masker.push(chunk)).collect();
    output.extend(masker.finish());
    output
}

#[test]
fn the_whole_secret_goes_and_nothing_else() {
    #[rustfmt::skip]
    let cases = [
        ("use gh¦p_«b36».", "use [masked]."),
        ("\u{1b}[1mgh¦p_«b36»\u{1b}[0m", "\u{1b}[1m[masked]\u{1b}[0m"),
        ("pg://app:¦p@ss«b8»@db/app", "pg://app:[masked]@db/app"),
        ("Server=db;Password=¦a1;«b9»!;User Id=sa", "Server=db;Password=[masked];User Id=sa"),
        ("{\"token\": \"«b900»\", \"n\": 1}", "{\"token\": \"[masked]\", \"n\": 1}"),
        ("password: «b12»7입니다", "password: [masked]입니다"),
        (
            "-----BEGIN PRI¦VATE KEY-----\r⏎«s64»\r⏎«s6»==\r⏎-----END PRI¦VATE KEY-----\r⏎done",
            "-----BEGIN PRI¦VATE KEY-----\r⏎[masked]\r⏎[masked]\r⏎-----END PRI¦VATE KEY-----\r⏎done",
        ),
    ];
    for (case, expected) in cases {
        assert_eq!(mask(case), expand(expected, 1));
    }
}

#[test]
fn masked_text_can_be_written() {
    for case in SECRET.lines() {
        assert_eq!(Secrets::default().find(&mask(case)), None, "{}", mask(case));
    }
}

#[test]
fn values_of_secret_variables_are_known() {
    let url = expand("pg://app:¦plum-tree-9@db/app", 1);
    let secrets = Secrets::new([
        ("DEPLOY_TOKEN_CI", "wintergreen"),
        ("DATABASE_URL", &url),
        ("SIGNING_KEY", "first line\nsecond line"),
        ("PWD", "/home/ada/seeds"),
        ("TOKEN_FILE", "tokens.json"),
        ("GOOGLE_APPLICATION_CREDENTIALS", "/etc/app/account.json"),
        ("DB_PASSWORD", "postgres"),
        ("USE_TOKEN", "1"),
    ]);
    assert_eq!(secrets.mask("xwintergreen plum-tree-9 second line"), "x[masked] [masked] [masked]");
    assert_eq!(secrets.find("/home/ada/seeds tokens.json /etc/app/account.json postgres 1"), None);
    assert!(!format!("{secrets:?} {:?}", secrets.find("wintergreen")).contains("wintergreen"));
}

#[test]
fn arguments_are_masked_across_their_borders() {
    let mask = |line: &str| {
        let argv: Vec<String> = expand(line, 1).split('|').map(str::to_owned).collect();
        Secrets::default().mask_argv(&argv).join("|")
    };
    assert_eq!(
        mask("db|--password|open sesame|--token=«h32»|up"),
        "db|--password|[masked]|--token=[masked]|up"
    );
    assert_eq!(mask("curl|-u|ada:¦plums|-H|X-Api-Key: «h32»"), "curl|-u|ada:[masked]|-H|X-Api-Key: [masked]");
    for line in
        ["psql|--no-password|seeds", "db|--password|$PW||--password-file|pw.txt", "cargo|test|password|reset"]
    {
        assert_eq!(mask(line), line);
    }
}

#[test]
fn a_line_without_end_is_masked_and_not_held_whole() {
    let text: String = (0..6000).map(|seed| expand("and so on, api_key=«h40» gh¦p_«b36» ", seed)).collect();
    let secrets = Secrets::default();
    assert!(streamed(&secrets, text.as_bytes().chunks(4099)) == secrets.mask(&text).as_bytes());
    assert!(!secrets.stream().push(text.as_bytes()).is_empty());
}

#[test]
fn formats_are_sorted_for_their_lookup() {
    assert!(vendor::FORMATS.is_sorted_by_key(|(prefix, ..)| &prefix[..2]));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn chunk_borders_make_no_difference(
        cases in prop::collection::vec(select(SECRET.lines().chain(HARMLESS.lines()).collect::<Vec<_>>()), 1..8),
        joint in select(&["\n", "\r\n", " wintergreen ", ""][..]),
        size in 1..40usize,
    ) {
        let secrets = Secrets::new([("API_TOKEN", "wintergreen")]);
        let text = expand(&cases.join(joint), 1);
        let whole = secrets.mask(&text);
        prop_assert_eq!(streamed(&secrets, text.as_bytes().chunks(size)), whole.as_bytes());
    }

    #[test]
    fn output_that_is_not_text_passes_through(bytes in prop::collection::vec(any::<u8>(), 0..300)) {
        prop_assert_eq!(streamed(&Secrets::default(), bytes.chunks(7)), bytes);
    }
}
