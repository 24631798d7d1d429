use super::*;

#[test]
fn one_byte_makes_proof_stale_and_undoing_it_needs_no_rerun() {
    let project = started();
    project.prove(&["core_ux"]);
    let entries = project.entry_count();
    project.write("notes.txt", "soune\n");
    assert_eq!(project.axis_states(), ["missing", "stale", "missing"]);
    project.write("notes.txt", "sound\n").commit("A commit alone changes nothing");
    assert_eq!(project.axis_states(), ["missing", "proven", "missing"]);
    assert_eq!(project.entry_count(), entries);
}

#[test]
fn a_failure_is_recorded_and_takes_back_an_earlier_pass() {
    let project = started();
    project.write(".git/info/exclude", "flag\n").write("flag", "up\n");
    let verify = ["verify", "--axis", "core_ux", "--", "git", "grep", "-q", "--no-index", "up", "flag"];
    project.json(&verify, 0);
    project.write("flag", "down\n");
    assert_eq!(project.json(&verify, 1)["evidence"]["exitCode"], 1);
    assert_eq!(project.axis_states(), ["missing"; 3]);
}

#[test]
fn the_state_is_the_same_without_local_files_and_in_a_clone() {
    let project = started();
    project.json(&["run", "First"], 0);
    project.add_line("first");
    project.json(&["complete"], 0);
    project.approve(&project.ask_to_advance(), 0);
    project.json(&["run", "Second", "--check", &has("second")], 0);
    project.commit("Work");
    let state = |folder: &str| {
        ["status", "timeline", "inbox"].map(|command| project.json(&["-C", folder, command], 0))
    };
    let before = state(".");

    for folder in [".sprag/local", ".sprag/views"] {
        std::fs::remove_dir_all(project.path(folder)).unwrap();
    }
    assert_eq!(state("."), before);
    project.git(&["clone", "--quiet", ".", "../clone/project"]);
    assert_eq!(state("../clone/project"), before);
    assert_eq!(project.git(&["status", "--porcelain"]), "");

    project.write("../clone/project/notes.txt", "sound\nfirst\nsecond\n");
    project.json(&["-C", "../clone/project", "complete"], 0);
}

#[test]
fn a_missing_program_is_no_evidence() {
    let project = started();
    let entries = project.entry_count();
    let error = project.json(&["verify", "--", "no-such-program"], 3)["error"].take();
    assert!(error["message"].as_str().unwrap().contains("no-such-program"));
    assert_eq!(project.json(&["verify", "--axis", "speed", "--", "git"], 2)["error"]["code"], "bad-input");
    assert_eq!(project.entry_count(), entries);
}

#[test]
fn from_beta_on_each_axis_needs_its_own_command() {
    let project = TestProject::with_git();
    project.write("plan.md", PLAN.replace("Tiny MVP", "Beta")).write("notes.txt", "sound\n").commit("Start");
    project.json(&["init"], 0);
    project.prove(&["tests", "security"]);
    assert_eq!(project.axis_states()[..2], ["proven", "missing"]);
    project.json(&["verify", "--axis", "security", "--", "git", "grep", "-q", "so", "notes.txt"], 0);
    assert_eq!(project.axis_states()[..2], ["proven", "proven"]);
}

#[test]
fn from_service_quality_on_a_packet_needs_a_self_review_of_its_final_files() {
    let project = TestProject::with_git();
    project.write("plan.md", PLAN.replace("Tiny MVP", "Service Quality")).write("sprag.toml", GATE);
    project.write("notes.txt", "sound\n").commit("Start");
    project.json(&["init"], 0);
    project.json(&["run", "Tidy"], 0);
    project.review_self();
    project.add_line("later");
    assert_eq!(codes(&project.json(&["complete"], 1)), ["self-review-missing"]);
    project.json(&["review", "self", "Not yet.", "--fail"], 0);
    assert_eq!(codes(&project.json(&["complete"], 1)), ["self-review-missing"]);
    project.review_self();
    project.json(&["complete"], 0);
}

