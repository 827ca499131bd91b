//! The Data menu's button that opens Fit's curves in the Score view.

use yew::prelude::*;

use crate::state::score::create_score_document;
use crate::ui::editor::Editor;
use crate::ui::notices::use_notifier;
use crate::ui::saved::use_tab;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
}

#[component]
pub fn ScoreLinesButton(props: &Props) -> Html {
    let (editor, tab, notifier) = (props.editor.clone(), use_tab(), use_notifier());
    let rules = editor.document().rules();
    let onclick = move |_| match editor.analysis().map(|analysis| create_score_document(&analysis))
    {
        Some(Ok(document)) => tab.update_workspace(|workspace| workspace.open(document)),
        Some(Err(reason)) => notifier.show_error(reason),
        None => {}
    };
    html! {
        if rules.allows_scoring() {
            <button type="button" {onclick}>{"Score these lines"}</button>
        }
    }
}
