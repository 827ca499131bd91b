//! The x and y axes, and a container with one value per axis.

use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    X,
    Y,
}

impl Axis {
    pub const BOTH: PerAxis<Self> = PerAxis::new(Self::X, Self::Y);

    pub fn name(self) -> &'static str {
        match self {
            Self::X => "x",
            Self::Y => "y",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PerAxis<T> {
    pub x: T,
    pub y: T,
}

/// A position in data coordinates. `Pixel` is a position in screen coordinates.
pub type Point = PerAxis<f64>;

impl<T> PerAxis<T> {
    pub const fn new(x: T, y: T) -> Self {
        Self { x, y }
    }

    pub fn splat(value: T) -> Self
    where
        T: Clone,
    {
        Self::new(value.clone(), value)
    }

    pub fn map<U>(self, mut transform: impl FnMut(T) -> U) -> PerAxis<U> {
        PerAxis::new(transform(self.x), transform(self.y))
    }
}

impl<T> IntoIterator for PerAxis<T> {
    type Item = T;
    type IntoIter = std::array::IntoIter<T, 2>;

    fn into_iter(self) -> Self::IntoIter {
        [self.x, self.y].into_iter()
    }
}

impl<T> Index<Axis> for PerAxis<T> {
    type Output = T;

    fn index(&self, axis: Axis) -> &T {
        match axis {
            Axis::X => &self.x,
            Axis::Y => &self.y,
        }
    }
}

impl<T> IndexMut<Axis> for PerAxis<T> {
    fn index_mut(&mut self, axis: Axis) -> &mut T {
        match axis {
            Axis::X => &mut self.x,
            Axis::Y => &mut self.y,
        }
    }
}
