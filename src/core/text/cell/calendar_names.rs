//! Month and weekday names in the main European languages.

use std::sync::LazyLock;

/// One line per language or grammatical case, from January to December.
const MONTH_NAMES: &str = "\
    january february march april may june july august september october november december
    januar februar märz april mai juni juli august september oktober november dezember
    jänner feber mrz april mai juni juli august september oktober november desember
    janvier février mars avril mai juin juillet août septembre octobre novembre décembre
    janvier fevrier maerz avril mai juin juillet aout septembre octobre novembre decembre
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
    gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre
    janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro
    januari februari maart april mei juni juli augustus september oktober november december
    januari februari mrt april maj juni juli augusti september oktober november december
    januar februar marts april maj juni juli august september oktober november december
    styczeń luty marzec kwiecień maj czerwiec lipiec sierpień wrzesień październik listopad grudzień
    stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia
    январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь
    января февраля марта апреля мая июня июля августа сентября октября ноября декабря";
const WEEKDAY_NAMES: &str = "\
    monday tuesday wednesday thursday friday saturday sunday
    montag dienstag mittwoch donnerstag freitag samstag sonntag
    lundi mardi mercredi jeudi vendredi samedi dimanche
    lunes martes miércoles jueves viernes sábado domingo
    lunedì martedì mercoledì giovedì venerdì sabato domenica
    maandag dinsdag woensdag donderdag vrijdag zaterdag zondag";
const MIN_ABBREVIATION_LETTERS: usize = 3;

/// Each name with its 1-based position on its line, sorted by name.
type NameIndex = Vec<(&'static str, i8)>;

static MONTHS: LazyLock<NameIndex> = LazyLock::new(|| build_index(MONTH_NAMES));
static WEEKDAYS: LazyLock<NameIndex> = LazyLock::new(|| build_index(WEEKDAY_NAMES));

fn build_index(names: &'static str) -> NameIndex {
    let mut index = NameIndex::new();
    for entry in names.lines().flat_map(|line| line.split_whitespace().zip(1..)) {
        index.insert(index.partition_point(|other| *other < entry), entry);
    }
    index
}

/// Returns the position of the names that start with `word`, if they agree on it.
fn find_position(index: &NameIndex, word: &str) -> Option<i8> {
    if !word.starts_with(char::is_alphabetic) || word.chars().count() < MIN_ABBREVIATION_LETTERS {
        return None;
    }
    let word = word.to_lowercase();
    let start = index.partition_point(|&(name, _)| name < word.as_str());
    let mut matches = index[start..].iter().take_while(|(name, _)| name.starts_with(&word));
    let position = matches.next()?.1;
    matches.all(|&(_, other)| other == position).then_some(position)
}

/// Returns the month, from 1 to 12, that `word` names or abbreviates.
pub(crate) fn parse_month_name(word: &str) -> Option<i8> {
    find_position(&MONTHS, word)
}

pub(super) fn is_weekday_name(word: &str) -> bool {
    find_position(&WEEKDAYS, word).is_some()
}
