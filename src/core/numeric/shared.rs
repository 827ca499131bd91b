//! Reference-counted immutable data, with O(1) cloning and comparison.

use std::ops::Deref;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

/// An `Rc` that is compared by pointer, so that equality never scans the value.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Shared<T>(Rc<T>);

/// A column of numbers. In a table, NaN marks a missing value.
pub type Values = Shared<Vec<f64>>;

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Rc::new(value))
    }

    /// The same for all clones, and different for all other live values.
    pub fn identity(&self) -> usize {
        Rc::as_ptr(&self.0) as usize
    }
}

impl<T: Clone> Shared<T> {
    /// Copy-on-write access: clones the value first if other references exist.
    pub fn make_mut(&mut self) -> &mut T {
        Rc::make_mut(&mut self.0)
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

/// For `serde(with)`: serialises a column as one little-endian byte buffer, in a single copy.
pub mod as_bytes {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Values;

    const _: () = assert!(cfg!(target_endian = "little"));

    pub fn serialize<S: Serializer>(values: &Values, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(values))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Values, D::Error> {
        let bytes = <&[u8]>::deserialize(deserializer)?;
        if !bytes.len().is_multiple_of(size_of::<f64>()) {
            return Err(D::Error::custom("a column ends within a number"));
        }
        Ok(Values::new(bytemuck::pod_collect_to_vec(bytes)))
    }
}
