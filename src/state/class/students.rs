//! Groups submissions by student, and selects each student's latest answer.
//!
//! A student is a browser tag and a name: a shared computer has one tag for several names, and
//! namesakes have different tags. The result does not depend on the order of the submissions,
//! except that version 1 codes have no count, so the one that was first added last is the latest.

use std::collections::BTreeMap;

use super::code::DecodedAnswer;
use crate::state::document::Submission;

/// A submission whose code belongs to the exercise.
pub(super) struct Entry<'a> {
    /// Index into `Classroom::submissions`.
    pub index: usize,
    pub submission: &'a Submission,
    pub answer: DecodedAnswer,
    pub name_key: String,
    pub code_key: String,
}

pub(super) struct Student<'a> {
    /// In order of addition.
    pub entries: Vec<&'a Entry<'a>>,
    /// One entry for each distinct code, the latest last.
    pub versions: Vec<&'a Entry<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum StudentKey<'a> {
    /// The browser tag, if any, and the name key, which is empty only with a tag.
    Identified(Option<u16>, &'a str),
    /// The index of a submission that neither replaces nor is replaced by another.
    Single(usize),
}

impl<'a> Entry<'a> {
    pub(super) fn new(index: usize, submission: &'a Submission, answer: DecodedAnswer) -> Self {
        let (name_key, code_key) = (submission.name_key(), submission.code_key());
        Self { index, submission, answer, name_key, code_key }
    }

    fn browser_tag(&self) -> Option<u16> {
        self.answer.stamp.map(|stamp| stamp.browser_tag)
    }

    fn has_name(&self) -> bool {
        !self.name_key.is_empty()
    }

    fn has_entered_name(&self) -> bool {
        self.has_name() && !self.submission.is_name_from_column
    }
}

/// Returns the item of `keys` if there is at least one and all are equal.
fn find_unique<'a>(mut keys: impl Iterator<Item = StudentKey<'a>>) -> Option<StudentKey<'a>> {
    let first = keys.next()?;
    keys.all(|key| key == first).then_some(first)
}

/// Returns the entry with the code of `entry` that has the preferred name, which may be `entry`.
fn find_original<'a>(entry: &'a Entry<'a>, entries: &'a [Entry<'a>]) -> &'a Entry<'a> {
    // Two students can have the same version 1 code, so only a missing name makes it a copy.
    if entry.has_entered_name() || (entry.has_name() && entry.browser_tag().is_none()) {
        return entry;
    }
    let is_preferred = |other: &&Entry| {
        other.code_key == entry.code_key && (other.has_entered_name() || !entry.has_name())
    };
    let preferred = entries.iter().filter(is_preferred).filter(|other| other.has_name());
    preferred.min_by_key(|other| other.submission.name_precedence()).unwrap_or(entry)
}

fn identify_student<'a>(entry: &'a Entry<'a>, entries: &'a [Entry<'a>]) -> StudentKey<'a> {
    let entry = find_original(entry, entries);
    let tag = entry.browser_tag();
    let own_key = StudentKey::Identified(tag, &entry.name_key);
    let is_namesake = |other: &&Entry| other.name_key == entry.name_key;
    let is_same_browser = |other: &&Entry| other.browser_tag() == tag;
    let to_key = |other: &'a Entry| StudentKey::Identified(other.browser_tag(), &other.name_key);
    match (tag, entry.has_name()) {
        _ if entry.submission.is_distinct => StudentKey::Single(entry.index),
        (None, false) => StudentKey::Single(entry.index),
        (Some(_), true) if entry.has_entered_name() => own_key,
        // A name column and the student may give different names for the same code.
        (Some(_), true) => {
            let copies = entries.iter().filter(is_same_browser).filter(is_namesake);
            let originals = copies.map(|copy| find_original(copy, entries));
            let entered = originals.filter(|original| original.has_entered_name());
            find_unique(entered.map(to_key)).unwrap_or(own_key)
        }
        (Some(_), false) => {
            let named = entries.iter().filter(is_same_browser).filter(|other| other.has_name());
            find_unique(named.map(|other| identify_student(other, entries))).unwrap_or(own_key)
        }
        // A student who handed in before codes had a tag may have handed in again since.
        (None, true) => {
            let tagged = entries.iter().filter(|other| other.browser_tag().is_some());
            let namesakes = tagged.filter(is_namesake);
            find_unique(namesakes.map(|other| identify_student(other, entries))).unwrap_or(own_key)
        }
    }
}

/// Returns the students in order of first addition, without those whose latest code is removed.
pub(super) fn group_by_student<'a>(entries: &'a [Entry<'a>]) -> Vec<Student<'a>> {
    let (mut students, mut index_by_key) = (Vec::<Student>::new(), BTreeMap::new());
    for entry in entries {
        let key = identify_student(entry, entries);
        let index = *index_by_key.entry(key).or_insert(students.len());
        if index == students.len() {
            students.push(Student { entries: Vec::new(), versions: Vec::new() });
        }
        let (student, original) = (&mut students[index], find_original(entry, entries));
        student.entries.push(entry);
        if student.versions.iter().all(|version| version.code_key != entry.code_key) {
            let to_order = |version: &'a Entry| match version.answer.stamp {
                Some(stamp) => (Some((stamp.count, &version.code_key)), 0),
                None => (None, version.index),
            };
            let position = student.versions.partition_point(|v| to_order(v) < to_order(original));
            student.versions.insert(position, original);
        }
    }
    students.retain(|student| {
        let mut removed = student.entries.iter().filter(|entry| entry.submission.is_removed);
        removed.all(|entry| entry.code_key != student.latest().code_key)
    });
    students
}

impl<'a> Student<'a> {
    pub(super) fn latest(&self) -> &'a Entry<'a> {
        self.versions[self.versions.len() - 1]
    }

    /// Empty if no submission has a name.
    pub(super) fn name(&self) -> &'a str {
        let submissions = self.entries.iter().map(|entry| entry.submission.name_precedence());
        submissions.min().map_or("", |(.., name)| name)
    }
}
