//! Prints the least-squares fit of a file, using the page's importer.

use std::process::ExitCode;

use mse_lab::core::data::{Column, ImportNoteKind, Observations, Table, column_inference};
use mse_lab::core::fitting::{BestFit, FitProblem, compute_best_fit};
use mse_lab::core::formula::{Formula, ModelContext};
use mse_lab::core::models::{MAX_DEGREE, Model, ReportedCurve};
use mse_lab::core::statistics::GoodnessOfFit;
use mse_lab::core::text::format_row_list;
use mse_lab::import::{self, AmbiguityPrompt, ImportError, ImportOverrides};

const USAGE: &str = "Usage: fit FILE [X Y] [--model NAME] [--degree NUMBER] [--formula TEXT]
           [--sheet NUMBER] [--answer NUMBER]... [--swap] [--region CODE]
X and Y are column names. Sheets and answers count from 1. --swap swaps rows and columns.
The models are line, exponential, power, logarithmic, polynomial, levelling-off, logistic,
michaelis-menten, dose-response, inverse-power, sine, damped-oscillation and gaussian-peak.
--region, such as GB or PL, helps to detect the encoding. The default is the locale's.
--degree gives a polynomial of another degree than 2.";

#[derive(Default)]
pub struct FitOptions {
    file: String,
    columns: Vec<String>,
    model: Model,
    /// Replaces `model`. It is parsed once the x column is known.
    formula: Option<String>,
    overrides: ImportOverrides,
    /// Zero-based index of the option selected for each ambiguity prompt, in order.
    option_indices: Vec<usize>,
}

pub struct FitOutput {
    pub labels: [String; 2],
    pub used_row_count: usize,
    pub skipped_row_count: usize,
    /// A straight-line fit has origin 0. Other models use an origin derived from the data.
    pub best: BestFit,
    pub mse: f64,
    /// `None` when every y is the same.
    pub r_squared: Option<f64>,
    /// Import notes about skipped content and assumptions.
    pub notes: Vec<String>,
}

impl FitOutput {
    fn print(&self) {
        self.notes.iter().for_each(|note| eprintln!("{note}"));
        let (best, curve) = (&self.best, &self.best.curve);
        println!("x: {}\ny: {}", self.labels[0], self.labels[1]);
        println!("rows used: {}\nrows skipped: {}", self.used_row_count, self.skipped_row_count);
        if curve.model != Model::Line {
            println!("model: {}", curve.model.format_equation());
        }
        if curve.origin != 0.0 {
            println!("x is measured from: {:?}", curve.origin);
        }
        let names = curve.model.parameters();
        for (name, value) in names.iter().zip(&curve.values) {
            println!("{name}: {value:?}");
        }
        println!("{}: {:?}", best.objective_name(), self.mse);
        let r_squared = self.r_squared.map(|value| value.to_string());
        println!("R²: {}", r_squared.as_deref().unwrap_or("undefined"));
        for parameter in curve.build_primary_form().parameters {
            if !names.contains(&parameter.name) {
                println!("{}: {:?}", parameter.name, parameter.value);
            }
        }
        for quantity in curve.model.list_built_in_quantities() {
            if let Some(value) = quantity.evaluate(&best.curve) {
                println!("{}: {value:?}", quantity.name.to_lowercase());
            }
        }
        for (parameter, name) in names.iter().enumerate() {
            if let Some(error) = best.standard_error(parameter) {
                println!("standard error of {name}: {error:?}");
            }
        }
        if !best.has_converged {
            println!("The search did not converge. This is the best that it found.");
        }
        if let undetermined @ [_, ..] = &best.list_undetermined_names()[..] {
            println!("The data can't determine: {}.", undetermined.join(", "));
        }
    }
}

fn find_model_by_name(name: &str, degree: u8) -> Result<Model, String> {
    let mut models = Model::list_built_in(degree).into_iter();
    let model = models.find(|model| {
        model.name().replace([' ', '–'], "-").eq_ignore_ascii_case(&name.replace(' ', "-"))
    });
    model.ok_or_else(|| format!("There is no model called {name}.\n{USAGE}"))
}

fn parse_custom_model(text: &str, x_column: &Column) -> Result<Model, String> {
    Formula::parse_in(text, &ModelContext::new(x_column, None)).map(Model::Custom).map_err(
        |error| {
            let underline = " ".repeat(error.range.start) + &"^".repeat(error.range.len().max(1));
            format!("{text}\n{underline}\n{error}")
        },
    )
}

/// Returns the region of a locale such as `pl_PL.UTF-8`. The C locale is US, as it is in browsers.
fn get_locale_region() -> String {
    let mut locales = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().flat_map(std::env::var);
    let locale = locales.find(|locale| !locale.is_empty()).unwrap_or_default();
    locale.split_once('_').and_then(|(_, rest)| rest.get(..2)).unwrap_or("US").into()
}

