//! Monotonic progress reports, in steps of at least 4%.

pub struct ImportProgress<'a> {
    listener: &'a mut dyn FnMut(f32),
    reported: f32,
    stage: (f32, f32),
}

impl<'a> ImportProgress<'a> {
    pub fn new(listener: &'a mut dyn FnMut(f32)) -> Self {
        Self { listener, reported: 0.0, stage: (0.0, 0.0) }
    }

    /// Starts a stage that takes `fraction` of the remaining work.
    pub(crate) fn begin_stage(&mut self, fraction: f32) {
        self.stage = (self.reported, fraction * (1.0 - self.reported));
    }

    pub fn report(&mut self, completed: usize, total: usize) {
        let (start, length) = self.stage;
        let fraction = start + length * (completed as f32 / total.max(1) as f32).min(1.0);
        if fraction >= self.reported + 0.04 {
            self.reported = fraction;
            (self.listener)(fraction);
        }
    }
}
