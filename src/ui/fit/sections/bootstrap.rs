//! Runs the bootstrap, and shows its intervals and histogram.

use yew::prelude::*;

use crate::core::numeric::Shared;
use crate::core::statistics::RESAMPLE_COUNT;
use crate::core::text::format_count;
use crate::plot::histogram::HistogramChart;
use crate::plot::layer::Layer;
use crate::state::display::NumberPair;
use crate::state::fit::FitAnalysis;
use crate::state::fit::cards::{BootstrapCard, BootstrapHistogram, BootstrapRow};
use crate::ui::chart::Chart;
use crate::ui::controls::{Select, render_group_label, render_pair};
use crate::ui::editor::Editor;
use crate::ui::worker::{Job, use_streaming_job};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Shared<FitAnalysis>,
    /// While Report is closed, it only computes the curves that the plot draws.
    #[prop_or_default]
    pub is_hidden: bool,
}

fn render_row(row: &BootstrapRow) -> Html {
    html! {
        <tr>
            <th scope="row">
                {&row.label}
                if let Some((index, name)) = &row.group { {" "}{render_group_label(*index, name)} }
            </th>
            <td>
                if let Some(bounds) = &row.bounds {
                    {render_pair(NumberPair::from_interval(bounds))}
                    <span class="unit" translate="no">{format!(" {}", row.unit)}</span>
                } else {
                    {BootstrapRow::UNDEFINED_TEXT}
                }
            </td>
        </tr>
    }
}

fn render_histogram(content: BootstrapHistogram) -> Html {
    let BootstrapHistogram { histogram, interval, x_title, column_type, caption } = content;
    let description = format!("Histogram of {x_title} in the resamples. {caption}");
    let chart = HistogramChart {
        column_type,
        marked_interval: Some(interval),
        ..HistogramChart::new(histogram, x_title)
    };
    html! {
        <>
            <Chart class="bootstrap-chart" layers={vec![Layer::new(chart)]} {description} />
            <p class="note">{caption}</p>
        </>
    }
}

#[component]
pub fn BootstrapPanel(Props { editor, analysis, is_hidden }: &Props) -> Html {
    let selected = use_state(String::new);
    let request = analysis.create_bootstrap_request();
    let is_requested = request.is_some();
    let job = use_streaming_job(request, analysis.update_rate, Job::Bootstrap);
    let is_stored = analysis.store_bootstrap_output(&job.output);
    let editor = editor.clone();
    use_effect_with(is_stored, move |&is_stored| {
        if is_stored {
            editor.apply_fit_results();
        }
    });
    if *is_hidden {
        return Html::default();
    }
    let BootstrapCard { rows, options, selected_index, histogram, notes } =
        BootstrapCard::new(analysis, &selected);
    let completed_count = job.output.parts.last().map_or(0, |part| part.resample_count);
    let progress = format!(
        "Resampling: {} of {}",
        format_count(completed_count),
        format_count(RESAMPLE_COUNT)
    );
    let labels = options.clone();
    let on_select = Callback::from(move |index: usize| selected.set(labels[index].clone()));
    html! {
        <div class="bootstrap">
            if is_requested && !is_stored {
                {job.render_status(&progress)}
            }
            if !rows.is_empty() {
                <table class="result-table">
                    <thead><tr><th scope="col">{"Bootstrap"}</th><th scope="col">{"95% percentile interval"}</th></tr></thead>
                    <tbody>{for rows.iter().map(render_row)}</tbody>
                </table>
            }
            <p class="note">{notes.join(" ")}</p>
            if !options.is_empty() {
                <p><Select name="Histogram of" caption="Histogram of" {options} selected={selected_index} {on_select} /></p>
            }
            {histogram.map(render_histogram).unwrap_or_default()}
        </div>
    }
}
