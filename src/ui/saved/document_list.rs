//! The "My work" dialog, which lists the saved documents, and the indicator for unsaved ones.

use yew::prelude::*;

use super::backup::save_backup;
use super::issuer_storage::clear_issuer;
use super::lesson_storage::{clear_progress, load_progress, save_progress};
use super::tab::{use_saved_items, use_tab};
use crate::state::document::MAX_TITLE_CHARS;
use crate::state::lesson::LessonProgress;
use crate::state::saved::ItemId;
use crate::state::workspace::{ListItem, SaveWarning, Workspace};
use crate::ui::browser::{find_element, focus_element, get_target_input};
use crate::ui::controls::Dialog;
use crate::ui::lazy::lazy;
use crate::ui::notices::use_notifier;

#[derive(PartialEq, Properties)]
pub struct DialogProps {
    pub on_close: Callback<()>,
}

#[component]
pub fn DocumentListDialog(props: &DialogProps) -> Html {
    let (tab, items, body) = (use_tab(), use_saved_items(), use_node_ref());
    let is_confirming = use_state(|| false);
    let (save_status, deletion) = {
        let workspace = tab.workspace();
        (workspace.save_warning(), workspace.deletion_status())
    };
    let cleanup_tab = tab.clone();
    use_effect_with((), |()| move || cleanup_tab.update_workspace(Workspace::release_deletions));
    // Each storage response replaces `items`, so this runs when a requested backup has been read.
    let (backup_tab, notifier, render) = (tab.clone(), use_notifier(), use_force_update());
    use_effect(move || {
        if let Some(document) = backup_tab.take_backup() {
            save_backup(document, notifier);
        }
    });
    let on_change = Callback::from(move |()| render.force_update());
    // Restore the focus, which is lost when the pressed button is removed.
    let container = body.clone();
    use_effect_with((deletion.clone(), *is_confirming), move |_| {
        focus_element(
            find_element(&container, ".next-step").or_else(|| find_element(&container, "button")),
        );
    });
    let set_confirming = |is_on: bool| {
        let is_confirming = is_confirming.clone();
        move |_| is_confirming.set(is_on)
    };
    let delete_all = {
        let (tab, is_confirming) = (tab.clone(), is_confirming.clone());
        move |_| {
            let progress = load_progress().serialise();
            clear_progress();
            clear_issuer();
            tab.update_workspace(|workspace| workspace.delete_all(progress));
            is_confirming.set(false);
        }
    };
    let undo_deletion = {
        let (tab, on_change) = (tab.clone(), on_change.clone());
        move |_| {
            tab.update_workspace(|workspace| {
                if let Some(progress) = workspace.undo_deletion() {
                    save_progress(&LessonProgress::parse(&progress));
                }
            });
            on_change.emit(());
        }
    };
    html! {
        <Dialog title="My work" class="my-work" on_close={&props.on_close}>
            <div ref={body} class="stack">
                if let Some(save_status) = save_status {
                    <div class="refusal">
                        <p>{save_status.error.message()}</p>
                        <button type="button" onclick={tab.workspace_callback(Workspace::save_again)}>{"Save again"}</button>
                    </div>
                }
                <div role="status">
                    if let Some((text, can_undo)) = deletion {
                        <p class="deleted">
                            {text}
                            if can_undo {
                                <button type="button" class="small next-step" data-once="" onclick={undo_deletion}>{"Undo delete"}</button>
                            }
                        </p>
                    }
                </div>
                if items.is_empty() {
                    <p class="muted">{"Nothing yet. Whatever you change is saved here, in this browser only."}</p>
                } else {
                    <ul>
                        for item in items.iter() {
                            <ItemRow key={item.id} item={item.clone()} on_open={&props.on_close} on_change={&on_change} />
                        }
                    </ul>
                }
                <footer class="tools">
                    if *is_confirming {
                        <p>{"Delete all of My work and the lesson’s answers? The browser’s own history may still hold addresses with the columns in use."}</p>
                        <button type="button" class="primary" data-once="" onclick={delete_all}>{"Delete everything"}</button>
                        <button type="button" onclick={set_confirming(false)}>{"Cancel"}</button>
                    } else {
                        <p class="muted">{"On a shared computer?"}</p>
                        <button type="button" data-once="" onclick={set_confirming(true)}>{"Delete all"}</button>
                    }
                </footer>
            </div>
        </Dialog>
    }
}

#[derive(PartialEq, Properties)]
struct RowProps {
    item: ListItem,
    on_open: Callback<()>,
    /// Re-renders the dialog after a request that leaves the list unchanged.
    on_change: Callback<()>,
}

