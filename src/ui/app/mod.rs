//! The root component: the header and the current view.

mod banner;
mod clicks;
mod header;
mod listeners;

use gloo::timers::callback::Timeout;
use gloo::utils::document;
use yew::prelude::*;

use self::banner::Banner;
use self::header::{Header, get_view_name};
use super::class::{ClassView, ExerciseDialog, PresentationBar};
use super::data::{Importer, RejectedFileButton};
use super::editor::Editor;
use super::fit::render_fit_view;
use super::help::HelpDialog;
use super::lazy::{MountsSeparately, lazy};
use super::learn::LearnView;
use super::notices::{NoticeBar, Notifier};
use super::saved::{SavedItems, Tab};
use super::score::render_score_view;
use super::time_slice::SlicedTask;
use crate::core::numeric::Shared;
use crate::state::display::Notification;
use crate::state::document::{Document, View};
use crate::state::saved::RouteTarget;

/// Equals the `<title>` of index.html.
const SITE_TITLE: &str = "MSE Lab: least-squares regression and mean squared error";

pub enum Message {
    Changed,
    Prepared,
    Notify(Option<Notification>),
    /// Opens Help at an address, or closes it.
    SetHelpAddress(Option<String>),
}

pub struct App {
    tab: Tab,
    /// The document at the last `Message::Changed`.
    document: Option<Document>,
    /// Computes the results of a costly change. The page is not rendered until it ends.
    preparation: Option<SlicedTask>,
    notifier: Notifier,
    notice: Option<Notification>,
    help_address: Option<Shared<String>>,
    has_shown_lesson: bool,
    title: String,
    top: NodeRef,
    main: NodeRef,
}

/// Returns `None` unless the teacher is collecting submissions in this document.
fn render_class_view(editor: &Editor) -> Option<Html> {
    let document = Some(editor.document()).filter(Document::is_collecting_submissions)?;
    let (title, classroom) = (document.title().to_owned(), document.classroom()?.clone());
    let exercise = document.exercise?;
    Some(lazy!(sharing: <ClassView {editor} {title} {exercise} {classroom} />))
}

fn render_exercise_dialog(editor: &Editor) -> Option<Html> {
    let mode = editor.session().exercise_dialog()?;
    let exercise = editor.document().exercise?;
    Some(lazy!(sharing: <ExerciseDialog {editor} {exercise} {mode} />))
}

impl App {
    /// Starts the preparation if the document has changed in a costly way since the last call,
    /// outside a drag. Cancels any earlier one that the change makes obsolete.
    fn update_preparation(&mut self, context: &Context<Self>) {
        let editor = self.tab.editor();
        let previous = std::mem::replace(&mut self.document, editor.as_ref().map(Editor::document));
        let (Some(editor), Some((document, previous))) =
            (editor, self.document.as_ref().zip(previous))
        else {
            return self.preparation = None;
        };
        if editor.session().is_continuous_gesture() {
            self.preparation = None;
        } else if document.is_costly_change_from(&previous)
            || (self.preparation.is_some() && *document != previous)
        {
            let on_finish = context.link().callback(|()| Message::Prepared);
            self.preparation = Some(SlicedTask::spawn(editor.prepare_analysis(), on_finish));
        }
    }

    fn finish_preparation(&mut self) {
        if self.preparation.take_if(|preparation| preparation.is_finished()).is_some() {
            // The render has a browser task of its own.
            let tab = self.tab.clone();
            Timeout::new(0, move || tab.handle_document_change()).forget();
        }
    }

    fn render_header(&self) -> Html {
        let (workspace, editor) = (self.tab.workspace(), self.tab.editor());
        let (view, is_embedded) = (workspace.route().view(), workspace.route().is_embedded);
        let session = editor.as_ref().map(|editor| editor.session());
        let history = session.as_ref().map(|session| &session.history);
        let exercise = history.and_then(|history| history.current().assignment());
        let document = history.map(|history| history.current());
        let presentation = session.as_ref().and_then(|session| session.presentation);
        html! {
            <div ref={&self.top}>
                if let (Some(editor), Some(document), Some(presentation)) = (&editor, document, presentation) {
                    <PresentationBar
                        {editor}
                        title={document.title().to_owned()}
                        hides_scores={(!document.is_collecting_submissions()).then_some(presentation.hides_scores)}
                        save_status={workspace.save_warning()}
                    />
                } else if !is_embedded {
                    <Header
                        {view}
                        editor={editor.clone()}
                        can_undo={history.is_some_and(|history| history.can_undo())}
                        can_redo={history.is_some_and(|history| history.can_redo())}
                        is_student={exercise.is_some()}
                        can_export={document.is_some_and(Document::can_export)}
                        save_status={workspace.save_warning()}
                    />
                }
                if is_embedded || exercise.is_some() {
                    {lazy!(deferred: <Banner
                        spec={exercise.map(|exercise| exercise.spec.clone()).unwrap_or_default()}
                        {is_embedded}
                        has_lesson_link={is_embedded && self.has_shown_lesson && view.is_some()}
                        resumed_notice={workspace.describe_resumed_answer()}
                    />)}
                }
            </div>
        }
    }

