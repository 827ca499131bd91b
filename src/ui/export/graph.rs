//! The "Graph to hand in" dialog: title, axis labels, limits, optional parts and a preview.

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::png::{copy_png, paint_export};
use crate::core::numeric::Axis;
use crate::plot::export::{ExportLayout, build_export_layout};
use crate::state::document::{Gesture, GraphPart};
use crate::state::fit::FitAction;
use crate::state::fit::cards::ChartField;
use crate::ui::controls::{Dialog, render_checkbox};
use crate::ui::editor::Editor;
use crate::ui::field::{TextEntry, TextField};

const COPY_FAILED_MESSAGE: &str =
    "This browser won’t copy a picture for the page. Save it instead.";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub on_save_png: Callback<()>,
    pub on_save_svg: Callback<()>,
    pub on_close: Callback<()>,
}

fn build_layout(editor: &Editor) -> ExportLayout {
    let session = editor.session();
    build_export_layout(session.document(), &session.memo)
}

#[component]
pub fn GraphDialog(props: &Props) -> Html {
    let (editor, canvas, status) = (&props.editor, use_node_ref(), use_state(String::new));
    let (preview_editor, preview) = (editor.clone(), canvas.clone());
    use_effect_with(editor.document(), move |_| {
        preview.cast().and_then(|canvas| paint_export(&canvas, &build_layout(&preview_editor)));
    });
    let Some(analysis) = editor.analysis() else {
        return Html::default();
    };
    let field = |field: ChartField| {
        let ((value, default_text), editor, status) = (
            field.get_value_and_placeholder(&editor.document(), &analysis),
            editor.clone(),
            status.setter(),
        );
        let on_entry = Callback::from(move |entry| {
            let (TextEntry::Draft(text) | TextEntry::Commit(text)) = &entry;
            let action = editor
                .analysis()
                .map_or(Err(String::new()), |current| field.parse_input(&current, text));
            let result = action.map(|action| editor.apply_gesture(Gesture::Typing, action));
            // The error is shown here, because the page's notice bar is behind the dialog.
            let is_done = matches!(entry, TextEntry::Commit(_));
            status.set(result.clone().err().filter(|_| is_done).unwrap_or_default());
            if is_done {
                editor.commit_gesture();
            }
            result
        });
        html! { <label class="labelled"><span>{field.name()}</span><TextField name={field.name()} {value} placeholder={default_text} {on_entry} /></label> }
    };
    let render_part = |part: GraphPart| {
        let (editor, status) = (editor.clone(), status.setter());
        let on_toggle = Callback::from(move |is_included| {
            editor.apply(FitAction::SetGraphPart(part, is_included));
            // This also renders the dialog again, and so the preview.
            status.set(String::new());
        });
        render_checkbox(part.label(), analysis.settings.includes_graph_part(part), on_toggle)
    };
    let (copy_editor, status_setter) = (editor.clone(), status.setter());
    let on_copy = move |_| {
        let (copy_result, status_setter) =
            (copy_png(&build_layout(&copy_editor)), status_setter.clone());
        spawn_local(async move {
            status_setter
                .set(if copy_result.await { "Picture copied." } else { COPY_FAILED_MESSAGE }.into())
        });
    };
    html! {
        <Dialog title="Graph to hand in" class="graph" on_close={&props.on_close}>
            <div class="graph-maker">
                <div class="stack">
                    {field(ChartField::Title)}
                    for axis in Axis::BOTH {
                        {field(ChartField::Label(axis))}
                        <div class="field-row">{field(ChartField::AxisMin(axis))}{field(ChartField::AxisMax(axis))}</div>
                    }
                    <fieldset class="graph-parts">
                        <legend>{"Include"}</legend>
                        {for GraphPart::ALL.map(render_part)}
                    </fieldset>
                    <div class="tools">
                        <button type="button" class="primary" onclick={on_copy}>{"Copy picture"}</button>
                        <button type="button" onclick={props.on_save_png.reform(|_| ())}>{"Save PNG"}</button>
                        <button type="button" onclick={props.on_save_svg.reform(|_| ())}>{"Save SVG"}</button>
                    </div>
                    <p role="status">{&*status}</p>
                </div>
                <canvas ref={canvas} role="img" aria-label="Preview of the graph"></canvas>
            </div>
        </Dialog>
    }
}
