//! The models and the baseline side by side, best first.

use yew::prelude::*;

use crate::state::score::ScoreAction;
use crate::state::score::cards::{
    ComparisonVerdict, DifferenceCell, INDEPENDENCE_NOTE, RankingCard, RankingRow,
};
use crate::ui::controls::{FractionBar, render_value};
use crate::ui::editor::Editor;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub card: RankingCard,
    pub comparison: Option<ComparisonVerdict>,
}

#[component]
pub fn RankingTable(Props { editor, card, comparison }: &Props) -> Html {
    html! {
        <div class="standings">
            if let Some(ComparisonVerdict { headline: verdict, detail }) = comparison {
                <p class="ruling"><b>{verdict}</b>{" "}{detail}</p>
            }
            <div class="ranking">
                <table class="plain">
                    <caption class="visually-hidden">{&card.caption}</caption>
                    <thead>
                        <tr>
                            <th>{"Model"}</th>
                            <th>{&card.headings[0]}</th>
                            <th>{&card.difference_heading}</th>
                            for heading in &card.headings[1..] {
                                <th>{heading}</th>
                            }
                        </tr>
                    </thead>
                    <tbody>{for card.rows.iter().map(|ranking_row| render_row(editor, card, ranking_row))}</tbody>
                </table>
            </div>
            if card.has_intervals {
                <p class="assumption">{INDEPENDENCE_NOTE}</p>
            }
        </div>
    }
}

/// Each cell repeats its heading for narrow screens, on which a row is laid out as a block.
fn render_row(editor: &Editor, card: &RankingCard, row: &RankingRow) -> Html {
    let name = html! {
        <><span class="rank">{&row.rank}</span>{" "}<span class="name">{&row.name}</span></>
    };
    html! {
        <tr class={classes!(row.column.is_none().then_some("baseline"))}>
            <th scope="row">
                if let Some(column) = row.column {
                    <label class="check" title="Show its residuals">
                        <input type="radio" name="examined" checked={row.is_active} onchange={editor.action_callback(ScoreAction::SetActiveModel(column))} />
                        {name}
                    </label>
                } else {
                    <span class="check">{name}</span>
                }
            </th>
            <td class="ranked">
                <div><span class="label">{&card.headings[0]}</span><FractionBar fraction={row.bar_fraction} />{render_value(&row.values[0])}</div>
            </td>
            <td class="gap">
                if let Some(DifferenceCell { estimate: size, interval, is_inconclusive: is_too_close }) = &row.difference {
                    <div>
                        <span class="label">{"Behind by"}</span>
                        if *is_too_close {
                            <span class="too-close">{"too close to call"}</span>
                        }
                        {render_value(size)}
                        if !size.unit.is_empty() {
                            <span translate="no">{format!(" {}", size.unit)}</span>
                        }
                        if let Some(interval) = interval {
                            <span class="muted">{format!(" ({interval})")}</span>
                        }
                    </div>
                }
            </td>
            for (heading, figure) in card.headings.iter().zip(&row.values).skip(1) {
                <td class="other"><div><span class="label">{heading}</span>{render_value(figure)}</div></td>
            }
        </tr>
    }
}