#[component]
fn ItemRow(RowProps { item, on_open, on_change }: &RowProps) -> Html {
    let (tab, row, id) = (use_tab(), use_node_ref(), item.id);
    // `None` until the first rename, so that a row does not take the focus when it mounts.
    let is_renaming = use_state(|| None);
    let container = row.clone();
    use_effect_with(*is_renaming, move |is_renaming| match is_renaming {
        Some(true) => focus_element(find_element(&container, "input")),
        Some(false) => focus_element(find_element(&container, "button")),
        None => {}
    });
    let make_open_handler = |open: fn(&mut Workspace, ItemId)| {
        let (tab, on_open) = (tab.clone(), on_open.clone());
        move |_| {
            on_open.emit(());
            tab.update_workspace(|workspace| open(workspace, id));
        }
    };
    let set_renaming = |is_on: bool| {
        let is_renaming = is_renaming.clone();
        Callback::from(move |()| is_renaming.set(Some(is_on)))
    };
    let rename = {
        let tab = tab.clone();
        move |event: Event| {
            tab.update_workspace(|workspace| {
                workspace.rename(id, &get_target_input(&event).value())
            })
        }
    };
    let (title, stop_renaming) = (item.summary.title.clone(), set_renaming(false));
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            get_target_input(&event).set_value(&title);
        }
        if matches!(event.key().as_str(), "Enter" | "Escape") {
            event.prevent_default();
            let _ = get_target_input(&event).blur();
        }
    };
    let request_backup = {
        let (tab, on_change) = (tab.clone(), on_change.clone());
        move |_| {
            tab.update_workspace(|workspace| workspace.request_backup(id));
            on_change.emit(());
        }
    };
    let format_label = |verb: &str| format!("{verb} {}", item.label);
    html! {
        <li ref={row}>
            <div>
                if *is_renaming == Some(true) {
                    <input
                        type="text"
                        aria-label="Name"
                        maxlength={MAX_TITLE_CHARS.to_string()}
                        value={item.summary.title.clone()}
                        onfocus={|event: FocusEvent| get_target_input(&event).select()}
                        onchange={rename}
                        onblur={stop_renaming.reform(|_| ())}
                        {onkeydown}
                    />
                } else {
                    <button type="button" class="link" aria-label={format_label("Open")} onclick={make_open_handler(Workspace::open_item)}>{&item.label}</button>
                }
                <p class="muted">
                    if item.error.is_some() {
                        <b class="amber">{"Not saved"}</b>{" · "}
                    }
                    {format!("{} · {}", item.format_description(), item.format_age(tab.workspace().now_ms()))}
                </p>
            </div>
            <div class="tools">
                if item.summary.is_teacher_role == Some(true) {
                    <button type="button" class="small" aria-label={format_label("Link and QR code of")} onclick={make_open_handler(Workspace::show_exercise_link)}>{"Link and QR code"}</button>
                    <button type="button" class="small" data-once="" aria-label={format_label("Private backup of")} onclick={request_backup}>{"Private backup"}</button>
                }
                <button type="button" class="small" aria-label={format_label("Rename")} onclick={set_renaming(true).reform(|_| ())}>{"Rename"}</button>
                <button type="button" class="small" data-once="" aria-label={format_label("Duplicate")} onclick={tab.workspace_callback(move |workspace| workspace.duplicate(id))}>{"Duplicate"}</button>
                <button type="button" class="small" data-once="" aria-label={format_label("Delete")} onclick={tab.workspace_callback(move |workspace| workspace.delete(id))}>{"Delete"}</button>
            </div>
        </li>
    }
}

/// Says whether the visible exercise is in storage.
#[component]
pub fn ExerciseStorageNote() -> Html {
    let (tab, _) = (use_tab(), use_saved_items());
    let status = tab.workspace().describe_exercise_storage();
    match status {
        Ok(text) => html! { <p class="note">{text}</p> },
        Err(reason) => html! { <p class="refusal" role="alert">{reason}</p> },
    }
}

#[derive(PartialEq, Properties)]
pub struct IndicatorProps {
    pub save_status: Option<SaveWarning>,
}

/// A button that is visible while any document is unsaved, and opens the dialog with the error.
#[component]
pub fn UnsavedIndicator(props: &IndicatorProps) -> Html {
    let is_open = use_state(|| false);
    let set_open = |is_on: bool| {
        let is_open = is_open.clone();
        Callback::from(move |()| is_open.set(is_on))
    };
    html! {
        <>
            if let Some(save_status) = &props.save_status {
                <button type="button" class="not-saved small" title={save_status.error.message()} onclick={set_open(true).reform(|_| ())}>
                    {&save_status.label}
                </button>
            }
            if *is_open {
                {lazy!(tools: <DocumentListDialog on_close={set_open(false)} />)}
            }
        </>
    }
}
