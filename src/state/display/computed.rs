//! The state of a computed value: ready, pending or undefined.

/// A computed value that may be deferred or undefined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Computed<T> {
    Ready(T),
    Pending,
    Undefined,
}

impl<T> Computed<T> {
    pub fn ready(self) -> Option<T> {
        match self {
            Self::Ready(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn map<U>(self, transform: impl FnOnce(T) -> U) -> Computed<U> {
        match self {
            Self::Ready(value) => Computed::Ready(transform(value)),
            Self::Pending => Computed::Pending,
            Self::Undefined => Computed::Undefined,
        }
    }
}

impl<T> From<Option<T>> for Computed<T> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Undefined, Self::Ready)
    }
}
