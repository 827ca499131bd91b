//! The Export menu.

use yew::prelude::*;

use super::graph::GraphDialog;
use super::png::save_png;
use crate::state::document::View;
use crate::state::export::{SheetFormat, to_file_stem};
use crate::state::saved::DocumentSnapshot;
use crate::ui::controls::Menu;
use crate::ui::data::render_progress_panel;
use crate::ui::download::save_blob;
use crate::ui::editor::Editor;
use crate::ui::lazy::{LOAD_FAILED_MESSAGE, lazy, load_chunk};
use crate::ui::notices::Notifier;
use crate::ui::worker::{Job, Task, TaskUpdate};

#[derive(Clone, Copy)]
pub enum ExportFormat {
    Png,
    Svg,
    Arithmetic(SheetFormat),
}

/// xlsx is listed before CSV: a spreadsheet with decimal commas reads a CSV's 0.125 as 125.
const FORMATS: [(ExportFormat, &str); 4] = [
    (ExportFormat::Png, "Picture as PNG"),
    (ExportFormat::Svg, "Picture as SVG"),
    (ExportFormat::Arithmetic(SheetFormat::Xlsx), "Arithmetic as xlsx"),
    (ExportFormat::Arithmetic(SheetFormat::Csv), "Arithmetic as CSV"),
];

type StartFn = fn(&Context<ExportMenu>, ExportFormat) -> Option<ExportTask>;

pub enum Message {
    Export(ExportFormat),
    /// The chunk that has `start_export` has loaded.
    Start(StartFn, ExportFormat),
    LoadFailed,
    TaskUpdate(TaskUpdate),
    Cancel,
    ShowGraph(bool),
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
}

/// An export that is running in the worker.
pub struct ExportTask {
    name: String,
    progress: f32,
    _task: Task,
}

pub struct ExportMenu {
    export_task: Option<ExportTask>,
    shows_graph: bool,
}

fn start_export(context: &Context<ExportMenu>, format: ExportFormat) -> Option<ExportTask> {
    let editor = &context.props().editor;
    let document = editor.document();
    let extension = match format {
        ExportFormat::Png => "png",
        ExportFormat::Svg => "svg",
        ExportFormat::Arithmetic(format) => format.extension(),
    };
    let name = format!("{}.{extension}", to_file_stem(document.title()));
    let job = match format {
        ExportFormat::Png => {
            save_png(name, editor, Notifier::from_context(context));
            return None;
        }
        ExportFormat::Svg => Job::Svg(DocumentSnapshot::for_export(&document)),
        ExportFormat::Arithmetic(format) => {
            Job::Arithmetic(DocumentSnapshot::for_export(&document), format)
        }
    };
    Some(ExportTask {
        name,
        progress: 0.0,
        _task: Task::start(job, None, context.link().callback(Message::TaskUpdate)),
    })
}

impl Component for ExportMenu {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self { export_task: None, shows_graph: false }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        self.export_task = match (message, self.export_task.take()) {
            (Message::Export(format), export_task) => {
                context.link().send_future(async move {
                    let start = load_chunk!(tools: start_export as StartFn).await;
                    start.map_or(Message::LoadFailed, |start| Message::Start(start, format))
                });
                export_task
            }
            (Message::Start(start, format), export_task) => start(context, format).or(export_task),
            (Message::LoadFailed, export_task) => {
                Notifier::from_context(context).show_export_failure(LOAD_FAILED_MESSAGE);
                export_task
            }
            (Message::TaskUpdate(TaskUpdate::Progress(progress)), Some(export_task)) => {
                Some(ExportTask { progress, ..export_task })
            }
            (Message::TaskUpdate(TaskUpdate::Done(_, file)), Some(export_task)) => {
                save_blob(&export_task.name, file, &Notifier::from_context(context));
                None
            }
            (Message::TaskUpdate(TaskUpdate::Failed(reason)), _) => {
                Notifier::from_context(context).show_export_failure(reason);
                None
            }
            (Message::ShowGraph(is_visible), export_task) => {
                self.shows_graph = is_visible;
                export_task
            }
            (Message::TaskUpdate(TaskUpdate::Part(_)), export_task) => export_task,
            (Message::Cancel, _) | (Message::TaskUpdate(_), None) => None,
        };
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (editor, link) = (&context.props().editor, context.link());
        let choices = FORMATS.map(|(format, label)| {
            html! { <button type="button" onclick={link.callback(move |_| Message::Export(format))}>{label}</button> }
        });
        html! {
            <>
                <Menu name="Export" class="choices">
                    if editor.session().document().view() == View::Fit {
                        <button type="button" onclick={link.callback(|_| Message::ShowGraph(true))}>{"Graph to hand in"}</button>
                    }
                    {for choices}
                </Menu>
                if self.shows_graph {
                    {lazy!(tools: <GraphDialog
                        {editor}
                        on_save_png={link.callback(|()| Message::Export(ExportFormat::Png))}
                        on_save_svg={link.callback(|()| Message::Export(ExportFormat::Svg))}
                        on_close={link.callback(|()| Message::ShowGraph(false))}
                    />)}
                }
                if let Some(ExportTask { name, progress, .. }) = &self.export_task {
                    {render_progress_panel(&format!("Making {name}"), *progress, link.callback(|()| Message::Cancel))}
                }
            </>
        }
    }
}
