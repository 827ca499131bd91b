//! Report: the best fit's statistics.

use yew::prelude::*;

use super::bootstrap::BootstrapPanel;
use super::derived::DerivedQuantities;
use crate::core::numeric::Shared;
use crate::state::display::FormattedValue;
use crate::state::document::DisplayToggle;
use crate::state::fit::cards::{GroupReport, GroupedReport, ReportRow, format_copied_report};
use crate::state::fit::{FitAction, FitAnalysis};
use crate::ui::controls::{
    render_equation, render_group_label, render_labelled_value, render_terms,
};
use crate::ui::editor::Editor;
use crate::ui::fit::choice::render_toggle;
use crate::ui::notices::use_notifier;
use crate::ui::share::copy_text;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Shared<FitAnalysis>,
}

fn render_statistic(readout: &FormattedValue) -> Html {
    let unlabelled = FormattedValue { label: String::new(), ..readout.clone() };
    html! { <span class="score">{render_terms(&readout.label)}{" "}{render_labelled_value(&unlabelled, "")}</span> }
}

fn render_estimates(rows: &[ReportRow]) -> Html {
    html! {
        <dl class="estimates">
            for row in rows.iter().filter(|row| !row.is_derived) {
                <dt>{&row.label}</dt>
                <dd>
                    <b>{&row.estimate}</b>
                    <span class="tests">
                        for test in &row.test_statistics { {render_labelled_value(test, "")} }
                        if let Some(interval) = &row.interval { <span class="score">{render_terms(interval)}</span> }
                        if let Some(estimate) = &row.scatter_estimate {
                            <span class="score">{"from the scatter: "}<span translate="no">{estimate}</span></span>
                        }
                    </span>
                </dd>
            }
        </dl>
    }
}

/// Renders one group's statistics, and those of its notes that are not in `common_notes`.
fn render_group(editor: &Editor, group: &GroupReport, common_notes: &[String]) -> Html {
    let heading = (group.name.as_ref())
        .map(|name| html! { <h3>{render_group_label(group.index, name)}</h3> });
    let report = match &group.report {
        Ok(report) => report,
        Err(reason) => {
            return html! { <div class="group-report">{heading}<p class="note">{*reason}</p></div> };
        }
    };
    let notes: Vec<&str> = report
        .notes
        .iter()
        .filter(|note| !common_notes.contains(note))
        .map(String::as_str)
        .collect();
    let content = html! {
        <>
            {render_estimates(&report.rows)}
            if let Some((formula, rows)) = &report.secondary {
                <p class="form-heading">
                    <span class="muted">{"Also written as "}</span>
                    {render_equation(formula)}
                </p>
                {render_estimates(rows)}
            }
            <p class="goodness">for readout in &report.summary { {render_statistic(readout)} }</p>
            if let Some(text) = &report.slope_description {
                <p>{text}</p>
            }
            if let Some(pattern) = report.pattern_warning {
                <p class="caution">
                    {pattern}{" "}
                    if report.shows_residuals {
                        {"See the residual plot."}
                    } else {
                        <button type="button" class="link" onclick={editor.action_callback(FitAction::SetToggle(DisplayToggle::Residuals, true))}>{"Show the residual plot"}</button>
                    }
                </p>
            }
            for warning in &report.warnings {
                <p class="caution">{warning}</p>
            }
            if !notes.is_empty() {
                <p class="note">{render_terms(&notes.join(" "))}</p>
            }
        </>
    };
    match heading {
        Some(heading) => html! {
            <div class="group-report">
                <div class="group-equation">{heading}{render_equation(&report.equation)}</div>
                {content}
            </div>
        },
        None => content,
    }
}

#[component]
pub fn ReportSection(Props { editor, analysis }: &Props) -> Html {
    let notifier = use_notifier();
    let grouped = GroupedReport::new(analysis);
    let Some((grouped, report)) = grouped.as_ref().and_then(|all| Some((all, all.first_report()?)))
    else {
        return html! { <p class="note">{"The report is about the best fit, and appears when that is on the plot."}</p> };
    };
    let common_notes = grouped.list_common_notes();
    let (copied, on_status) =
        (analysis.clone(), Callback::from(move |status: String| notifier.show_info(&status)));
    html! {
        <>
            <p class="form-heading">
                <span class="muted">{render_terms(report.method_name)}{" "}</span>
                {render_equation(&report.formula)}
            </p>
            for group in &grouped.groups {
                {render_group(editor, group, &common_notes)}
            }
            <DerivedQuantities {editor} analysis={analysis.clone()} />
            <p class="note">{render_terms(&common_notes.join(" "))}</p>
            <div class="tools ends">
                if let Some(is_on) = report.shows_confidence_band {
                    {render_toggle(editor, "Confidence band", DisplayToggle::ConfidenceBand, is_on)}
                }
                {render_toggle(editor, "Bootstrap", DisplayToggle::Bootstrap, analysis.shows_bootstrap())}
                <button type="button" class="small" onclick={move |_| copy_text("Report", &format_copied_report(&copied), on_status.clone())}>{"Copy report"}</button>
            </div>
            if analysis.shows_bootstrap() {
                <BootstrapPanel {editor} analysis={analysis.clone()} />
            }
        </>
    }
}
