//! The Help dialog, which shows the pages that manual/ builds from docs/.

use wasm_bindgen_futures::spawn_local;
use web_sys::Element;
use yew::prelude::*;

use super::browser::{fetch_text, find_element, focus_without_scrolling};
use super::controls::Dialog;
use crate::core::numeric::Shared;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// A page's file name and optional fragment. Each click on a link gives a distinct value.
    pub address: Shared<String>,
    pub on_close: Callback<()>,
}

/// Returns the content of the page's `<main>`. `None` if a host has sent another page instead.
async fn fetch_page(path: &str) -> Option<String> {
    let html = fetch_text(path).await?;
    let (_, rest) = html.split_once(r#"<main class="manual">"#)?;
    Some(rest.split_once("</main>")?.0.into())
}

/// Puts `html` into `root`, and scrolls to the heading `id`, which may be empty.
fn show_page(root: &NodeRef, html: &str, id: &str) -> Option<()> {
    root.cast::<Element>()?.set_inner_html(html);
    focus_without_scrolling(find_element(root, "article"));
    let heading = find_element(root, &format!("[id='{id}']"))?;
    heading.set_class_name("target");
    heading.scroll_into_view();
    Some(())
}

#[component]
pub fn HelpDialog(Props { address, on_close }: &Props) -> Html {
    let (root, has_failed, attempt) = (use_node_ref(), use_state(|| false), use_state(|| 0));
    // The number of requests so far, so that a late response does not replace a newer page.
    let request_count = use_mut_ref(|| 0);
    let (page_root, failure) = (root.clone(), has_failed.setter());
    use_effect_with((address.clone(), *attempt), move |(address, _)| {
        *request_count.borrow_mut() += 1;
        let (address, request_number) = (address.clone(), *request_count.borrow());
        spawn_local(async move {
            let (path, id) = address.split_once('#').unwrap_or((address.as_str(), ""));
            let html = fetch_page(path).await;
            if request_number == *request_count.borrow() {
                failure.set(html.is_none());
                html.and_then(|html| show_page(&page_root, &html, id));
            }
        });
    });
    html! {
        <Dialog title="Help" class="help-dialog" {on_close}>
            <div class="refusal" hidden={!*has_failed}>
                if *has_failed {
                    <p role="alert">{"This page of Help could not be loaded. Check your connection."}</p>
                    <button type="button" onclick={move |_| attempt.set(*attempt + 1)}>{"Try again"}</button>
                }
            </div>
            <div ref={root} class="manual" />
        </Dialog>
    }
}
