//! The formula field of the custom model.

use yew::prelude::*;

use crate::state::fit::cards::FormulaInput;
use crate::ui::controls::FormulaField;
use crate::ui::editor::Editor;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub input: FormulaInput,
}

#[component]
pub fn ModelFormulaField(Props { editor, input }: &Props) -> Html {
    let (editor, parser, reader) = (editor.clone(), input.clone(), input.clone());
    let on_entry = Callback::from(move |text: String| {
        editor.apply(parser.parse(&text)?);
        Ok(())
    });
    let describe_reading = Callback::from(move |text: String| reader.describe_reading(&text));
    html! {
        <FormulaField name="Formula" value={input.text.clone()} placeholder="c + a e^(-kx)" {on_entry} {describe_reading} />
    }
}
