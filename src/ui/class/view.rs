//! The class view: every student's submission on one plot.

use yew::prelude::*;

use super::board::{ClassBoard, RevealState};
use super::collector::SubmissionCollector;
use super::results_menu::ResultsMenu;
use crate::core::numeric::Shared;
use crate::state::class::cards::{
    ClassSummary, SubmissionIssue, build_results_sheet, list_submission_issues,
};
use crate::state::class::{ClassResults, create_results_document, format_point_limit_error};
use crate::state::display::FormattedValue;
use crate::state::document::{ClassAction, Classroom, Exercise, RevealStage};
use crate::ui::controls::{render_checkbox, render_equation, render_labelled_value, render_value};
use crate::ui::editor::Editor;
use crate::ui::fit_runner::FitRunner;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub title: AttrValue,
    pub exercise: Exercise,
    pub classroom: Classroom,
}

#[component]
pub fn ClassView(Props { editor, title, exercise, classroom }: &Props) -> Html {
    let start = &exercise.initial_state;
    let (render, shows_names) = (use_force_update(), use_state(|| false));
    let results = use_memo((start.clone(), exercise.nonce, classroom.submissions.clone()), |_| {
        ClassResults::new(exercise).map(Shared::new)
    });
    let step = Option::as_ref(&results)
        .map_or(RevealStage::Lines, |results| results.clamp_stage(classroom.stage));
    // The points have a separate editor, in which the best fit is computed.
    let stage_editor =
        use_memo((start.clone(), step == RevealStage::TestSet), |(start, shows_all)| {
            Editor::new(
                &|_| create_results_document(start, *shows_all),
                Callback::from(move |()| render.force_update()),
            )
        });
    let back_button = html! {
        <button type="button" class="small for-teacher" onclick={editor.action_callback(ClassAction::SetOpen(false))}>{"Back to Fit"}</button>
    };
    let Some((results, analysis)) = Option::clone(&results).zip(stage_editor.analysis()) else {
        return html! { <div class="refusal"><p role="alert">{format_point_limit_error()}</p>{back_button}</div> };
    };
    let (summary, shows_average) =
        (ClassSummary::new(&results, &analysis, step), !classroom.hides_average);
    let (names_setter, has_submissions) = (shows_names.setter(), !classroom.submissions.is_empty());
    let (export_results, export_analysis) = (results.clone(), analysis.clone());
    let header = html! {
        <div class="class-head">
            <h2><span class="for-teacher"><bdi>{title}</bdi>{": "}</span>{render_value(&summary.count)}</h2>
            <div class="tools switches">
                {render_checkbox("Class average", shows_average, editor.map_callback(ClassAction::ShowAverage))}
                {render_checkbox("Names", *shows_names, Callback::from(move |is_on| names_setter.set(is_on)))}
                {back_button}
            </div>
        </div>
    };
    let collector = html! {
        <>
            {render_problem_list(editor, list_submission_issues(&results, *shows_names))}
            <SubmissionCollector>
                if has_submissions {
                    <ResultsMenu {editor} get_rows={Callback::from(move |()| build_results_sheet(&export_results, &export_analysis))} />
                }
            </SubmissionCollector>
        </>
    };
    html! {
        <>
            <ClassBoard
                {editor}
                {header}
                stage_buttons={render_stage_buttons(editor, &results, step)}
                summary={render_summary_card(summary)}
                {collector}
                reveal_state={RevealState { results, analysis: analysis.clone(), stage: step, shows_average, shows_names: *shows_names }}
            />
            <FitRunner editor={&*stage_editor} {analysis} />
        </>
    }
}

fn render_stage_buttons(editor: &Editor, results: &ClassResults, current: RevealStage) -> Html {
    html! {
        <div class="steps" role="group" aria-label="Reveal">
            <span class="muted" aria-hidden="true">{"Reveal"}</span>
            for step in RevealStage::ALL.into_iter().filter(|&step| results.clamp_stage(step) == step) {
                <button
                    type="button"
                    class={(step < current).then_some("passed")}
                    aria-pressed={(step == current).to_string()}
                    onclick={editor.action_callback(ClassAction::Reveal(step))}
                >{step.name()}</button>
            }
        </div>
    }
}

fn render_summary_card(summary: ClassSummary) -> Html {
    // The test score replaces the training score, since the ranking then uses it.
    let render_scores = |training: FormattedValue, test: Option<FormattedValue>| {
        html! {
            <>
                <span hidden={test.is_some()}>{render_labelled_value(&training, "strong")}</span>
                if let Some(readout) = test { {render_labelled_value(&readout, "strong")} }
            </>
        }
    };
    let [average_test, best_test] = summary.test_mse;
    html! {
        <div class="card class-summary" aria-live="polite">
            <div>
                <p class="ruling">{summary.headline}</p>
                <p>{summary.messages.join(" ")}</p>
            </div>
            <div hidden={!summary.shows_mse && summary.best.is_none()}>
                <div class="scores" hidden={!summary.shows_mse}>
                    <b class="amber">{"Class average"}</b>
                    {render_scores(summary.mse, average_test)}
                </div>
                if let Some((equations, mse)) = summary.best {
                    <div class="scores">
                        if summary.has_long_equation {
                            <details><summary><b class="best">{"Best fit"}</b></summary>{render_equation(&equations.primary)}</details>
                        } else {
                            <span><b class="best">{"Best fit "}</b>{render_equation(&equations.primary)}</span>
                        }
                        {render_scores(mse, best_test)}
                    </div>
                }
            </div>
        </div>
    }
}

fn render_problem_list(editor: &Editor, problems: Vec<SubmissionIssue>) -> Html {
    html! {
        if !problems.is_empty() {
            <ul class="class-problems for-teacher" aria-label="To check">
                for SubmissionIssue { message, fix } in problems {
                    <li>
                        <span>{message}</span>
                        if let Some((label, action)) = fix {
                            <button type="button" class="small" data-once="" onclick={editor.action_callback(action)}>{label}</button>
                        }
                    </li>
                }
            </ul>
        }
    }
}
