//! The Learn view: fetches the lesson's HTML on first use, then mounts its figures and bindings.

mod bindings;
mod figure;
mod page;
mod scroll;
mod source;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use crate::ui::saved::Tab;
use bindings::find_by_attribute;
use page::LessonPage;

/// An answer is marked wrong only after this long without input, since it may be incomplete.
const TYPING_DEBOUNCE_MS: u32 = 700;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The chapter to scroll to, from a `#learn/CHAPTER` link.
    pub chapter: Option<String>,
    pub is_embedded: bool,
}

pub enum Message {
    Load,
    Loaded(Result<String, String>),
    FigureChanged(usize),
    DomEvent(Event),
    DebounceElapsed,
}

#[derive(Default)]
pub struct LearnView {
    root: NodeRef,
    page: Option<LessonPage>,
    load_error: Option<String>,
    must_scroll: bool,
    has_scrolled: bool,
    listeners: Vec<EventListener>,
    debounce: Option<Timeout>,
}

impl LearnView {
    fn mount(&mut self, context: &Context<Self>, html: &str) -> Option<()> {
        let (root, link): (Element, _) = (self.root.cast()?, context.link());
        root.set_inner_html(html);
        for (link, href) in
            find_by_attribute(&root, "href").iter().filter(|_| context.props().is_embedded)
        {
            let _ = link.set_attribute("href", &href.replace("#learn", "#embed/learn"));
        }
        self.page = Some(LessonPage::new(&root, &link.callback(Message::FigureChanged)));
        let listen = |target: &web_sys::EventTarget, name: &'static str| {
            let link = link.clone();
            EventListener::new(target, name, move |event| {
                link.send_message(Message::DomEvent(event.clone()));
            })
        };
        for name in ["input", "click", "focusin", "pointerover"] {
            self.listeners.push(listen(&root, name));
        }
        self.listeners.push(listen(&window(), "storage"));
        self.listeners.push(scroll::track_position());
        self.must_scroll = true;
        Some(())
    }

    /// The lesson's own controls have a `name`, and those of the app's components do not.
    fn handle_event(&mut self, context: &Context<Self>, event: &Event) -> Option<()> {
        let (page, event_type) = (self.page.as_mut()?, event.type_());
        if event_type == "storage" {
            page.reload_progress();
            return Some(());
        }
        let target: Element = event.target()?.unchecked_into();
        let field = target.dyn_ref::<HtmlInputElement>();
        let value = match (&*event_type, field) {
            ("input", Some(field)) => field.value(),
            ("click", None) => target.get_attribute("value").unwrap_or_default(),
            // Hovering must not move the highlight away from the field that is being edited.
            ("focusin", _) | ("pointerover", None) => {
                page.activate_topic(
                    &target.closest("[data-topic]").ok()??.get_attribute("data-topic")?,
                );
                return Some(());
            }
            _ => return None,
        };
        let document = page.handle_control(&target.get_attribute("name")?, &value);
        let link = context.link().clone();
        self.debounce = Some(Timeout::new(TYPING_DEBOUNCE_MS, move || {
            link.send_message(Message::DebounceElapsed);
        }));
        let document = document?;
        Tab::from_context(context)
            .update_workspace(|workspace| workspace.open_as_baseline(document));
        Some(())
    }
}

impl Component for LearnView {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        context.link().send_message(Message::Load);
        Self::default()
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        self.must_scroll |= context.props().chapter != old.chapter;
        self.must_scroll
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match (message, &mut self.page) {
            (Message::Load, _) => {
                self.load_error = None;
                let loaded = async { Message::Loaded(source::load_lesson().await) };
                context.link().send_future(loaded);
            }
            (Message::Loaded(Ok(html)), _) => drop(self.mount(context, &html)),
            (Message::Loaded(Err(reason)), _) => self.load_error = Some(reason),
            (Message::FigureChanged(index), Some(page)) => drop(page.refresh_figure(index)),
            (Message::DomEvent(event), _) => {
                self.handle_event(context, &event);
                return false;
            }
            (Message::DebounceElapsed, Some(page)) => page.finish_editing(),
            (_, None) => {}
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        html! {
            <div>
                <div ref={&self.root} class="lesson" data-lazy-charts=""></div>
                if let Some(page) = &self.page {
                    {page.portals()}
                } else if let Some(reason) = &self.load_error {
                    <div class="lesson-status refusal">
                        <p role="alert">{reason}</p>
                        <button type="button" onclick={context.link().callback(|_| Message::Load)}>{"Try again"}</button>
                    </div>
                } else {
                    <p class="lesson-status muted">{"Loading the lesson…"}</p>
                }
            </div>
        }
    }

    /// Scrolls after rendering, because the figures change the layout.
    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        if self.page.is_some() && std::mem::take(&mut self.must_scroll) {
            let is_first_scroll = !std::mem::replace(&mut self.has_scrolled, true);
            scroll::restore_position(context.props().chapter.as_deref(), is_first_scroll);
        }
    }
}
