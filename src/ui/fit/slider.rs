//! A slider for one parameter, with a field for typing it exactly.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::core::text::{format_exact, format_for_input};
use crate::state::document::{Gesture, UserCurveId};
use crate::state::fit::FitAction;
use crate::state::fit::cards::ParameterControl;
use crate::ui::browser::{get_target_input, parse_arrow_key};
use crate::ui::controls::FractionBar;
use crate::ui::editor::Editor;
use crate::ui::field::{TextField, create_entry_callback};

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub curve_id: UserCurveId,
    pub parameter: usize,
    pub control: ParameterControl,
}

pub enum Message {
    PointerDown,
    Input(f64),
    /// The pointer or a key was released.
    Release,
    Change,
    /// The browser took the touch for a scroll.
    Cancel,
    Step(f64),
}

/// Upper bound on the thumb's width in CSS pixels, by which its travel is shorter than the input.
const THUMB_WIDTH_PX: i32 = 28;

pub struct ParameterSlider {
    input: NodeRef,
    /// The thumb's travel in CSS pixels, from a pointer press until `change`.
    track_width: Option<f64>,
}

/// Overrides the input's native step keys, to add a coarse step with Shift, PageUp and PageDown.
fn parse_step_key(event: KeyboardEvent) -> Option<Message> {
    let steps = match event.key().as_str() {
        _ if event.alt_key() || event.meta_key() => return None,
        "PageUp" => 10.0,
        "PageDown" => -10.0,
        key => {
            parse_arrow_key(key).map(|(right, up)| right + up)?
                * if event.shift_key() { 10.0 } else { 1.0 }
        }
    };
    event.prevent_default();
    Some(Message::Step(steps))
}

impl Component for ParameterSlider {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self { input: NodeRef::default(), track_width: None }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let Props { editor, curve_id, parameter, control } = context.props();
        match message {
            Message::PointerDown => {
                if let Some(input) = self.input.cast::<HtmlInputElement>() {
                    input.set_step(&format_for_input(control.slider.step()));
                    self.track_width = Some((input.client_width() - THUMB_WIDTH_PX).max(1).into());
                }
            }
            Message::Input(value) => {
                let value =
                    self.track_width.map_or(value, |width| control.resolve_pixel(value, width));
                let action = FitAction::MoveSlider(*curve_id, *parameter, value);
                editor.apply_gesture(Gesture::Drag, action);
            }
            Message::Step(steps) => editor
                .apply_gesture(Gesture::Drag, FitAction::StepSlider(*curve_id, *parameter, steps)),
            Message::Release => editor.commit_gesture(),
            Message::Change | Message::Cancel => {
                self.track_width = None;
                editor.commit_gesture();
                // Restores the step that `PointerDown` replaced, and with it the exact value.
                return true;
            }
        }
        false
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (&Props { ref editor, curve_id, parameter, ref control }, link) =
            (context.props(), context.link());
        let (name, range) = (format!("{} {}", curve_id.name(), control.name), control.slider.range);
        let format = control.input_format.clone();
        let on_entry = create_entry_callback(editor, move |text| {
            let value = format.parse_parameter(text)?.map_or_else(|| format.parse(text), Ok)?;
            Ok(FitAction::SetParameter(curve_id, parameter, value))
        });
        html! {
            <div class="slider">
                <span class="label" aria-hidden="true">{&control.label}</span>
                <FractionBar fraction={(control.value - range.low) / range.width()} />
                <input
                    ref={&self.input}
                    type="range"
                    aria-label={name.clone()}
                    aria-valuetext={format_exact(control.value)}
                    disabled={control.is_fixed}
                    onpointerdown={link.callback(|_| Message::PointerDown)}
                    oninput={link.callback(|event: InputEvent| Message::Input(get_target_input(&event).value_as_number() + 0.0))}
                    onchange={link.callback(|_| Message::Change)}
                    onpointercancel={link.callback(|_| Message::Cancel)}
                    onpointerup={link.callback(|_| Message::Release)}
                    onkeydown={link.batch_callback(parse_step_key)}
                    onkeyup={link.callback(|_| Message::Release)}
                />
                <TextField name={name + " value"} value={control.input_format.format(Some(control.value))} is_read_only={control.is_fixed} {on_entry} />
            </div>
        }
    }

    /// Sets the attributes directly, because `min`, `max` and `step` must be set before the value.
    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        let ParameterControl { slider, value, .. } = context.props().control;
        let Some(input) = self.input.cast::<HtmlInputElement>() else {
            return;
        };
        for (name, limit) in [
            ("min", slider.range.low),
            ("max", slider.range.high),
            ("step", slider.find_exact_step(value)),
        ] {
            let limit = format_for_input(limit);
            if input.get_attribute(name).as_ref() != Some(&limit) {
                let _ = input.set_attribute(name, &limit);
            }
        }
        if input.value_as_number() != value {
            input.set_value(&format_for_input(value));
        }
    }
}
