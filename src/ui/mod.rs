//! Yew components and browser glue: the only user of web-sys.

mod announcer;
mod app;
mod browser;
mod chart;
mod class;
mod controls;
mod data;
mod deferred;
mod download;
mod editor;
mod export;
mod field;
mod fit;
mod fit_runner;
mod focus_recovery;
mod help;
mod lazy;
mod learn;
mod notices;
mod pending_commit;
mod saved;
mod score;
mod share;
mod table;
mod time_slice;
mod visibility;
mod worker;

use gloo::utils::{document, window};

/// Starts the page or a worker, which run the same wasm module.
pub fn start() {
    deferred::start_loading_deferred();
    match web_sys::window() {
        Some(_) => start_page(),
        None => worker::start_worker(),
    }
}

fn start_page() {
    yew::set_custom_panic_hook(Box::new(|panic| {
        web_sys::console::error_1(&panic.to_string().into());
        if let Ok(event) = web_sys::Event::new("mse-lab-panic") {
            let _ = window().dispatch_event(&event);
        }
    }));
    focus_recovery::install_listener();
    saved::Tab::when_ready(|| {
        if let Some(root) = document().get_element_by_id("app") {
            yew::Renderer::<app::App>::with_root(root).render();
        }
    });
}
