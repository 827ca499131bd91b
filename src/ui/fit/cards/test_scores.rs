//! Each curve's MSE on the training set and on the test set.

use yew::prelude::*;

use crate::state::fit::cards::TestScores;
use crate::ui::controls::render_value;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scores: TestScores,
}

#[component]
pub fn TestScoreTable(Props { scores }: &Props) -> Html {
    if scores.rows.is_empty() {
        return html! { <p class="note">{"There are too few points to hold any back, or no curve to score."}</p> };
    }
    html! {
        <table class="plain test-scores">
            <thead><tr>for heading in &scores.headings { <th scope="col">{heading}</th> }</tr></thead>
            <tbody>
                for (curve_id, name, readouts) in &scores.rows {
                    <tr>
                        <th scope="row" class={curve_id.id()}>{name}</th>
                        for readout in readouts { <td>{render_value(readout)}</td> }
                    </tr>
                }
            </tbody>
        </table>
    }
}
