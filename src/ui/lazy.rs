//! Code that is downloaded when it is first used.
//!
//! With the feature `split`, scripts/split.sh moves code reachable only through `load_chunk!` or
//! `lazy!` from the main module into the chunk that they name. Without it, there is one module.

use std::any::Any;
use std::pin::Pin;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

/// A future of a function in a chunk: `load_chunk!(reading: open as fn(Blob) -> Table).await`.
/// It also waits for the chunk `deferred`, and resolves to `None` if a download fails.
macro_rules! load_chunk {
    ($part:ident: $function:path as $signature:ty) => {{
        #[cfg(feature = "split")]
        #[wasm_split_helpers::wasm_split($part, fallible)]
        fn load_function() -> Result<$signature, wasm_split_helpers::SplitLoaderError> {
            Ok($function)
        }
        #[cfg(not(feature = "split"))]
        async fn load_function() -> Result<$signature, ()> {
            Ok($function)
        }
        async {
            let function = load_function().await.ok()?;
            $crate::ui::deferred::try_load_deferred().await?;
            Some(function)
        }
    }};
}

/// Markup that is rendered once its chunk has loaded. It takes a component,
/// `lazy!(tools: <Learn {chapter} />)`, or a function, `lazy!(tools: render(editor: Editor))`.
macro_rules! lazy {
    ($part:ident: <$component:ident $($rest:tt)*) => {{
        fn mount(child: &yew::virtual_dom::VChild<$component>) -> yew::Html {
            child.clone().into()
        }
        let child = yew::html_nested!(<$component $($rest)*);
        $crate::ui::lazy::lazy!($part: mount(child: yew::virtual_dom::VChild<$component>))
    }};
    ($part:ident: $view:ident($input:ident: $type:ty)) => {{
        fn render(input: &dyn std::any::Any) -> yew::Html {
            input.downcast_ref::<$type>().map($view).unwrap_or_default()
        }
        $crate::ui::lazy::render_lazy(std::rc::Rc::<$type>::new($input), || {
            Box::pin($crate::ui::lazy::load_chunk!($part: render as $crate::ui::lazy::RenderFn))
        })
    }};
}

pub(super) use {lazy, load_chunk};

pub const LOAD_FAILED_MESSAGE: &str =
    "A part of MSE Lab could not be loaded. Check your connection, then try again.";

/// A chunk that loads within this time shows no message, which would only flash.
const LOADING_DELAY_MS: u32 = 200;

/// The context that makes each lazy component mount in a browser task of its own. Yew otherwise
/// mounts all of them in one task, which is too long while a large dataset is being saved.
#[derive(Clone, PartialEq)]
pub struct MountsSeparately(pub bool);

pub type RenderFn = fn(&dyn Any) -> Html;
type LoadFn = fn() -> Pin<Box<dyn Future<Output = Option<RenderFn>>>>;

pub fn render_lazy(input: Rc<dyn Any>, load: LoadFn) -> Html {
    // Without a key, Yew would reuse the component when one `lazy!` replaces another.
    html! { <LazyComponent key={load as usize} {input} {load} /> }
}

#[derive(Properties)]
struct Props {
    input: Rc<dyn Any>,
    load: LoadFn,
}

/// Compares by pointer identity. The wrapped component compares its own properties.
impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.input, &other.input)
    }
}

enum LazyComponent {
    Loading,
    /// Still loading after `LOADING_DELAY_MS`.
    Delayed,
    Ready(RenderFn),
    Failed,
}

impl LazyComponent {
    fn start_loading(context: &Context<Self>) -> Self {
        let (loading, link) = ((context.props().load)(), context.link().clone());
        let mode = link.context::<MountsSeparately>(Callback::noop());
        let mounts_separately = mode.is_some_and(|(mode, _)| mode.0);
        spawn_local(async move {
            let next_state = loading.await.map_or(Self::Failed, Self::Ready);
            match mounts_separately {
                true => _ = Timeout::new(0, move || link.send_message(next_state)).forget(),
                false => link.send_message(next_state),
            }
        });
        let link = context.link().clone();
        Timeout::new(LOADING_DELAY_MS, move || link.send_message(Self::Delayed)).forget();
        Self::Loading
    }
}

impl Component for LazyComponent {
    /// The next state.
    type Message = Self;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        Self::start_loading(context)
    }

    fn update(&mut self, context: &Context<Self>, next: Self) -> bool {
        *self = match next {
            Self::Loading => Self::start_loading(context),
            Self::Delayed if !matches!(self, Self::Loading) => return false,
            Self::Delayed | Self::Ready(_) | Self::Failed => next,
        };
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        match self {
            Self::Loading => Html::default(),
            Self::Delayed => html! { <p class="loading" role="status">{"Loading…"}</p> },
            Self::Ready(render) => render(&*context.props().input),
            Self::Failed => html! {
                <div class="refusal">
                    <p role="alert">{LOAD_FAILED_MESSAGE}</p>
                    <button type="button" onclick={context.link().callback(|_| Self::Loading)}>{"Try again"}</button>
                </div>
            },
        }
    }
}
