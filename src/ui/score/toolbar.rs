//! Choosing the data, its columns and the measure to rank by.

use std::rc::Rc;

use yew::prelude::*;

use super::add_predictions::PredictionImporter;
use crate::core::measures::Measure;
use crate::core::text::format_count;
use crate::state::document::{DocumentId, ScoreSettings};
use crate::state::score::{ScoreAction, ScoreAnalysis};
use crate::ui::controls::{Select, render_checkbox};
use crate::ui::data::DataPicker;
use crate::ui::editor::Editor;

/// With more candidate columns than this, the checkboxes go in a `<details>` element.
const MAX_INLINE_COLUMNS: usize = 4;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Rc<ScoreAnalysis>,
    pub document_id: DocumentId,
}

#[component]
pub fn ScoreToolbar(Props { editor, analysis, document_id }: &Props) -> Html {
    let (dataset, settings, is_editable) =
        (&analysis.dataset, &analysis.settings, !analysis.rules.lock_data);
    let numeric = dataset.table.list_numeric_columns();
    html! {
        <div class="tools">
            if is_editable {
                <DataPicker document_id={document_id.clone()} dataset={dataset.clone()} />
                <PredictionImporter {editor} document_id={document_id.clone()} />
                if ScoreSettings::can_add_model(&dataset.table) {
                    <button type="button" onclick={editor.action_callback(ScoreAction::AddModel)}>{"Add a model"}</button>
                }
                <Select
                    caption="Actual"
                    name="Actual column"
                    options={Vec::from_iter(numeric.iter().map(|&index| analysis.column(index).label()))}
                    selected={numeric.partition_point(|&index| index < settings.actual)}
                    on_select={editor.map_callback(move |option: usize| ScoreAction::SetActual(numeric[option]))}
                />
            }
            <Select
                caption="Rank by"
                name="Rank by"
                options={Vec::from(Measure::ALL.map(|measure| measure.name().to_owned()))}
                selected={settings.rank_by as usize}
                on_select={editor.map_callback(|index: usize| ScoreAction::RankBy(Measure::ALL[index]))}
            />
            if is_editable {
                {render_model_checkboxes(editor, analysis)}
            }
        </div>
    }
}

fn render_model_checkboxes(editor: &Editor, analysis: &ScoreAnalysis) -> Html {
    let (columns, settings) = (analysis.dataset.table.list_numeric_columns(), &analysis.settings);
    let checkboxes = html! {
        for index in columns.iter().copied().filter(|&index| index != settings.actual) {
            {render_checkbox(&analysis.column(index).name, settings.predicted.contains(&index), editor.action_callback(ScoreAction::ToggleModel(index)))}
        }
    };
    match (settings.predicted.len(), columns.len() - 1) {
        // With two columns, selecting the actual column determines the predicted one.
        (0, 0) | (1, 1) => Html::default(),
        (_, ..=MAX_INLINE_COLUMNS) => html! {
            <div class="models" role="group" aria-label="Prediction columns">
                <span class="muted">{"Predictions"}</span>
                {checkboxes}
            </div>
        },
        (selected, available) => html! {
            <details>
                <summary>{format!("Predictions: {} of {} columns", format_count(selected), format_count(available))}</summary>
                <div class="tools">
                    <button type="button" onclick={editor.action_callback(ScoreAction::SetAllModels(true))}>{"Tick all"}</button>
                    <button type="button" onclick={editor.action_callback(ScoreAction::SetAllModels(false))}>{"Tick none"}</button>
                </div>
                <div class="models many" role="group" aria-label="Prediction columns">{checkboxes}</div>
            </details>
        },
    }
}
