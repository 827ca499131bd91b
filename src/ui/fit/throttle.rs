//! Throttles the cards to about ten updates a second during a drag. They are exact once it ends.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use js_sys::Date;
use yew::prelude::*;

use crate::core::numeric::Shared;
use crate::state::fit::cards::FitCards;
use crate::state::fit::{FitAnalysis, UpdateRate};
use crate::ui::editor::Editor;

const THROTTLE_MS: u32 = 100;
/// On a slow machine `THROTTLE_MS` alone would expire every frame or two, slowing the drag.
const MIN_SKIPPED_MOVES: u32 = 6;

#[derive(Clone)]
pub struct ThrottledCards {
    pub analysis: Shared<FitAnalysis>,
    pub cards: Rc<FitCards>,
}

#[derive(Default)]
struct Throttle {
    /// The latest result, with the live analysis that it was computed for.
    latest: Option<(Shared<FitAnalysis>, ThrottledCards)>,
    /// The live analysis of the last render.
    last_live: Option<Shared<FitAnalysis>>,
    skipped_count: u32,
    next_update_ms: f64,
    /// Updates the cards when the pointer stops during a drag.
    trailing_update: Option<Timeout>,
}

/// `live` is the analysis that the plot shows.
#[hook]
pub fn use_throttled_cards(editor: &Editor, live: &Shared<FitAnalysis>) -> ThrottledCards {
    let (shared, render) = (use_mut_ref(Throttle::default), use_force_update());
    let (mut throttle, is_moving) = (shared.borrow_mut(), live.update_rate != UpdateRate::Idle);
    let has_moved = throttle.last_live.replace(live.clone()).as_ref() != Some(live);
    let is_due =
        throttle.skipped_count >= MIN_SKIPPED_MOVES && Date::now() >= throttle.next_update_ms;
    let previous = match throttle.latest.clone() {
        Some((source, latest)) if source == *live => return latest,
        Some((_, latest)) if is_moving && has_moved && !is_due => {
            throttle.skipped_count += 1;
            throttle.trailing_update =
                Some(Timeout::new(2 * THROTTLE_MS, move || render.force_update()));
            return latest;
        }
        previous => previous.map(|(_, latest)| latest.cards),
    };
    // On small data the live analysis already has every value.
    let detailed = (is_moving && !live.problem.is_small())
        .then(|| editor.session().analysis(UpdateRate::Throttled));
    let analysis = detailed.flatten().unwrap_or_else(|| live.clone());
    let cards = FitCards::new(&analysis, previous.as_deref()).into();
    let throttled = ThrottledCards { analysis, cards };
    // The first move of a drag is rendered immediately.
    (throttle.skipped_count, throttle.next_update_ms) = match is_moving {
        true => (0, Date::now() + f64::from(THROTTLE_MS)),
        false => (MIN_SKIPPED_MOVES, 0.0),
    };
    throttle.latest = Some((live.clone(), throttled.clone()));
    throttle.trailing_update = None;
    throttled
}
