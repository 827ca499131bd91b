//! The table of answers.

use std::cmp::Ordering;
use std::rc::Rc;

use web_sys::HtmlElement;
use yew::prelude::*;

use crate::core::text::format_count;
use crate::state::class::cards::ClassRanking;
use crate::ui::browser::find_element;
use crate::ui::controls::{render_checkbox, render_equation};

/// Rows are shown this many at a time, because laying out a thousand blocks the page.
const PAGE_ROW_COUNT: usize = 100;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub ranking: Rc<ClassRanking>,
    pub hovered: Option<usize>,
    pub on_hover: Callback<Option<usize>>,
    pub on_delete: Callback<usize>,
}

#[derive(PartialEq, Properties)]
struct RowsProps {
    ranking: Rc<ClassRanking>,
    row_count: usize,
    shows_equations: bool,
    on_hover: Callback<Option<usize>>,
    on_delete: Callback<usize>,
}

fn render_rank_change(rank_change: isize) -> Html {
    let (arrow, direction) = match rank_change.cmp(&0) {
        Ordering::Greater => ("▲", "up"),
        Ordering::Less => ("▼", "down"),
        Ordering::Equal => return Html::default(),
    };
    html! { <small role="img" aria-label={format!("{direction} {}", rank_change.abs())}>{format!(" {arrow}{}", rank_change.abs())}</small> }
}

#[component]
fn AnswerRows(props: &RowsProps) -> Html {
    html! {
        <tbody>
            for (row, answer) in props.ranking.rows.iter().take(props.row_count).map(|row| (row, row.answer_index)) {
                <tr
                    data-answer={answer.to_string()}
                    onpointerenter={props.on_hover.reform(move |_| Some(answer))}
                    onfocusin={props.on_hover.reform(move |_| Some(answer))}
                >
                    <td>{&row.rank}{render_rank_change(row.rank_change)}</td>
                    <td title={(!props.shows_equations).then(|| row.equation.to_string())}>
                        if let Some(name) = &row.name {
                            <bdi>{name}</bdi>{" "}
                        }
                        if props.shows_equations {
                            {render_equation(&row.equation)}
                        } else if let Some(model_name) = &row.model_name {
                            <span class="muted">{model_name}</span>
                        }
                    </td>
                    for score in &row.scores {
                        <td class="class-score">{score}</td>
                    }
                    <td class="for-teacher">
                        <button type="button" class="icon" data-once="" aria-label={format!("Delete {}", row.label)} onclick={props.on_delete.reform(move |_| answer)}>{"×"}</button>
                    </td>
                </tr>
            }
        </tbody>
    }
}

/// Highlights the row of `answer` and scrolls only the table to it, without a slow re-render.
fn highlight_row(scroller: &NodeRef, answer: usize) -> Option<HtmlElement> {
    let row = find_element(scroller, &format!("[data-answer='{answer}']"))?;
    let scroller: HtmlElement = scroller.cast()?;
    row.set_class_name("lit");
    let (top, visible_height) =
        (row.offset_top() - scroller.scroll_top(), scroller.client_height());
    let is_out_of_view =
        top < row.offset_height() / 2 || top + row.offset_height() > visible_height;
    if is_out_of_view && scroller.matches(":hover") != Ok(true) {
        scroller.set_scroll_top(row.offset_top() - visible_height / 2);
    }
    Some(row)
}

#[component]
pub fn RankingTable(props: &Props) -> Html {
    let (scroller, ranking) = (use_node_ref(), &props.ranking);
    let (is_expanded, row_limit) = (use_state(|| false), use_state(|| PAGE_ROW_COUNT));
    let (row_count, total) = (*row_limit, ranking.rows.len());
    use_effect_with(
        (scroller.clone(), props.hovered, ranking.clone()),
        |(scroller, hovered, _)| {
            let row = hovered.and_then(|answer| highlight_row(scroller, answer));
            move || row.into_iter().for_each(|row| row.set_class_name(""))
        },
    );
    let shows_equations = *is_expanded || !ranking.has_long_equations;
    let set_expanded = is_expanded.setter();
    html! {
        <div ref={scroller} class="card class-ranking" role="region" aria-label="The class’s lines" tabindex="0" onpointerleave={props.on_hover.reform(|_| None)}>
            <table class={(!shows_equations).then_some("compact")}>
                <thead>
                    <tr>
                        <th>{ranking.rank_heading}</th>
                        <th>
                            if ranking.has_long_equations {
                                {render_checkbox("Equations", *is_expanded, Callback::from(move |is_on| set_expanded.set(is_on)))}
                            } else {
                                {"Line"}
                            }
                        </th>
                        for heading in &ranking.score_headings {
                            <th class="class-score">{heading}</th>
                        }
                        <td class="for-teacher" />
                    </tr>
                </thead>
                <AnswerRows {ranking} {row_count} {shows_equations} on_hover={&props.on_hover} on_delete={&props.on_delete} />
            </table>
            if total > row_count {
                <p class="class-more">
                    <button type="button" class="link" onclick={move |_| row_limit.set(row_count + PAGE_ROW_COUNT)}>
                        {format!("Show more than these {} of {}", format_count(row_count), format_count(total))}
                    </button>
                </p>
            }
        </div>
    }
}
