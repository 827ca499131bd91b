use mse_lab::plot::group_style::GroupStyle;
use mse_lab::plot::palette::Palette;
use plotters::style::RGBAColor;

/// The minimum Euclidean distance between two colours in sRGB, with channels from 0 to 255.
const MIN_COLOUR_DISTANCE: f64 = 40.0;

fn list_styles() -> Vec<GroupStyle> {
    (0..GroupStyle::COUNT).map(GroupStyle::new).collect()
}

fn get_channels(colour: RGBAColor) -> [f64; 3] {
    [colour.0, colour.1, colour.2].map(f64::from)
}

fn compute_distance(first: RGBAColor, second: RGBAColor) -> f64 {
    let pairs = get_channels(first).into_iter().zip(get_channels(second));
    pairs.map(|(first, second)| (first - second).powi(2)).sum::<f64>().sqrt()
}

/// Returns the contrast ratio as WCAG 2 defines it.
fn compute_contrast(first: RGBAColor, second: RGBAColor) -> f64 {
    let [first, second] = [first, second].map(|colour| {
        let [red, green, blue] = get_channels(colour).map(|channel| match channel / 255.0 {
            value @ ..=0.04045 => value / 12.92,
            value => ((value + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
    });
    first.max(second) / first.min(second)
}

#[test]
fn twelve_groups_differ_in_colour_marker_and_dash() {
    let styles = list_styles();
    assert!(styles.len() >= 12);
    for palette in [&Palette::LIGHT, &Palette::DARK] {
        for (index, style) in styles.iter().enumerate() {
            let colour = style.colour(palette);
            assert!(compute_contrast(colour, palette.background) >= 4.5, "{style:?}");
            let earlier_colours = styles[..index].iter().map(|other| other.colour(palette));
            for other in earlier_colours.chain([palette.red, palette.green]) {
                assert!(compute_distance(colour, other) >= MIN_COLOUR_DISTANCE, "{style:?}");
            }
            for other in &styles[..index] {
                assert_ne!(style.marker_shape().vertices(), other.marker_shape().vertices());
                assert_ne!(
                    style.line_style(palette, 1.0).dash,
                    other.line_style(palette, 1.0).dash
                );
            }
        }
    }
}

#[test]
fn the_style_sheet_has_the_colours_of_the_plot() {
    let style_sheet = include_str!("../../static/css/group-styles.css");
    let (light, dark) = style_sheet.split_once("prefers-color-scheme: dark").unwrap();
    for (rules, palette) in [(light, &Palette::LIGHT), (dark, &Palette::DARK)] {
        for style in list_styles() {
            let RGBAColor(red, green, blue, _) = style.colour(palette);
            let class = style.format_css_class();
            let expected = format!(".{class} {{ color: #{red:02x}{green:02x}{blue:02x}; }}");
            assert!(rules.contains(&expected), "{expected}");
        }
    }
}
