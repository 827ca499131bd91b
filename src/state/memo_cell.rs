//! A single-entry cache of a derived value, keyed by its inputs.

use std::cell::RefCell;

pub struct MemoCell<K, V>(RefCell<Option<(K, V)>>);

impl<K, V> Default for MemoCell<K, V> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<K: PartialEq, V: Clone> MemoCell<K, V> {
    pub(crate) fn get_cached(&self, key: &K) -> Option<V> {
        let entry = self.0.borrow();
        let hit = entry.as_ref().filter(|(cached_key, _)| cached_key == key);
        hit.map(|(_, value)| value.clone())
    }

    pub(crate) fn clear(&self) {
        self.0.take();
    }

    pub(crate) fn set(&self, key: K, value: V) {
        self.0.replace(Some((key, value)));
    }

    pub(crate) fn get_or_compute(&self, key: K, compute: impl FnOnce() -> V) -> V {
        self.get_cached(&key).unwrap_or_else(|| {
            // Drop the old value first, to reduce peak memory.
            self.clear();
            let value = compute();
            self.set(key, value.clone());
            value
        })
    }

    /// As `get_or_compute`, but keeps a value for `key` that another caller sets during `task`.
    pub(crate) async fn get_or_await(&self, key: K, task: impl Future<Output = V>) -> V {
        if let Some(value) = self.get_cached(&key) {
            return value;
        }
        self.clear();
        let value = task.await;
        self.get_or_compute(key, || value)
    }
}