    fn render_content(&self) -> Html {
        let address = self.tab.workspace().route().clone();
        match (address.target, self.tab.editor()) {
            (RouteTarget::Learn(chapter), _) => {
                lazy!(tools: <LearnView {chapter} is_embedded={address.is_embedded} />)
            }
            (RouteTarget::View(View::Score, _), Some(editor)) => {
                lazy!(tools: render_score_view(editor: Editor))
            }
            (RouteTarget::View(View::Fit, _), Some(editor)) => {
                render_class_view(&editor).unwrap_or_else(|| render_fit_view(&editor))
            }
            (RouteTarget::View(..), None) => {
                html! { <p class="opening">{"Opening your work…"}</p> }
            }
        }
    }
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let notifier = Notifier(context.link().callback(Message::Notify));
        let tab = Tab::new(notifier.clone(), context.link().callback(|()| Message::Changed));
        listeners::listen_for_undo(&tab);
        clicks::suppress_repeated_clicks();
        clicks::submit_forms_by_script();
        clicks::intercept_help_links(
            context.link().callback(|address| Message::SetHelpAddress(Some(address))),
        );
        Self {
            tab,
            document: None,
            preparation: None,
            notifier,
            notice: None,
            help_address: None,
            has_shown_lesson: false,
            title: String::new(),
            top: NodeRef::default(),
            main: NodeRef::default(),
        }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let has_changed = match message {
            Message::Changed => {
                self.update_preparation(context);
                true
            }
            Message::Prepared => {
                self.finish_preparation();
                false
            }
            Message::SetHelpAddress(address) => {
                self.help_address = address.map(Shared::new);
                true
            }
            Message::Notify(next) => {
                let next = Notification::supersede(self.notice.clone(), next);
                std::mem::replace(&mut self.notice, next) != self.notice
            }
        };
        has_changed && self.preparation.is_none()
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let key = get_view_name(self.tab.workspace().route().view());
        let is_large = self.document.as_ref().is_some_and(|document| document.dataset.is_large());
        html! {
            <ContextProvider<MountsSeparately> context={MountsSeparately(is_large)}>
            <ContextProvider<Notifier> context={self.notifier.clone()}>
            <ContextProvider<Tab> context={self.tab.clone()}>
            <ContextProvider<SavedItems> context={self.tab.workspace().items()}>
                {self.render_header()}
                <Importer editor={self.tab.editor().filter(|editor| !editor.session().document().is_collecting_submissions())}>
                    <main ref={&self.main} tabindex="-1"><key={key}>{self.render_content()}</></main>
                    <NoticeBar notice={self.notice.clone()}>
                        if matches!(self.notice, Some(Notification::NoTable(_))) {
                            <RejectedFileButton />
                        }
                    </NoticeBar>
                </Importer>
                {self.tab.editor().as_ref().and_then(render_exercise_dialog).unwrap_or_default()}
                if let Some(address) = self.help_address.clone() {
                    {lazy!(tools: <HelpDialog {address} on_close={context.link().callback(|()| Message::SetHelpAddress(None))} />)}
                }
            </ContextProvider<SavedItems>>
            </ContextProvider<Tab>>
            </ContextProvider<Notifier>>
            </ContextProvider<MountsSeparately>>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, is_first_render: bool) {
        if is_first_render {
            listeners::observe_header_height(&self.top, &self.main);
        }
        let workspace = self.tab.workspace();
        let view = get_view_name(workspace.route().view());
        let title = match self.tab.editor() {
            Some(editor) => {
                format!("{} · {view} · {SITE_TITLE}", editor.session().document().title())
            }
            None => format!("{view} · {SITE_TITLE}"),
        };
        if title != self.title {
            document().set_title(&title);
            self.title = title;
        }
        self.has_shown_lesson |= workspace.route().view().is_none();
    }
}
