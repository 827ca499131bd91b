//! Which submissions count, for any way of adding them.

use mse_lab::state::class::cards::list_submission_issues;
use mse_lab::state::document::{ClassAction, Document, HoldOut, Preset};
use mse_lab::state::fit::FitAction;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::support::*;
use crate::checks::create_seeded_config;

/// (name, browser tag): two namesakes, and two students at one computer.
const STUDENTS: [(&str, u16); 5] = [("Sam", 1), ("Sam", 2), ("Ada", 3), ("Bo", 3), ("Zoë", 4)];
const FORM_HEADER: &str = "Timestamp,Name,Class,Answer";

fn remove_answer(teacher: &Document, name: &str) -> Document {
    let answer = compute_results(teacher).answers.into_iter().find(|answer| answer.name == name);
    apply_action(teacher, ClassAction::Remove(answer.unwrap().submission_indices))
}

/// Returns a hand-in as a chat line, a quoted reply, a form's row, or without its name.
fn format_copy(style: usize, name: &str, code: &str) -> String {
    match style {
        0 => format!("10:32 From someone: [{name}] {code}"),
        1 => format!("> [{}] {}", name.to_lowercase(), code.to_lowercase()),
        2 => format!("{FORM_HEADER}\n9:15,{name} King,Year 9B,{code}"),
        _ => format!("Did you get {}?", code.replace('-', "–")),
    }
}

proptest! {
    #![proptest_config(create_seeded_config(60))]

    #[test]
    fn any_order_repetition_and_splitting_gives_the_same_answers(
        hand_ins in vec((0..STUDENTS.len(), 0..3i32), 1..12),
        copies in vec((any::<Index>(), 0..4usize), 0..20),
        seed: u64,
        removed: Index,
    ) {
        let teacher = create_preset_exercise(Preset::SixPoints);
        let student = open_as_student(&teacher);
        let (mut codes, mut latest) = (Vec::new(), [const { None }; STUDENTS.len()]);
        for (count, &(index, slope)) in (1..).zip(&hand_ins) {
            let ((name, tag), values) = (STUDENTS[index], [f64::from(slope), 0.5]);
            codes.push((name, create_code(&student, tag, count, &values)));
            latest[index] = Some(format!("{name} {values:?}"));
        }
        let mut expected = Vec::from_iter(latest.into_iter().flatten());
        expected.sort();
        let originals = codes.iter().map(|code| (code, 0));
        let copies = copies.iter().map(|(index, style)| (index.get(&codes), *style));
        let mut lines = Vec::from_iter(originals.chain(copies).map(|((name, code), style)| format_copy(style, name, code)));

        let mut rng = fastrand::Rng::with_seed(seed);
        let mut paste_all = |teacher: &Document| {
            rng.shuffle(&mut lines);
            lines.chunks(rng.usize(1..=lines.len())).fold(teacher.clone(), |teacher, text| add_submissions(&teacher, text))
        };
        let collected = paste_all(&teacher);
        prop_assert_eq!(&list_answers(&collected), &expected);
        prop_assert_eq!(&list_answers(&paste_all(&collected)), &expected);

        let answer = removed.get(&compute_results(&collected).answers).clone();
        let reduced = apply_action(&collected, ClassAction::Remove(answer.submission_indices));
        prop_assert_eq!(list_answers(&reduced).len(), expected.len() - 1);
        prop_assert_eq!(list_answers(&paste_all(&reduced)), list_answers(&reduced));
    }
}

#[test]
fn namesakes_with_the_same_line_stay_two_and_are_reported() {
    let teacher = create_preset_exercise(Preset::SixPoints);
    let lines = [1, 2].map(|tag| format!("[Sam] {}", create_code(&teacher, tag, 1, &[1.0, 2.0])));
    let teacher = add_submissions(&teacher, &lines);
    assert_eq!(list_answers(&teacher), ["Sam [1.0, 2.0]"; 2]);
    assert_eq!(
        list_submission_issues(&compute_results(&teacher), false)[0].message,
        "2 answers have the same name. Each counts as another student’s."
    );
}

#[test]
fn nameless_codes_are_grouped_by_browser() {
    let teacher = create_preset_exercise(Preset::SixPoints);
    let lines = [(1, 2, 3.0), (2, 1, 1.0), (3, 1, 1.0), (1, 1, 2.0)].map(|(tag, count, slope)| {
        format!("9:15,Year 9B,{}", create_code(&teacher, tag, count, &[slope, 0.0]))
    });
    assert_eq!(
        list_answers(&add_submissions(&teacher, &lines)),
        ["No name [1.0, 0.0]", "No name [1.0, 0.0]", "No name [3.0, 0.0]"]
    );
}

#[test]
fn a_removed_student_returns_only_with_a_later_code() {
    let teacher = create_preset_exercise(Preset::SixPoints);
    let [first, second, third] = [1, 2, 3]
        .map(|count| [format!("[Ada] {}", create_code(&teacher, 9, count, &[count.into(), 0.0]))]);
    let teacher = remove_answer(&add_submissions(&teacher, &second), "Ada");
    let teacher = add_submissions(&add_submissions(&teacher, &first), &second);
    assert!(list_answers(&teacher).is_empty());
    assert_eq!(list_answers(&add_submissions(&teacher, &third)), ["Ada [3.0, 0.0]"]);
}

#[test]
fn a_version_1_code_is_not_restored_by_repetition_and_precedes_a_tagged_one() {
    let source = Document::from_preset(Preset::Hubble, &Default::default());
    let hold_out = HoldOut::EveryFourth;
    let action = FitAction::SetHoldOut(hold_out);
    let teacher = create_exercise(&apply_action(&source, action));
    let [older, newer] = ["08RG0-Z8HH1", "09CG0-Y0BQP"].map(|end| format!("[Ada] MSE-SN220-{end}"));
    let collected = add_submissions(&teacher, &[older.clone(), newer, older.to_lowercase()]);
    assert_eq!(list_answers(&collected), ["Ada [450.0, -40.0]"]);
    let tagged = create_submission(&teacher, "Ada", &[400.0, 0.0]);
    assert_eq!(list_answers(&add_submissions(&teacher, &[tagged, older])), ["Ada [400.0, 0.0]"]);
}
