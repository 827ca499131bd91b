//! The banner above an exercise or an embedded view.

use web_sys::Element;
use yew::prelude::*;

use crate::state::document::ExerciseSpec;
use crate::state::workspace::Workspace;
use crate::ui::browser::focus_main;
use crate::ui::saved::issuer_storage::clear_issuer;
use crate::ui::saved::use_tab;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub spec: ExerciseSpec,
    pub is_embedded: bool,
    /// True if the view shows a figure opened from an embedded lesson.
    pub has_lesson_link: bool,
    /// Set while the visible answer is from an earlier visit, and so possibly another student's.
    pub resumed_notice: Option<String>,
}

#[component]
pub fn Banner(props: &Props) -> Html {
    let tab = use_tab();
    let (title, instruction) = (props.spec.title.trim(), props.spec.instruction.trim());
    let on_leave = {
        let tab = tab.clone();
        move |_| {
            tab.update_workspace(Workspace::leave_exercise);
            focus_main();
        }
    };
    let resumed_notice = props.resumed_notice.as_ref().map(|text| {
        html! {
            <div class="resumed">
                <span role="status">{text}</span>
                <button type="button" class="small primary" onclick={tab.workspace_callback(|workspace| { clear_issuer(); workspace.start_afresh() })}>{"Start afresh"}</button>
                <button type="button" class="small" onclick={tab.workspace_callback(Workspace::keep_resumed_answer)}>{"It’s mine"}</button>
            </div>
        }
    });
    let href = tab.workspace().to_standalone_fragment();
    // `href` is updated when the link is used, not on every frame of a drag.
    let update_href = Callback::from(move |event: Event| {
        let link: Element = event.target_unchecked_into();
        let _ = link.set_attribute("href", &tab.workspace().to_standalone_fragment());
    });
    html! {
        <section class="banner" aria-label="About this view">
            <div>
                {match (title, props.is_embedded) {
                    ("", true) => html! { <h1 class="visually-hidden">{"MSE Lab"}</h1> },
                    ("", false) => html! { <h2>{"Exercise"}</h2> },
                    (title, true) => html! { <h1>{title}</h1> },
                    (title, false) => html! { <h2>{title}</h2> },
                }}
                if !instruction.is_empty() {
                    <p>{instruction}</p>
                }
            </div>
            if props.has_lesson_link {
                <a href="#embed/learn">{"Back to the lesson"}</a>
            }
            if props.is_embedded {
                <a
                    {href}
                    target="_blank"
                    rel="noopener"
                    onclick={update_href.reform(MouseEvent::into)}
                    onpointerup={update_href.reform(PointerEvent::into)}
                    oncontextmenu={update_href.reform(MouseEvent::into)}
                >{"Open in MSE Lab"}</a>
            } else {
                <button type="button" class="small" onclick={on_leave}>{"Leave the exercise"}</button>
            }
            {resumed_notice}
        </section>
    }
}
