use mse_lab::core::formula::Formula;
use mse_lab::core::models::{Curve, Model};
use mse_lab::state::class::{CodeIssuer, DecodeError, Stamp, parse_submissions};
use mse_lab::state::document::{Document, Preset, UserCurveId};
use mse_lab::state::fit::FitAction;
use mse_lab::state::session::{DocumentAction, Memo};
use proptest::prelude::*;

use super::support::*;
use crate::checks::create_seeded_config;

fn list_models() -> Vec<Model> {
    let custom = Model::Custom(Formula::parse("2π sqrt(x/g) + c").unwrap());
    Model::list_built_in(5).into_iter().chain([custom]).collect()
}

fn generate_value() -> impl Strategy<Value = f64> {
    prop_oneof![
        (-9999..9999i32).prop_map(|hundredths| f64::from(hundredths) / 100.0),
        any::<f64>().prop_filter("within the limit", |value| value.abs() <= 1e200),
    ]
}

proptest! {
    #![proptest_config(create_seeded_config(120))]

    #[test]
    fn any_curve_round_trips_exactly(exercise_model in 0..9usize, submitted_model in 0..9usize, values in prop::collection::vec(generate_value(), 6), browser_tag: u16, count in prop_oneof![0..600u32, any::<u32>()]) {
        let teacher = create_exercise(&apply_action(&Document::from_preset(Preset::SixPoints, &Memo::default()), FitAction::SetModel(list_models().remove(exercise_model))));
        for model in [exercise_model, submitted_model].map(|index| list_models().remove(index)) {
            let curve = Curve::new(model.clone(), values[..model.parameter_count()].to_vec());
            let code = get_code_key(&open_as_student(&teacher)).encode(&curve, Stamp { browser_tag, count });
            let answer = get_code_key(&teacher).decode(&code.to_lowercase()).unwrap();
            prop_assert_eq!((answer.curve, answer.stamp), (curve, Some(Stamp { browser_tag, count })));
        }
    }

    #[test]
    fn a_slider_line_encodes_to_27_characters(
        exponents in [-9..12i32, -9..12, -9..12, -9..12],
        fractions in [0.0..=1.0, 0.0..=1.0],
    ) {
        let [x_scale, x_offset, y_scale, y_offset] = exponents.map(|exponent| 10f64.powi(exponent));
        let x = [1.0, 2.0, 3.0, 5.0].map(|x| x_scale * x + x_offset.min(1e9 * x_scale));
        let y = [2.3, 2.9, 4.4, 5.1].map(|y| y_scale * y + y_offset.min(1e9 * y_scale));
        let teacher = create_exercise(&create_user_document(x.into(), y.into()));
        let mut student = open_as_student(&teacher);
        for (parameter, fraction) in fractions.into_iter().enumerate() {
            let slider = get_settings(&student).user_curve(UserCurveId::Red).sliders[parameter];
            student = apply_action(&student, FitAction::MoveSlider(UserCurveId::Red, parameter, slider.snap(slider.range.lerp(fraction))));
        }
        let curve = get_settings(&student).curve(UserCurveId::Red);
        let code = get_code_key(&student).encode(&curve, Stamp { browser_tag: u16::MAX, count: 510 });
        prop_assert_eq!(code.len(), 27);
        prop_assert_eq!(get_code_key(&teacher).decode(&code).unwrap().curve, curve);
    }
}

proptest! {
    #![proptest_config(create_seeded_config(8))]

    /// A typo either decodes as the same code (O for 0) or is reported as mistyped.
    #[test]
    fn every_single_character_typo_is_detected(values in [generate_value(), generate_value()]) {
        let teacher = create_preset_exercise(Preset::SixPoints);
        let (key, text) = (get_code_key(&teacher), create_submission(&teacher, "Ada", &values));
        let code = text.strip_prefix("[Ada] ").unwrap();
        for index in 0..code.len() {
            let (prefix, suffix) = (&code[..index], &code[index + 1..]);
            let substitutions = (' '..='`').map(|character| (character, format!("{prefix}{character}{suffix}")));
            for (character, typed) in substitutions.chain([('-', format!("{prefix}{suffix}"))]) {
                let submissions = parse_submissions(&format!("[Ada] {typed}")).unwrap();
                prop_assert_eq!(submissions.len(), 1, "{}", typed);
                let is_same = matches!((&code[index..=index], character), ("0", 'O') | ("1", 'I' | 'L') | ("-", ' ' | '-')) || typed == code;
                let expected = if is_same { Ok(values.to_vec()) } else { Err(DecodeError::Mistyped) };
                prop_assert_eq!(key.decode(&submissions[0].code).map(|answer| answer.curve.values), expected, "{}", typed);
            }
        }
    }
}

#[test]
fn an_issued_code_decodes_to_the_same_values() {
    let curve =
        get_code_key(&create_preset_exercise(Preset::SixPoints)).decode("MSE-FM620-0RMG0-TNFZJ");
    assert_eq!(curve.unwrap().curve.values, [1.37, 0.53]);
}

#[test]
fn a_typed_line_with_two_more_decimals_than_its_sliders_encodes_to_27_characters() {
    let teacher = create_preset_exercise(Preset::SixPoints);
    let code = create_code(&open_as_student(&teacher), 7, 1, &[1.3714, 0.5333]);
    assert_eq!(code.len(), 27);
    assert_eq!(get_code_key(&teacher).decode(&code).unwrap().curve.values, [1.3714, 0.5333]);
}

#[test]
fn the_count_increases_with_each_changed_curve_also_after_a_reload() {
    let codec = get_code_key(&create_preset_exercise(Preset::SixPoints));
    let mut stored = CodeIssuer::new(4242).serialise();
    let stamps = [1.0, 1.0, 2.0, 1.0].map(|slope| {
        let mut issuer = CodeIssuer::parse(&stored).unwrap();
        let code = issuer.issue_code(&codec, &Curve::new(Model::Line, vec![slope, 0.0]));
        stored = issuer.serialise();
        codec.decode(&code).unwrap().stamp.unwrap()
    });
    assert_eq!(stamps, [1, 1, 2, 3].map(|count| Stamp { browser_tag: 4242, count }));
    assert_eq!(CodeIssuer::parse("4242\n7 x"), None);
}

#[test]
fn a_code_is_rejected_if_the_nonce_points_or_model_differ() {
    let six_points = create_preset_exercise(Preset::SixPoints);
    let code = create_submission(&six_points, "Ada", &[1.5, 0.0]).replace("[Ada] ", "");
    let source = six_points.to_exercise_source().unwrap();
    for other in [
        apply_action(&source, DocumentAction::BeginExercise(1)),
        create_preset_exercise(Preset::Moore),
        create_exercise(&apply_action(&source, FitAction::SetModel(Model::Exponential))),
        create_exercise(&apply_action(&source, FitAction::FixParameter(1, Some(0.0)))),
    ] {
        assert_eq!(get_code_key(&other).decode(&code), Err(DecodeError::WrongExercise));
    }
}
