//! The landscape, with gradient descent under the map.

use gloo::timers::callback::Interval;
use yew::prelude::*;

use super::landscape::LandscapeMap;
use crate::core::fitting::gradient_descent::Scaling;
use crate::core::numeric::Shared;
use crate::core::text::format_score;
use crate::plot::fit::DescentChart;
use crate::plot::layer::Layer;
use crate::state::document::Gesture;
use crate::state::fit::cards::{DescentCard, parse_learning_rate, parse_step_count};
use crate::state::fit::{DescentRun, FitAction, FitAnalysis, iter_displayed_steps};
use crate::ui::browser::scroll_into_view;
use crate::ui::chart::Chart;
use crate::ui::controls::{render_checkbox, render_labelled_value};
use crate::ui::editor::Editor;
use crate::ui::field::{TextField, create_entry_callback};
use crate::ui::fit::choice::render_choice_select;

const STEP_MS: u32 = 70;
/// A longer interval, so that the few steps of a diverging run are visible.
const UNSTABLE_STEP_MS: u32 = 160;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Shared<FitAnalysis>,
}

pub enum Message {
    RunOrPause,
    Step,
    Tick,
}

#[derive(Default)]
pub struct LandscapePanel {
    root: NodeRef,
    run: Option<DescentRun>,
    timer: Option<Interval>,
}

impl LandscapePanel {
    /// Calls `advance` on the run, starting one if necessary. `None` once the run has finished.
    fn run_step(
        &mut self,
        editor: &Editor,
        advance: fn(&mut DescentRun, &FitAnalysis) -> FitAction,
    ) -> Option<()> {
        if !self.run.as_ref().is_some_and(DescentRun::is_in_progress) {
            let (run, setup_actions) = DescentRun::start(&*editor.analysis()?)?;
            setup_actions
                .into_iter()
                .for_each(|action| editor.apply_gesture(Gesture::Descent, action));
            self.run = Some(run);
        }
        let run = self.run.as_mut()?;
        editor.apply_gesture(Gesture::Descent, advance(run, &*editor.analysis()?));
        run.is_in_progress().then_some(())
    }

    fn stop_run(&mut self, editor: &Editor) {
        self.timer = None;
        editor.end_descent();
    }

    fn render_chart(&self, run: &DescentRun, measure: &str) -> Html {
        let errors = run.descent.mse_history();
        let chart = DescentChart {
            mse_history: errors.to_vec(),
            user_curve_id: run.curve_id,
            metric_name: measure.into(),
        };
        html! {
            <>
                <Chart class="descent-chart" layers={vec![Layer::new(chart)]} description={run.describe_chart()} />
                if self.timer.is_none() {
                    <div class="visually-hidden">
                        <table>
                            <tr><th>{"Step"}</th><th>{measure}</th></tr>
                            for step in iter_displayed_steps(errors.len()) {
                                <tr><td>{step}</td><td>{format_score(errors[step])}</td></tr>
                            }
                        </table>
                    </div>
                }
            </>
        }
    }
}

impl Component for LandscapePanel {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    /// Stops the run if another action has changed the line or the data.
    fn changed(&mut self, context: &Context<Self>, _: &Props) -> bool {
        let editor = &context.props().editor;
        if self
            .run
            .take_if(|run| !editor.analysis().is_some_and(|current| run.is_current(&current)))
            .is_some()
        {
            self.stop_run(editor);
        }
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let Props { editor, analysis, .. } = context.props();
        if !matches!(message, Message::Tick) {
            scroll_into_view(self.root.cast());
        }
        let running = match (message, self.timer.is_some()) {
            (Message::RunOrPause, false) => {
                let (link, interval_ms) = (
                    context.link().clone(),
                    if DescentRun::would_diverge(analysis) { UNSTABLE_STEP_MS } else { STEP_MS },
                );
                self.timer =
                    Some(Interval::new(interval_ms, move || link.send_message(Message::Tick)));
                self.run_step(editor, DescentRun::advance_frame)
            }
            (Message::Tick, true) => self.run_step(editor, DescentRun::advance_frame),
            (Message::Step, _) => self.run_step(editor, DescentRun::step).and(None),
            (Message::RunOrPause, true) | (Message::Tick, false) => None,
        };
        if running.is_none() {
            self.stop_run(editor);
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (Props { editor, analysis }, link) = (context.props(), context.link());
        let card = DescentCard::new(analysis, self.run.as_ref(), self.timer.is_some());
        let path = self.run.as_ref().map_or_else(Vec::new, |run| {
            let path = run.descent.path();
            iter_displayed_steps(path.len()).map(|step| path[step]).collect()
        });
        let on_step_count = create_entry_callback(editor, |text| {
            parse_step_count(text).map(FitAction::SetDescentSteps)
        });
        let on_rate = create_entry_callback(editor, |text| {
            parse_learning_rate(text).map(FitAction::SetLearningRate)
        });
        let on_unscaled = editor.map_callback(|is_on| {
            FitAction::SetDescentScaling(if is_on {
                Scaling::Unscaled
            } else {
                Scaling::Standardised
            })
        });
        html! {
            <div ref={&self.root} class="landscape">
                <LandscapeMap {editor} analysis={analysis.clone()} {path} />
                <div class="tools" hidden={!card.can_run}>
                    <button type="button" class="primary run" onclick={link.callback(|_| Message::RunOrPause)}>
                        {if self.timer.is_some() { "Pause" } else { "Run descent" }}
                    </button>
                    <button type="button" onclick={link.callback(|_| Message::Step)}>{"Step"}</button>
                    <span class="captioned rate">
                        <span class="muted">{"Learning rate"}</span>
                        <TextField name="Learning rate" value={card.learning_rate} on_entry={on_rate} />
                    </span>
                </div>
                <div class="tools ends" hidden={!card.can_run}>
                    {render_checkbox("Unscaled data", card.is_unscaled, on_unscaled)}
                    if let Some(choice) = card.line_select {
                        {render_choice_select(editor, "Line to move", "Move", &choice)}
                    }
                    <span class="captioned rate">
                        <span class="muted">{"Steps"}</span>
                        <TextField name="Number of steps" placeholder="auto" value={card.step_count} on_entry={on_step_count} />
                    </span>
                </div>
                <div class="descent-progress">
                    <p class="descent-status">{render_labelled_value(&card.mse, if self.run.is_some() { "strong" } else { "visually-hidden" })}{" "}<span role="status">{card.status_message}</span></p>
                    if let Some(run) = &self.run {
                        {self.render_chart(run, &card.mse.label)}
                    }
                </div>
            </div>
        }
    }

    fn destroy(&mut self, context: &Context<Self>) {
        self.stop_run(&context.props().editor);
    }
}