impl FitOptions {
    pub fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Self, String> {
        let parse_index = |text: Option<String>| {
            let number = text.and_then(|text| text.parse::<usize>().ok());
            number.and_then(|number| number.checked_sub(1)).ok_or(USAGE)
        };
        let mut request = Self::default();
        request.overrides.region = Some(get_locale_region());
        let (mut name, mut degree) = (None, None);
        while let Some(argument) = arguments.next() {
            match argument.as_str() {
                "--sheet" => request.overrides.sheet = Some(parse_index(arguments.next())?),
                "--answer" => request.option_indices.push(parse_index(arguments.next())?),
                "--swap" => request.overrides.is_transposed = Some(true),
                "--region" => request.overrides.region = Some(arguments.next().ok_or(USAGE)?),
                "--model" => name = Some(arguments.next().ok_or(USAGE)?),
                "--formula" => request.formula = Some(arguments.next().ok_or(USAGE)?),
                "--degree" => {
                    let number = arguments.next().and_then(|text| text.parse().ok());
                    let number = number.filter(|&number| number <= MAX_DEGREE);
                    degree = Some(number.ok_or(format!("The degree can be up to {MAX_DEGREE}."))?);
                }
                unknown if unknown.starts_with("--") => return Err(USAGE.into()),
                _ if request.file.is_empty() => request.file = argument,
                _ => request.columns.push(argument),
            }
        }
        request.model = match (name, degree, &request.formula) {
            (None, None, _) => Model::Line,
            (None, Some(degree), None) => Model::Polynomial(degree),
            (Some(name), _, None) => find_model_by_name(&name, degree.unwrap_or(2))?,
            _ => return Err(USAGE.into()),
        };
        match (request.file.is_empty(), request.columns.len()) {
            (false, 0 | 2) => Ok(request),
            _ => Err(USAGE.into()),
        }
    }

    pub fn run_fit(&self) -> Result<FitOutput, String> {
        let table = self.import_table()?;
        let (x, y) = match &self.columns[..] {
            [x, y] => (find_column(&table, x)?, find_column(&table, y)?),
            _ => column_inference::infer_fit_columns(&table),
        };
        let model = match &self.formula {
            Some(text) => parse_custom_model(text, &table.columns[x])?,
            None => self.model.clone(),
        };
        let points = table.select_complete_rows(&[x, y]);
        if points.is_empty() {
            return Err("No row has a number in both columns.".into());
        }
        let observations =
            Observations::from_columns(points.columns[0].clone(), points.columns[1].clone());
        let invalid_indices = model.find_invalid_points(&observations);
        if !invalid_indices.is_empty() {
            let mut rows = invalid_indices.iter().map(|&index| points.to_table_row(index));
            return Err(
                model.format_domain_error(&format_row_list(&mut rows, invalid_indices.len()))
            );
        }
        let problem = FitProblem::new(model, observations);
        let best = compute_best_fit(&problem).map_err(|error| error.message())?;
        let rounded = best.round_for_display(&problem.observations, None);
        let reported = ReportedCurve::new(&best.curve, &rounded, &[], &problem.observations, None);
        let notes = table.notes.iter().filter(|note| note.kind != ImportNoteKind::TextColumns);
        Ok(FitOutput {
            labels: [x, y].map(|index| table.columns[index].label()),
            used_row_count: points.len(),
            skipped_row_count: table.row_count() - points.len(),
            mse: best.scores.mse,
            r_squared: GoodnessOfFit::new(&best, &problem.observations).r_squared,
            best: best.with_origin(reported.curve.origin).unwrap_or(best),
            notes: notes.map(|note| note.text.clone()).collect(),
        })
    }

    fn import_table(&self) -> Result<Table, String> {
        let bytes = std::fs::read(&self.file);
        let bytes = bytes.map_err(|error| format!("{} can't be opened: {error}", self.file))?;
        let (mut overrides, mut option_indices) =
            (self.overrides.clone(), self.option_indices.iter());
        loop {
            match import::import_table(&bytes, &overrides, &mut |_| {}).result {
                Ok(table) => return Ok(table),
                Err(ImportError::Rejected(reason)) => return Err(reason),
                Err(ImportError::Ambiguous(prompt)) => {
                    let option = option_indices.next().and_then(|&index| prompt.options.get(index));
                    overrides = option.ok_or_else(|| format_prompt(&prompt))?.overrides.clone();
                }
            }
        }
    }
}

fn find_column(table: &Table, name: &str) -> Result<usize, String> {
    let numeric = table.list_numeric_columns();
    let labels: Vec<_> = numeric.iter().map(|&index| table.columns[index].label()).collect();
    let by_label = labels.iter().position(|label| label == name);
    let by_name = || numeric.iter().position(|&index| table.columns[index].name == name);
    by_label.or_else(by_name).map(|position| numeric[position]).ok_or_else(|| {
        format!("No column of numbers is called {name}. Choose from: {}.", labels.join(", "))
    })
}

fn format_prompt(prompt: &AmbiguityPrompt) -> String {
    let options = prompt.options.iter().zip(1..);
    let choices = options.map(|(option, number)| {
        format!("\n  --answer {number}  {}: {}", option.label, option.example)
    });
    prompt.text.clone() + &choices.collect::<String>()
}

fn main() -> ExitCode {
    match FitOptions::parse(std::env::args().skip(1)).and_then(|request| request.run_fit()) {
        Ok(fit) => {
            fit.print();
            ExitCode::SUCCESS
        }
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}
