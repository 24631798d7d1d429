//! What the window may ask for. `build.rs` reads this list too, and lets the window call nothing else.

mod agents;
mod alerts;
mod approvers;
mod captures;
mod command_line;
mod gates;
mod history;
mod key;
mod ledger;
mod loops;
mod mailbox;
mod packets;
mod plan;
mod programs;
mod projects;
mod requests;
mod rules;
mod timeline;
mod tracks;
mod transfer;
mod updates;
mod window;

use tauri::Wry;
use tauri_specta::{Builder, ErrorHandlingMode, collect_commands, collect_events};

use crate::menu::MenuChosen;
use crate::shell::{FoldersNamed, ProjectChanged};

pub fn all() -> Builder<Wry> {
    Builder::new()
        .error_handling(ErrorHandlingMode::Throw)
        .events(collect_events![FoldersNamed, MenuChosen, ProjectChanged])
        .commands(collect_commands![
            agents::agent_connections,
            agents::connect_agent,
            agents::drive,
            agents::drive_news,
            agents::drive_offer,
            agents::driving,
            agents::order_drive,
            alerts::alerting,
            alerts::set_alerts,
            alerts::set_start_at_login,
            alerts::test_alert,
            approvers::enrol,
            approvers::pin_approver,
            approvers::remove_approver,
            approvers::reset_key,
            captures::capture_file,
            captures::captured_bytes,
            captures::captures,
            captures::send_file,
            command_line::command_line,
            command_line::install_command_line,
            gates::pipeline,
            gates::run_gates,
            history::audit,
            history::checkup,
            history::compact,
            history::redact,
            history::repair,
            history::write_off,
            key::create_key,
            key::lock_key,
            key::signing_key,
            key::unlock_key,
            ledger::accept_suggestion,
            ledger::add_note,
            ledger::cite_note,
            ledger::dismiss_suggestion,
            ledger::drop_citation,
            ledger::handoff,
            ledger::hypotheses,
            ledger::judge_hypothesis,
            ledger::ledger,
            ledger::note_detail,
            ledger::promote_note,
            ledger::recent_runs,
            ledger::suggestions,
            ledger::try_claims,
            ledger::withdraw_note,
            loops::change_loop,
            loops::loops,
            loops::open_loop,
            mailbox::allow_letter,
            mailbox::held_letters,
            mailbox::refuse_letter,
            packets::add_packet,
            packets::backlog,
            packets::board,
            packets::drop_idea,
            packets::drop_packet,
            packets::edit_packet,
            packets::keep_idea,
            packets::move_packet,
            packets::packet_detail,
            packets::packet_form,
            packets::plan_from_file,
            packets::promote_idea,
            packets::reopen_packet,
            plan::plan,
            plan::revoke_grant,
            plan::save_plan,
            plan::sign_grant,
            programs::check_tool,
            programs::move_member,
            programs::pin_tool,
            programs::portfolio,
            programs::pull_shared,
            programs::remove_tool,
            programs::roll_up,
            programs::spawn_member,
            programs::subscribe,
            programs::subscriptions,
            programs::take_tool,
            programs::tools,
            programs::unsubscribe,
            projects::build_demo,
            projects::forget_project,
            projects::mark_looked,
            projects::open_folder,
            projects::overview,
            projects::preview_set_up,
            projects::set_up,
            projects::take_folders,
            projects::workspace,
            requests::approve,
            requests::reject,
            requests::review,
            rules::add_rule,
            rules::convene_council,
            rules::remove_rule,
            rules::reset_measure,
            rules::rulebook,
            rules::send_directive,
            rules::set_policy,
            timeline::raw_entry,
            timeline::timeline,
            transfer::export_choices,
            transfer::export_text,
            transfer::import_into,
            transfer::preview_import,
            transfer::save_export,
            tracks::add_track,
            tracks::answer_questions,
            tracks::archive_track,
            tracks::documents_folder,
            tracks::save_template,
            tracks::start_project,
            tracks::start_template,
            tracks::switch_track,
            tracks::templates,
            tracks::track_questions,
            tracks::tracks,
            updates::check_for_update,
            updates::install_update,
            updates::installation,
            updates::set_update_checks,
            window::cancel_job,
            window::pick_file,
            window::pick_folder,
            window::set_theme,
        ])
}
