use mse_lab::import::read_text;
use mse_lab::state::class::cards::list_submission_issues;
use mse_lab::state::class::{MAX_TEXT_BYTES, format_submission, parse_submissions};
use mse_lab::state::document::{MAX_ANSWERS, Preset};
use proptest::prelude::*;

use super::support::*;
use crate::checks::create_seeded_config;

fn create_sample_code() -> String {
    create_submission(&create_preset_exercise(Preset::SixPoints), "Ada", &[1.4, 0.5])
        .replace("[Ada] ", "")
}

/// Returns the names of the submissions in `text`. Asserts that each has the sample code.
fn parse_names(text: &str) -> Vec<String> {
    let key = get_code_key(&create_preset_exercise(Preset::SixPoints));
    let submissions = parse_submissions(&text.replace("CODE", &create_sample_code())).unwrap();
    for submission in &submissions {
        assert_eq!(key.decode(&submission.code).unwrap().curve.values, [1.4, 0.5], "{text}");
    }
    submissions.into_iter().map(|submission| submission.name).collect()
}

#[test]
fn a_submission_is_parsed_from_surrounding_text() {
    for text in [
        "10:32:07 From ada99 to Everyone: here you go [Ada King] CODE thanks!",
        "[10:32] ada99: **[Ada King]** `CODE`.",
        "2027/01/04 9:15,\"[Ada King] CODE\",yes",
        "<td>[Ada King]\u{a0}CODE</td>",
        "> [Ada King]\r\nCODE",
        "Name,Answer\nAda King,\"[Ada King] CODE\"",
        "Name,Answer\nA. King,\"[Ada King] CODE\"",
    ] {
        assert_eq!(parse_names(text), ["Ada King"], "{text}");
    }
    assert_eq!(
        parse_names("[李明] CODE[=1+1] CODE,\"[\"\"Al\"\"] CODE\""),
        ["李明", "=1+1", "\"Al\""]
    );
}

#[test]
fn code_parsing_ignores_case_and_dash_style() {
    for dash in ["", " ", "–", " - ", "-\u{200b}"] {
        let typed = create_sample_code().to_lowercase().replace('-', dash).replace('0', "o");
        assert_eq!(parse_names(&format!("[Bo] {typed} is mine")), ["Bo"], "{typed}");
    }
}

#[test]
fn a_code_without_brackets_or_a_name_column_has_no_name() {
    for text in [
        "CODE",
        "[10:32] CODE",
        "I think that it is CODE",
        "Year 9B: CODE",
        "Timestamp,Class,Answer\n9:15,Year 9B,CODE",
        "Class name,Student answer\nYear 9B,CODE",
    ] {
        assert_eq!(parse_names(text), [""], "{text}");
    }
}

#[test]
fn a_code_without_brackets_takes_its_name_from_the_name_column() {
    for text in [
        "Timestamp,Your name,Class,Answer\r\n9:15,Zoë King,Year 9B,CODE\r\n",
        "Answer;Class name;Student\nCODE;Year 9B;Zoë King",
        "Surname\tFirst name\tYour line, as a code\nKing\tZoë\tCODE",
        "ID,Name,What is your name?,Answer\n1,anonymous,Zoë King,\"Hard, ça.\nCODE\"",
        "An \"earlier chat\nName,Answer\nZoë King,CODE",
    ] {
        assert_eq!(parse_names(text), ["Zoë King"], "{text}");
    }
    assert_eq!(parse_names("Name,Answer\r\nÅsa,CODE\r\n,CODE\r\nBo,CODE"), ["Åsa", "", "Bo"]);
}

#[test]
fn a_near_miss_is_listed_and_can_be_corrected() {
    let (teacher, code) = (create_preset_exercise(Preset::SixPoints), create_sample_code());
    let prefixes = ["", "-", "MES-", "XY-", "LAB", "MSELAB-"].map(|p| format!("{p}{}", &code[4..]));
    let wrapped = (3..code.len())
        .flat_map(|at| ["\n", "\r\n> "].map(|gap| format!("{}{gap}{}", &code[..at], &code[at..])));
    for damaged in prefixes.into_iter().chain(wrapped) {
        let listed = add_submissions(&teacher, &[format!("Hello\n[Ada] {damaged}\nBye")]);
        let mut issues = list_submission_issues(&compute_results(&listed), true);
        assert_eq!((issues.len(), list_answers(&listed).len()), (1, 0), "{damaged}");
        let corrected = apply_action(&listed, issues.remove(0).fix.unwrap().1);
        assert_eq!(list_answers(&corrected), ["Ada [1.4, 0.5]"], "{damaged}");
        assert_eq!(list_submission_issues(&compute_results(&corrected), true), []);
    }
}

#[test]
fn prose_containing_mse_is_not_parsed_as_a_code() {
    assert!(
        parse_names("My MSE about three times yours, MSE 1.125, RMSE-ish, use these words again")
            .is_empty()
    );
}

#[test]
fn submissions_are_parsed_from_workbook_cells_with_long_comments() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let (sheet, comment) = (workbook.add_worksheet(), "It was hard. ".repeat(60));
    sheet.write_row(0, 0, ["ID", "Your answer", "Name"]).unwrap();
    sheet.write_row(3, 1, [format!("\"Mine:\n{}", create_sample_code()), "Bo".into()]).unwrap();
    for (row, name) in (1..).zip(["Ada", "Zoë"]) {
        sheet.write(row, 0, row).unwrap();
        sheet.write(row, 1, format!("{comment}[{name}] {}", create_sample_code())).unwrap();
    }
    assert_eq!(
        parse_names(&read_text(&workbook.save_to_buffer().unwrap(), None).unwrap()),
        ["Ada", "Zoë", "Bo"]
    );
}

#[test]
fn oversized_input_is_rejected_with_the_limit() {
    let oversized = format!("[Ada] {}\n", create_sample_code()).repeat(MAX_ANSWERS + 1);
    assert!(parse_submissions(&oversized).unwrap_err().contains("at most 2,000 answers"));
    assert!(parse_submissions(&"x".repeat(MAX_TEXT_BYTES + 1)).unwrap_err().contains("2 MB"));
}

proptest! {
    #![proptest_config(create_seeded_config(300))]

    #[test]
    fn a_submission_is_parsed_from_arbitrary_surrounding_text(prefix in "(\\PC|MSE-|[\\[\\] 0-]){0,60}", name in "\\PC{1,30}", suffix in "(\\PC|MSE-|[\\[\\] 0-]){0,60}") {
        let (code, key) = (create_sample_code(), get_code_key(&create_preset_exercise(Preset::SixPoints)));
        let text = format_submission(&name, &code).unwrap_or(code);
        let submissions = parse_submissions(&format!("{prefix}\n{text}\n{suffix}")).unwrap();
        prop_assert_eq!(submissions.iter().filter(|submission| key.decode(&submission.code).is_ok()).count(), 1);
    }
}
