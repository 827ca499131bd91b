//! The alternative forms and the growth rate below a card's equation.

use yew::prelude::*;

use crate::state::document::DisplayToggle;
use crate::state::fit::cards::Equations;
use crate::ui::controls::render_equation;
use crate::ui::editor::Editor;
use crate::ui::fit::choice::render_toggle;

pub fn render_alternative_forms(editor: &Editor, equations: &Equations) -> Html {
    html! {
        <>
            for form in equations.secondary.iter().chain(&equations.alternatives) {
                <p class="other-form">{render_equation(form)}</p>
            }
            if equations.alternatives_toggle.is_some() || equations.rate_description.is_some() {
                <div class="equation-foot">
                    if let Some(is_on) = equations.alternatives_toggle {
                        {render_toggle(editor, "Other forms", DisplayToggle::AlternativeForms, is_on)}
                    }
                    if let Some(growth_rate) = &equations.rate_description {
                        <p class="growth">{growth_rate}</p>
                    }
                </div>
            }
        </>
    }
}
