//! The header. Its properties do not change during a drag, so it does not re-render then.

use yew::prelude::*;

use crate::state::document::View;
use crate::state::glossary::CONTENTS_ADDRESS;
use crate::state::workspace::SaveWarning;
use crate::ui::class::ClassMenu;
use crate::ui::controls::Menu;
use crate::ui::editor::Editor;
use crate::ui::export::ExportMenu;
use crate::ui::lazy::lazy;
use crate::ui::saved::UnsavedIndicator;
use crate::ui::share::SharePanel;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// `None` in Learn.
    pub view: Option<View>,
    /// `None` in Learn, and while the view's data is being read.
    pub editor: Option<Editor>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub is_student: bool,
    pub can_export: bool,
    pub save_status: Option<SaveWarning>,
}

pub fn get_view_name(view: Option<View>) -> &'static str {
    view.map_or("Learn", View::name)
}

/// Uses `aria-disabled`: `disabled` would drop the keyboard focus at the end of the history.
fn render_history_button(
    name: &'static str,
    is_enabled: bool,
    editor: &Editor,
    handler: fn(&Editor),
) -> Html {
    let editor = editor.clone();
    html! {
        <button
            type="button"
            class="step"
            title={name}
            aria-disabled={(!is_enabled).then_some("true")}
            onclick={move |_| handler(&editor)}
        ><span>{name}</span></button>
    }
}

#[component]
pub fn Header(props: &Props) -> Html {
    let expansion = use_state(|| false);
    let is_expanded = *expansion;
    let toggle_more = move |_| expansion.set(!is_expanded);
    html! {
        <header class="masthead">
            <h1>{"MSE Lab"}</h1>
            <nav aria-label="Views">
                for view in [Some(View::Fit), None, Some(View::Score)] {
                    <a href={format!("#{}", get_view_name(view).to_ascii_lowercase())} aria-current={(view == props.view).then_some("page")}>
                        {get_view_name(view)}
                    </a>
                }
            </nav>
            <UnsavedIndicator save_status={props.save_status.clone()} />
            <div class="actions">
                if let Some(editor) = &props.editor {
                    {render_history_button("Undo", props.can_undo, editor, Editor::undo)}
                }
                <button type="button" class="more" aria-expanded={is_expanded.to_string()} onclick={toggle_more}>{"More"}</button>
                // On a phone, this is a second row that "More" shows.
                <div class="more-actions">
                    if let Some(editor) = &props.editor {
                        {render_history_button("Redo", props.can_redo, editor, Editor::redo)}
                    }
                    if let Some(editor) = props.editor.as_ref().filter(|_| !props.is_student) {
                        <ClassMenu key={format!("Class in {}", get_view_name(props.view))} {editor} />
                    }
                    if props.editor.is_some() || props.view.is_none() {
                        <Menu key={get_view_name(props.view)} name="Share" class="share-panel">{lazy!(tools: <SharePanel />)}</Menu>
                    }
                    if let Some(editor) = props.editor.as_ref().filter(|_| props.can_export) {
                        <ExportMenu {editor} />
                    }
                </div>
                <a class="button help" href={CONTENTS_ADDRESS}><span>{"Help"}</span></a>
            </div>
        </header>
    }
}
