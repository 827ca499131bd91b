//! The built-in data sets, and how each opens.

use crate::core::data::datasets;
use crate::core::data::table::Table;
use crate::core::models::Model;
use crate::core::numeric::line::Line;

/// What the data of "New random points" is called.
pub const RANDOM_TITLE: &str = "Random points";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Preset {
    SixPoints,
    Moore,
    Anscombe1,
    Anscombe2,
    Anscombe3,
    Anscombe4,
    Hubble,
    Planets,
    Penguins,
    Calibration,
    Pendulum,
    Cooling,
    Parabola,
    FiveHouses,
}

type Source = fn() -> Table;

pub struct About {
    /// Links hold this in place of the figures, so other figures need another id.
    pub id: &'static str,
    pub name: &'static str,
    pub description: &'static str,
    pub credit: &'static str,
    pub table: Source,
    pub model: Model,
    /// Red and green at the start. Without them, they start as for any new data.
    pub lines: Option<[Line; 2]>,
    pub squares: bool,
    /// Whether it opens on its best fit, as the user's own data does.
    pub is_solved: bool,
    /// More points to test a fit on, with what to call them.
    pub unseen: Option<(&'static str, Source)>,
}

const PLAIN: About = About {
    id: "",
    name: "",
    description: "",
    credit: "",
    table: Table::default,
    model: Model::Line,
    lines: None,
    squares: true,
    is_solved: false,
    unseen: None,
};

const ANSCOMBE: About = About {
    credit: "F. J. Anscombe, 1973",
    ..PLAIN
};

impl Preset {
    pub const FOR_FIT: [Self; 13] = [
        Self::SixPoints,
        Self::Moore,
        Self::Anscombe1,
        Self::Anscombe2,
        Self::Anscombe3,
        Self::Anscombe4,
        Self::Hubble,
        Self::Planets,
        Self::Penguins,
        Self::Calibration,
        Self::Pendulum,
        Self::Cooling,
        Self::Parabola,
    ];
    pub const FOR_SCORE: [Self; 1] = [Self::FiveHouses];

    pub fn about(self) -> About {
        match self {
            Self::SixPoints => About {
                id: "six-points",
                name: "Six points",
                description: "Six made-up points.",
                credit: "ACM at UCLA",
                table: datasets::load_six_points,
                lines: Some([Line::new(1.5, 0.0), Line::new(1.0, 2.0)]),
                ..PLAIN
            },
            Self::Moore => About {
                id: "moore",
                name: "Moore’s Law",
                description: "Each year’s biggest chip, with x in years since 1971. Red starts as Moore’s two-year rule.",
                credit: "Wikipedia contributors, CC BY-SA 4.0",
                table: datasets::load_moore,
                model: Model::Exponential,
                lines: Some([Line::new(0.3466, 7.719), Line::new(0.25, 9.0)]),
                squares: false,
                unseen: Some(("2019–2023", datasets::load_moore_test)),
                ..PLAIN
            },
            Self::Anscombe1 => About {
                id: "anscombe-1",
                name: "Anscombe I",
                description: "A loose straight trend: the one of the four that suits a line.",
                table: || datasets::load_anscombe(0),
                ..ANSCOMBE
            },
            Self::Anscombe2 => About {
                id: "anscombe-2",
                name: "Anscombe II",
                description: "A smooth curve, with nearly the same best line and MSE as set I.",
                table: || datasets::load_anscombe(1),
                ..ANSCOMBE
            },
            Self::Anscombe3 => About {
                id: "anscombe-3",
                name: "Anscombe III",
                description: "Ten points in a row, and one outlier that pulls the best line.",
                table: || datasets::load_anscombe(2),
                ..ANSCOMBE
            },
            Self::Anscombe4 => About {
                id: "anscombe-4",
                name: "Anscombe IV",
                description: "One far point decides the slope all by itself.",
                table: || datasets::load_anscombe(3),
                ..ANSCOMBE
            },
            Self::Hubble => About {
                id: "hubble",
                name: "Hubble’s galaxies",
                description: "Farther galaxies move away faster: the universe is expanding.",
                credit: "E. Hubble, 1929",
                table: datasets::load_hubble,
                squares: false,
                ..PLAIN
            },
            Self::Planets => About {
                id: "planets",
                name: "Planets",
                description: "A planet’s year is a power of its distance from the Sun. Which?",
                credit: "NASA Planetary Fact Sheet",
                table: datasets::load_planets,
                model: Model::Power,
                ..PLAIN
            },
            Self::Penguins => About {
                id: "penguins",
                name: "Penguins",
                description: "Antarctic penguins with longer flippers weigh more.",
                credit: "K. Gorman and Palmer Station LTER, CC0",
                table: datasets::load_penguins,
                squares: false,
                ..PLAIN
            },
            Self::Calibration => About {
                id: "calibration",
                name: "Calibration",
                description: "Six made-up standards. Which concentration has an absorbance of 0.35?",
                table: datasets::load_calibration,
                is_solved: true,
                ..PLAIN
            },
            Self::Pendulum => About {
                id: "pendulum",
                name: "Pendulum",
                description: "Made-up periods T of pendulums of length L. What do they say about g?",
                table: datasets::load_pendulum,
                is_solved: true,
                ..PLAIN
            },
            Self::Cooling => About {
                id: "cooling",
                name: "Cooling",
                description: "Made-up readings of a cup of tea. How warm is the room?",
                table: datasets::load_cooling,
                model: Model::LevellingOff,
                is_solved: true,
                ..PLAIN
            },
            Self::Parabola => About {
                id: "parabola",
                name: "Overfitting",
                description: "A made-up parabola with noise. Raise the degree, then reveal the unseen points in Look closer.",
                table: datasets::load_parabola,
                model: Model::Polynomial(2),
                is_solved: true,
                unseen: Some(("seven more points", datasets::load_parabola_test)),
                ..PLAIN
            },
            Self::FiveHouses => About {
                id: "five-houses",
                name: "Five houses",
                description: "Five made-up house prices, and what a model predicted for each.",
                table: datasets::load_five_houses,
                ..PLAIN
            },
        }
    }

    pub fn with_id(id: &str) -> Option<Self> {
        let mut all = Self::FOR_FIT.into_iter().chain(Self::FOR_SCORE);
        all.find(|preset| preset.about().id == id)
    }
}
