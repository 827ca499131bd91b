//! The uncertainties of the other inputs of a calculated y.

use yew::prelude::*;

use crate::core::numeric::Shared;
use crate::state::fit::FitAnalysis;
use crate::state::fit::cards::{InputUncertaintyControls, SelectOptions};
use crate::ui::controls::Select;
use crate::ui::editor::Editor;
use crate::ui::field::{TextField, create_entry_callback};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Shared<FitAnalysis>,
}

#[component]
pub fn InputUncertaintyRow(Props { editor, analysis }: &Props) -> Html {
    let render_controls = |InputUncertaintyControls { name, select, field }| {
        let SelectOptions { labels, actions, selected_index, .. } = select;
        let on_select = editor.map_callback(move |index: usize| actions[index].clone());
        let field = field.map(|field| {
            let parser = field.clone();
            let on_entry = create_entry_callback(editor, move |text| parser.parse_input(text));
            html! {
                <>
                    <TextField name={format!("± of {name}")} value={field.text} placeholder={field.placeholder} {on_entry} />
                    <span class="muted" translate="no">{field.caption.unwrap_or_default()}</span>
                </>
            }
        });
        html! {
            <span class="uncertainty">
                <span class="muted" translate="no">{format!("{name} ±")}</span>
                if labels.len() > 1 {
                    <Select name={format!("Source of the ± of {name}")} options={labels} selected={selected_index} {on_select} />
                }
                {field}
            </span>
        }
    };
    html! {
        <div class="tools input-uncertainties">
            <span class="muted">{"The error bars also carry"}</span>
            {for InputUncertaintyControls::list(analysis).into_iter().map(render_controls)}
        </div>
    }
}
