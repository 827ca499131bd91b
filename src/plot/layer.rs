//! A chart is a stack of layers. Each is a plain value, redrawn only when it differs.

use std::any::Any;
use std::rc::Rc;

use super::density::{DenseSeries, Image, render_density};
use super::painter::{Painter, RenderContext};
use crate::state::cooperative::block_on;

pub trait Draw {
    /// Returns the series that are drawn as density, beneath the output of `draw`.
    fn list_dense_series(&self, _context: &RenderContext) -> Vec<DenseSeries> {
        Vec::new()
    }

    fn draw(&self, painter: &mut Painter);
}

/// Returns the density image of `layer`, if it has one.
pub fn render_image(layer: &dyn Draw, context: &RenderContext) -> Option<Image> {
    block_on(render_density(layer.list_dense_series(context)))
}

trait DynLayer: Draw + Any {
    fn dyn_eq(&self, other: &dyn Any) -> bool;
}

impl<T: Draw + PartialEq + Any> DynLayer for T {
    fn dyn_eq(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

#[derive(Clone)]
pub struct Layer(Rc<dyn DynLayer>);

impl Layer {
    pub(crate) fn new(drawing: impl Draw + PartialEq + Any) -> Self {
        Self(Rc::new(drawing))
    }
}

impl PartialEq for Layer {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.0.dyn_eq(&*other.0)
    }
}

impl Draw for Layer {
    fn list_dense_series(&self, context: &RenderContext) -> Vec<DenseSeries> {
        self.0.list_dense_series(context)
    }

    fn draw(&self, painter: &mut Painter) {
        self.0.draw(painter);
    }
}
