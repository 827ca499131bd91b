//! Aligns the parameters of several curves by label, since their reported origins may differ.

/// The labels that occur in `lists`, in order of first appearance.
pub(crate) fn list_distinct_labels(lists: &[Vec<(String, f64)>]) -> Vec<&str> {
    let mut labels = Vec::new();
    for (label, _) in lists.iter().flatten() {
        if !labels.contains(&label.as_str()) {
            labels.push(label.as_str());
        }
    }
    labels
}

pub(crate) fn find_labelled_value(values: &[(String, f64)], label: &str) -> Option<f64> {
    values.iter().find(|(other, _)| other == label).map(|&(_, value)| value)
}
