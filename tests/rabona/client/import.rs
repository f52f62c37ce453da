//! `rabona motion import`: the grammar of `.skl`, and kicks.

use crate::command::{Scratch, fails, succeeds};

/// A kick of ours in UT Austin Villa's format, with the left foot.
const LEFT_KICK: &str = "STARTSKILL SKILL_SHOT
STARTSTATE
setscale EFF_LL3 4 EFF_LL4 4 EFF_LL5 4 EFF_RL3 4 EFF_RL4 4 EFF_RL5 4 end
settar EFF_LL2 -1 EFF_LL3 8 EFF_LL4 -83 EFF_LL5 9 EFF_LL6 -12 end
settar EFF_RL2 -10 EFF_RL3 48 EFF_RL4 -78 EFF_RL5 56 EFF_RL6 -1 end
wait 0.14 end
ENDSTATE
STARTSTATE
settar EFF_LL3 29 EFF_LL4 -126 EFF_LL5 -8 end
settar EFF_RL3 43 EFF_RL4 -50 EFF_RL5 30 end
wait 0.04 end
ENDSTATE
STARTSTATE
settar EFF_LL3 57 EFF_LL4 -52 EFF_LL5 29 end
settar EFF_RL3 20 EFF_RL4 -59 EFF_RL5 31 end
wait 0.08 end
ENDSTATE
STARTSTATE
settar EFF_LL3 84 EFF_LL4 -42 EFF_LL5 -8 end
settar EFF_RL3 9 EFF_RL4 -46 EFF_RL5 28 end
wait 0.14 end
ENDSTATE
STARTSTATE
settar EFF_LL3 34 EFF_LL4 -83 EFF_LL5 42 end
settar EFF_RL3 60 EFF_RL4 -75 EFF_RL5 26 end
wait 0.14 end
ENDSTATE
ENDSKILL
";

fn wave(value: &str) -> String {
    format!(
        "STARTSKILL SKILL_WAVE\nSTARTSTATE\nsettar EFF_LA1 {value} end\nwait 0.2 end\nENDSTATE\nENDSKILL\n"
    )
}

/// The angle that `settar` gives a joint for this value.
fn angle(value: &str, parameters: &str) -> f64 {
    let scratch = Scratch::new();
    let files = [scratch.write("values.txt", parameters), scratch.write("wave.skl", wave(value))];
    let text = succeeds("motion import --no-approach --params", &[&files[0], &files[1]]);
    text.split_once("left_shoulder_pitch = ").unwrap().1.trim().parse().unwrap()
}

#[test]
fn a_skills_values_are_arithmetic_expressions() {
    for (value, expected) in [
        ("30-50", -20.0),
        ("( 10 + 2 * 5 )", 20.0),
        ("10-4-3", 3.0),
        ("-(1+2)*-4/2", 6.0),
        ("1e1+.5-2.E-1", 10.3),
        ("2*$lift--$drop", 35.0),
    ] {
        assert_eq!(angle(value, "lift\t20\ndrop\t-5\n"), expected, "{value}");
    }
    let deep = "-".repeat(100_000);
    for (value, cause) in [("1/0", "not finite"), ("(1 2)", "an operator"), (&deep, "limit of 64")]
    {
        fails(
            "motion import",
            &[&Scratch::new().write("wave.skl", wave(value))],
            &["skl:3", cause],
        );
    }
}

#[test]
fn comments_in_a_parameter_file_are_skipped() {
    for parameters in [
        "lift\t20\n/*\nlift\t80\n*/\n",
        "lift\t20\r\n/* was:\r\nlift\t80\r\n*/\r\n",
        "# tuned\rlift\t20\r",
        "/*\nlift\t80\n*/\nlift\t20\n#lift\t80\n",
        "/* tuned */\nlift 20 // or 80\n",
        "lift\t10 + 10\n",
    ] {
        assert_eq!(angle("$lift", parameters), 20.0, "{parameters}");
    }
}

#[test]
fn parameters_that_multiply_a_skills_length_are_refused() {
    let scratch = Scratch::new();
    let values = scratch.write("values.txt", format!("a\t{}", "1+".repeat(100_000)));
    let skill = scratch.write("wave.skl", wave(&"$a".repeat(100_000)));
    fails("motion import --params", &[&values, &skill], &["longer than the limit"]);
}

#[test]
fn an_imported_kick_gets_an_approach_for_the_right_foot_and_passes_the_check() {
    let scratch = Scratch::new();
    let out = scratch.path("type0/shot.toml");
    succeeds("motion import --out", &[&out, &scratch.write("shot.skl", LEFT_KICK)]);
    let file: toml::Table = scratch.read("type0/shot.toml").parse().unwrap();
    let number = |value: &toml::Value| value.to_string().parse::<f64>().unwrap();
    assert!(number(&file["approach"]["distance"]) > 1.0, "{file}");
    assert_eq!(number(&file["keyframe"][0]["right_knee"]), -83.0);
    succeeds("motion check", &[&out]);

    let wave = succeeds("motion import", &[&scratch.write("wave.skl", wave("20"))]);
    assert!(!wave.contains("approach"), "{wave}");
}
