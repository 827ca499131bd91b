//! A notification that is displayed over the current view.

/// An operation that can fail and then succeed on a retry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Save,
    Load,
    Delete,
    Export,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Notification {
    /// The reason that an input was rejected.
    Error(String),
    /// The reason that a file with cells was rejected. "How it was read" is offered beside it.
    NoTable(String),
    /// Confirmation that an operation completed.
    Status(String),
    /// The reason that an operation failed. Displayed until the matching `Recovered`.
    Failure(Operation, String),
    /// Withdraws the operation's `Failure`, and leaves any other notification. Never displayed.
    Recovered(Operation),
}

impl Notification {
    /// Returns the notification to display when `next` arrives while `current` is displayed.
    pub fn supersede(current: Option<Self>, next: Option<Self>) -> Option<Self> {
        match next {
            Some(Self::Recovered(operation)) => current.filter(
                |current| !matches!(current, Self::Failure(failed, _) if *failed == operation),
            ),
            Some(Self::Error(_) | Self::NoTable(_) | Self::Status(_) | Self::Failure(..))
            | None => next,
        }
    }
}
