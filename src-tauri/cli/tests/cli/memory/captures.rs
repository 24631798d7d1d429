use super::token;
use crate::spine::started;

#[test]
fn a_capture_keeps_raw_bytes_by_hash_whatever_git_ignores() {
    let project = started();
    let picture = b"\x89PNG\r\n\x1a\n\0\0raw";
    project.write("shot.png", picture).write(".gitignore", "*.png\n");
    let capture = &project.json(&["capture", "shot.png", "The empty state"], 0)["capture"];
    let path = format!(".sprag/blobs/{}.png", sprag_log::hash(picture));
    assert_eq!(capture["path"], *path);
    assert_eq!(std::fs::read(project.path(&path)).unwrap(), picture);
    project.commit("Capture");
    assert_eq!(project.git(&["ls-files", ".sprag/blobs"]), path);
}

#[test]
fn secrets_are_masked_in_text_and_refused_in_what_cannot_be_masked() {
    let (project, token) = (started(), token());
    let text = format!("ok\r\nkey {token}\r\n");
    let wide = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    for given in [text.as_bytes(), &wide] {
        let capture =
            &project.sprag_with_input(&["capture", "-", "--json"], given).exits(0).json()["capture"];
        let kept = project.read(capture["path"].as_str().unwrap());
        assert!(capture["masked"] == true && kept.starts_with("ok") && !kept.contains(&token[4..]));
    }
    project.write("dump.bin", format!("\0\u{1}{token}\0")).write("big.txt", vec![b'a'; (10 << 20) + 1]);
    assert_eq!(project.refusal(&["capture", "dump.bin"], 1), "secret");
    assert_eq!(project.refusal(&["send", "dump.bin", "../home"], 1), "secret");
    assert_eq!(project.refusal(&["capture", "big.txt"], 1), "too-large");
}

#[test]
fn sending_adds_and_never_replaces() {
    let project = started();
    project.write("report.md", "first").write("../home/outbox/other.md", "theirs");
    for _ in 0..2 {
        let sent = project.json(&["send", "report.md", "../home/outbox"], 0);
        assert_eq!(sent["capture"]["sentTo"].as_str().unwrap().replace('\\', "/"), "~/outbox/report.md");
    }
    project.write("report.md", "second");
    assert_eq!(project.refusal(&["send", "report.md", "../home/outbox"], 1), "would-overwrite");
    assert_eq!(project.refusal(&["send", "report.md", "../home/unmounted/"], 2), "not-found");
    assert_eq!(project.read("../home/outbox/report.md"), "first");
    assert_eq!(std::fs::read_dir(project.home.join("outbox")).unwrap().count(), 2);
}
