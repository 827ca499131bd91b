//! The progress bar of a worker job, with a Cancel button.

use mse_deferred::deferred;
use yew::prelude::*;

/// `progress` is from 0 to 1.
#[deferred]
pub fn render_progress_panel(label: &str, progress: f32, on_cancel: Callback<()>) -> Html {
    // Never indeterminate: that animation would take processor time from the worker.
    let percent = ((progress * 100.0) as usize).to_string();
    html! {
        <div class="working">
            <p role="status">{label}</p>
            <progress aria-label={label.to_owned()} max="100" value={percent} />
            <button type="button" onclick={on_cancel.reform(|_| ())}>{"Cancel"}</button>
        </div>
    }
}
