//! The panel that the Share button opens.

use yew::prelude::*;

use super::file_fallback::FileFallback;
use super::snippet::{CopyableText, copy_text, get_page_url};
use crate::state::saved::ShareScope;
use crate::state::saved::share::{ShareLinks, ShareOutput};
use crate::ui::controls::render_checkbox;
use crate::ui::saved::use_tab;

#[component]
pub fn SharePanel() -> Html {
    let tab = use_tab();
    let (scope, status) = (use_state(ShareScope::default), use_state(String::new));
    let document = tab.editor().map(|editor| editor.document());
    let sharing =
        document.as_ref().map(|document| ShareOutput::new(document, *scope, &get_page_url()));
    let links = match &sharing {
        Some(sharing) => sharing.links.clone(),
        None => Some(ShareLinks::new(tab.workspace().route().target.clone(), "", &get_page_url())),
    };
    let on_status = {
        let status = status.setter();
        Callback::from(move |text| status.set(text))
    };
    let (initial_links, report_status) = (links.clone(), on_status.clone());
    use_effect_with((), move |()| {
        initial_links
            .into_iter()
            .for_each(|links| copy_text("Link", &links.link, report_status.clone()))
    });
    let on_scope_change = {
        let (scope, on_status) = (scope.setter(), on_status.clone());
        Callback::from(move |is_on| {
            scope.set(if is_on { ShareScope::AllColumns } else { ShareScope::UsedColumns });
            on_status.emit("Changed: copy it again.".into());
        })
    };
    html! {
        <>
            <p role="status">{(*status).clone()}</p>
            if let Some(links) = &links {
                <CopyableText name="Link" text={links.link.clone()} on_status={&on_status} />
                if let Some(warning) = links.warning {
                    <p class="muted">{warning}</p>
                }
            } else if let Some(sharing) = sharing.clone() {
                <FileFallback {sharing} />
            }
            if let Some(sharing) = &sharing {
                <p class="muted">{&sharing.content_summary}</p>
                if sharing.has_optional_data {
                    {render_checkbox("Also the other columns and the names", *scope == ShareScope::AllColumns, on_scope_change)}
                }
            }
            if let Some(links) = links {
                <CopyableText name="Embed code" text={links.embed_code} {on_status} />
            }
            if document.is_some_and(|document| document.classroom().is_some()) {
                <p class="muted">{"This is your own view. The students’ is under Class → Set an exercise."}</p>
            }
        </>
    }
}
