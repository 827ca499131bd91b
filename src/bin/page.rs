//! The entry point of the page, and of its workers.

fn main() {
    #[cfg(target_arch = "wasm32")]
    mse_lab::ui::start();
}