#[test]
fn a_regression_reopens_the_packet_unless_the_person_retires_its_criterion() {
    let project = started();
    let packet = id(&project.json(&["run", "Add tags", "--check", &has("tags")], 0)["packet"]);
    project.add_line("tags");
    project.json(&["complete"], 0);
    project.write("notes.txt", "sound\n").prove(&FIRST_AXES);
    assert_eq!(codes(&project.json(&["advance"], 1)), ["regression"]);
    assert_eq!(id(&project.json(&["run"], 0)["packet"]), packet);

    project.json(&["drop", "Tags were a mistake"], 0);
    assert_eq!(codes(&project.json(&["advance"], 1)), ["regression"]);
    let request = project.json(&["advance", "--retire", &packet], 4)["request"].take();
    assert_eq!(request["action"]["retire"][0]["command"], has("tags"));
    assert_eq!(project.approve(&id(&request), 0)["stage"], "usable-mvp");
}

#[cfg(unix)]
mod with_a_shell {
    use super::*;

    #[test]
    fn a_hang_times_out_and_leaves_no_child() {
        let project = started();
        let entries = project.entry_count();
        let hang = "sleep 600 & echo $! > ../child; sleep 600";
        assert_eq!(
            project.json(&["verify", "--timeout", "1", "--", "sh", "-c", hang], 3)["error"]["code"],
            "timed-out"
        );
        let state = project
            .run(project.command("ps").args(["-o", "stat=", "-p", project.read("../child").trim()]))
            .stdout;
        assert!(state.trim().is_empty() || state.trim().starts_with('Z'), "{state}");
        assert_eq!(project.entry_count(), entries);
    }

    #[test]
    fn a_command_that_cannot_fail_proves_no_axis() {
        let project = started();
        assert_eq!(project.json(&["verify", "--", "true"], 0)["evidence"]["exitCode"], 0);
        project.json(&["verify", "--axis", "core_ux", "--", "true"], 1);
        project.json(&["verify", "--axis", "core_ux", "--", "sh", "-c", "git grep -q absent || true"], 1);
        assert_eq!(project.axis_states(), ["missing"; 3]);
    }

    #[test]
    fn a_script_that_only_prints_proves_no_axis() {
        let project = started();
        project.write("idle.sh", "#!/bin/sh\nset -e\necho ok\n");
        project.write("outer.sh", "sh idle.sh && cat plan.md\n");
        project.write("real.sh", "echo looking\ngit grep -q sound\n");
        for command in [["sh", "idle.sh"], ["sh", "outer.sh"], ["cat", "plan.md"]] {
            let answer = project.json(&[&["verify", "--axis", "core_ux", "--"][..], &command].concat(), 1);
            assert_eq!(answer["evidence"]["outcome"], "cannot-fail", "{command:?}");
        }
        assert_eq!(project.axis_states(), ["missing"; 3]);
        project.json(&["verify", "--axis", "core_ux", "--", "sh", "real.sh"], 0);
    }

    #[test]
    fn files_that_keep_changing_under_a_proof_are_named() {
        let project = started();
        let restless = "echo more >> notes.txt && git grep -q sound";
        let error =
            project.json(&["verify", "--axis", "core_ux", "--", "sh", "-c", restless], 1)["error"].take();
        assert!(error["message"].as_str().unwrap().contains("notes.txt"));
        assert_eq!(project.axis_states(), ["missing"; 3]);
    }

    #[test]
    fn what_a_check_leaves_behind_is_not_work() {
        let project = started();
        project.json(&["run", "Add tags"], 0);
        project.json(&["verify", "--", "sh", "-c", "echo built > build.out && git grep -q sound"], 0);
        assert_eq!(codes(&project.json(&["complete"], 1)), ["no-change"]);
    }

    #[test]
    fn neither_paths_nor_secrets_reach_the_log() {
        let mut project = started();
        let secret = ["hunter", "2-9f8a7b6c5d4e"].concat();
        project.set("DEPLOY_TOKEN", &secret);
        project.json(&["verify", "--", "sh", "-c", "echo $DEPLOY_TOKEN $PWD $HOME; exit 1"], 1);
        assert_eq!(project.json(&["run", &format!("Use {secret}")], 1)["error"]["code"], "secret");
        project.commit("Log");
        let log = project.git(&["grep", "-h", "", "--", ".sprag"]);
        assert!(
            log.contains("exit 1")
                && !log.contains(&secret)
                && !log.contains(project.root.parent().unwrap().to_str().unwrap())
        );
    }
}
