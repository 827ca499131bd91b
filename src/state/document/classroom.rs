//! The teacher's state for an exercise: the submissions and the reveal stage.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::slider::Slider;
use crate::core::text::format_count;

pub const MAX_ANSWERS: usize = 2_000;
pub const MAX_NAME_CHARS: usize = 40;
/// Large enough for the longest formula with all parameters at full precision.
pub const MAX_CODE_CHARS: usize = 8_000;

/// One student's submission. Its code may be mistyped or belong to another exercise.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Submission {
    /// Empty if the code came without a name.
    pub name: String,
    /// Whether `name` is from a table's name column, and not the one that the student entered.
    pub is_name_from_column: bool,
    pub code: String,
    /// If true, it neither replaces nor is replaced by another submission.
    pub is_distinct: bool,
    /// A removed submission is retained, so that adding the same text again does not restore it.
    pub is_removed: bool,
}

/// The values of an exercise's link that its codes depend on, and that vary with the hold-out.
#[derive(Clone, Debug, PartialEq)]
pub struct CodeBasis {
    /// Hash of the training points, the model, the fixed values and the fields below.
    pub hash: u64,
    pub origin: f64,
    pub sliders: Vec<Slider>,
}

/// How much of the results is visible. Each stage includes the previous ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum RevealStage {
    #[default]
    Lines,
    Scores,
    BestFit,
    TestSet,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Classroom {
    /// In order of first addition, including superseded and removed ones.
    pub submissions: Rc<Vec<Submission>>,
    /// One for each link that was displayed before the hold-out changed, and so may be in use.
    pub draft_bases: Vec<CodeBasis>,
    /// Whether the document's dataset has the test rows, as earlier releases stored it. Otherwise
    /// only the exercise's initial state has them.
    pub has_test_rows_in_dataset: bool,
    /// Whether the students' answers are displayed instead of the teacher's curves.
    pub is_open: bool,
    pub stage: RevealStage,
    pub hides_average: bool,
}

/// Indices refer to `Classroom::submissions`.
#[derive(Clone, Debug, PartialEq)]
pub enum ClassAction {
    Add(Vec<Submission>),
    Remove(Vec<usize>),
    Restore(Vec<usize>),
    RemoveAll,
    /// Replaces a submission's damaged code with this one.
    Correct(usize, String),
    /// Counts these submissions separately, because different students have the same name.
    MarkDistinct(Vec<usize>),
    SetOpen(bool),
    Reveal(RevealStage),
    ShowAverage(bool),
}

pub fn format_answer_limit_error() -> String {
    format!(
        "An exercise can hold at most {} answers, so none of these was added.",
        format_count(MAX_ANSWERS)
    )
}

impl RevealStage {
    pub(crate) const ALL: [Self; 4] = [Self::Lines, Self::Scores, Self::BestFit, Self::TestSet];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Lines => "Lines",
            Self::Scores => "Scores",
            Self::BestFit => "Best fit",
            Self::TestSet => "Kept-back points",
        }
    }
}

impl Submission {
    /// Returns the lower-case name, under which names are compared.
    pub(in crate::state) fn name_key(&self) -> String {
        self.name.to_lowercase()
    }

    /// Returns text that is equal for every accepted spelling of the code.
    pub(in crate::state) fn code_key(&self) -> String {
        // A separator within the three letters of the prefix makes the code invalid.
        let characters = self.code.chars().enumerate();
        let significant = characters.filter(|&(index, c)| index < 3 || !is_code_separator(c));
        significant.map(|(_, character)| normalise_code_character(character)).collect()
    }

    /// Orders the spellings of one student's name. The minimum is displayed.
    pub(in crate::state) fn name_precedence(&self) -> (bool, bool, &str) {
        (self.name.is_empty(), self.is_name_from_column, &self.name)
    }
}

/// Word processors and chat programs put their own dashes in place of a hyphen.
pub(in crate::state) fn is_dash(character: char) -> bool {
    matches!(character, '-' | '‐'..='―' | '−')
}

/// Whether `character` is ignored between the symbols of a code.
pub(in crate::state) fn is_code_separator(character: char) -> bool {
    is_dash(character) || character.is_whitespace()
}

/// Maps `character` to upper case, and the letters that resemble digits to those digits.
pub(in crate::state) fn normalise_code_character(character: char) -> char {
    match character.to_ascii_uppercase() {
        'O' => '0',
        'I' | 'L' => '1',
        other => other,
    }
}

impl Classroom {
    pub(crate) fn is_within_limits(&self) -> bool {
        let is_valid = |submission: &Submission| {
            submission.name.chars().count() <= MAX_NAME_CHARS
                && submission.code.chars().count() <= MAX_CODE_CHARS
        };
        let mut sliders = self.draft_bases.iter().flat_map(|basis| &basis.sliders);
        self.submissions.len() <= MAX_ANSWERS
            && self.submissions.iter().all(is_valid)
            && sliders.all(|slider| slider.is_valid())
    }

    /// Returns the submissions with the new ones of `added` appended, and the index of each of
    /// `added` in the result. A duplicate keeps its index, so that repeating text changes nothing.
    pub(in crate::state) fn merge(&self, added: &[Submission]) -> (Vec<Submission>, Vec<usize>) {
        let to_key =
            |submission: &Submission| submission.name_key() + "\n" + &submission.code_key();
        let mut merged = Vec::clone(&self.submissions);
        let mut index_by_key = BTreeMap::new();
        for (index, submission) in merged.iter().enumerate() {
            index_by_key.insert(to_key(submission), index);
        }
        let mut merge_one = |new: &Submission| {
            let index = *index_by_key.entry(to_key(new)).or_insert(merged.len());
            match merged.get_mut(index) {
                // The minimum is the same for any order of addition.
                Some(old) if new.name_precedence() < old.name_precedence() => {
                    (old.is_name_from_column, old.name) =
                        (new.is_name_from_column, new.name.clone());
                }
                Some(_) => {}
                None => merged.push(new.clone()),
            }
            index
        };
        let indices = added.iter().map(&mut merge_one).collect();
        (merged, indices)
    }

    fn update_submissions(&mut self, indices: &[usize], update: fn(&mut Submission)) {
        for (index, submission) in Rc::make_mut(&mut self.submissions).iter_mut().enumerate() {
            if indices.contains(&index) {
                update(submission);
            }
        }
    }

    pub(crate) fn apply(&mut self, action: ClassAction) {
        match action {
            ClassAction::Add(added) => {
                let (merged, _) = self.merge(&added);
                if merged.len() <= MAX_ANSWERS {
                    self.submissions = merged.into();
                }
            }
            ClassAction::Remove(indices) => {
                self.update_submissions(&indices, |submission| submission.is_removed = true)
            }
            ClassAction::Restore(indices) => {
                self.update_submissions(&indices, |submission| submission.is_removed = false)
            }
            ClassAction::RemoveAll => {
                self.submissions = Rc::default();
                (self.stage, self.hides_average) = (RevealStage::default(), false);
            }
            ClassAction::Correct(index, code) => {
                if let Some(damaged) = self.submissions.get(index).cloned() {
                    self.apply(ClassAction::Add(vec![Submission { code, ..damaged }]));
                }
            }
            ClassAction::MarkDistinct(indices) => {
                self.update_submissions(&indices, |submission| submission.is_distinct = true)
            }
            ClassAction::SetOpen(is_open) => self.is_open = is_open,
            ClassAction::Reveal(stage) => self.stage = stage,
            ClassAction::ShowAverage(is_visible) => self.hides_average = !is_visible,
        }
    }
}
