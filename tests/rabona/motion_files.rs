//! Files that users edit, and `rabona motion`.

use rabona::{Formation, Motion, Motions};

use crate::command::{Scratch, fails, json, rabona, serve_command, succeeds};

const NOD: &str =
    "version = 1\n\n[[keyframe]]\nseconds = 1.0\nhead_pitch = -20.0\nleft_knee = -60.0\n";

#[test]
fn a_file_reads_the_same_however_it_is_saved_or_typed() {
    let scratch = Scratch::new();
    let read = |text: &str| Motion::read(scratch.write("nod.toml", text)).unwrap().to_toml();
    let variants = [
        NOD.replace('\n', "\r\n"),
        format!("\u{feff}{NOD}"),
        NOD.replace(".0", ""),
        NOD.replace("left_knee", "Left_KNEE"),
        NOD.replace("version = 1", "# mine"),
    ];
    assert!(variants.iter().all(|variant| read(variant) == read(NOD)));
    assert_eq!(read(&read(NOD)), read(NOD));
}

#[test]
fn a_mistake_is_named_with_its_line_and_a_suggestion() {
    let scratch = Scratch::new();
    let cases = [
        (
            "nod.toml",
            NOD.replace("left_knee", "left_kne"),
            "nod.toml:6: unknown joint `left_kne`; did you mean `left_knee`?",
        ),
        (
            "nod.toml",
            NOD.replace("-20.0", "nan"),
            "nod.toml:5: `head_pitch` must be a finite number",
        ),
        ("nod.toml", NOD.replace("1.0", "0"), "nod.toml:4: `seconds` must be between"),
        ("nod.toml", NOD.replace("= -60", "-60"), "nod.toml:6:"),
        ("nod.toml", NOD.replace("version = 1", "version = 2"), "nod.toml:1: version 2 is unknown"),
        ("nod.toml", format!("a = {}", "[".repeat(5000)), "nod.toml:1:"),
        ("nod.toml", "#".repeat(2 << 20), "limit of 1 MiB"),
        (
            "walk.toml",
            "[limits]\nforwad = 1".to_owned(),
            "walk.toml:2: unknown parameter `forwad`; did you mean `forward`?",
        ),
    ];
    for (index, (name, text, problem)) in cases.into_iter().enumerate() {
        scratch.write(&format!("{index}/{name}"), text);
        let error = Motions::read(scratch.path(&index.to_string())).unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
    fails("agent --port 1 --motions", &[&scratch.path("0")], &["nod.toml:6"]);
}

#[test]
fn a_users_file_changes_only_what_it_names_for_the_type_of_its_folder() {
    let scratch = Scratch::new();
    scratch.write("mine/type1/walk.toml", "[limits]\nforward = 0.3");
    let speed = |robot_type| {
        json(
            &format!("eval walk --episodes 1 --type {robot_type} --motions"),
            &[&scratch.path("mine")],
        )["forward_m_s"]
            .as_f64()
            .unwrap()
    };
    assert!(speed(1) < 0.5 && speed(0) > 1.0);
    assert!(
        succeeds("motion list --type 1 --motions", &[&scratch.path("mine")])
            .contains("mine/type1/walk.toml")
    );
}

#[test]
fn a_formation_must_be_legal() {
    let scratch = Scratch::new();
    let shipped = include_str!("../../formation.toml");
    assert_eq!(
        Formation::read(scratch.write("a.toml", shipped.replace('\n', "\r\n"))),
        Ok(Formation::default())
    );
    let error = Formation::read(scratch.write("b.toml", shipped.replace("[-2.3, 0]", "[-1, 0]")))
        .unwrap_err();
    assert!(
        error.to_string().contains("b.toml:8: a kick-off position must be in our half"),
        "{error}"
    );
}

#[test]
fn the_shipped_motions_pass_the_check() {
    assert!(succeeds("motion check", &[]).starts_with("No problems"));
}

#[test]
fn the_check_names_every_kind_of_problem_at_once() {
    let scratch = Scratch::new();
    let text = "[[keyframe]]\nseconds = 0.5\nleft_elbow = 0\nleft_knee = 40\ntail = 1\n\
                [[keyframe]]\nseconds = 0.05\nleft_elbow = -80\n\
                [[keyframe]]\nseconds = 0.5\nhip_yaw_pitch = 0\nhip_roll = -25\n";
    let problems = [
        "bad.toml:4: `left_knee` = 40.0 is past its limits",
        "bad.toml:5: unknown joint `tail`",
        "bad.toml:8: `left_elbow` moves 80.0 degrees",
        "bad.toml:9: self-collision",
    ];
    fails("motion check", &[&scratch.write("bad.toml", text)], &problems);
}

/// The standard error of a `motion check` that must pass.
fn warnings_of_check(arguments: &[&str]) -> String {
    let output = rabona("motion check", arguments).output().unwrap();
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{warnings}");
    warnings
}

#[test]
fn angles_that_the_server_clamps_are_one_note_and_no_error() {
    let scratch = Scratch::new();
    let text = "[[keyframe]]\nseconds = 0.5\nknee = 20\nhead_yaw = 130\n".repeat(50);
    let warnings = warnings_of_check(&[&scratch.write("stiff.toml", text)]);
    assert_eq!(warnings.lines().count(), 1, "{warnings}");
    assert!(warnings.contains("stiff.toml:3: `knee` = 20.0") && warnings.contains("99 more"));
}

#[test]
fn a_joints_first_move_is_checked_from_the_stance() {
    let scratch = Scratch::new();
    let text = |seconds| format!("[[keyframe]]\nseconds = {seconds}\nshoulder_pitch = 80\n");
    let problem = "`shoulder_pitch` moves";
    fails("motion check", &[&scratch.write("jerk.toml", text(0.001))], &["jerk.toml:3", problem]);
    assert!(warnings_of_check(&[&scratch.write("brisk.toml", text(0.25))]).contains(problem));
    assert_eq!(warnings_of_check(&[&scratch.write("calm.toml", text(0.5))]), "");
}

#[test]
fn the_check_heeds_its_type_and_its_other_motions() {
    let scratch = Scratch::new();
    let toes = scratch.write("mine/type0/toes.toml", "[[keyframe]]\nseconds = 1\ntoe = -40\n");
    assert_eq!(warnings_of_check(&[&toes]), "");
    assert!(warnings_of_check(&[&toes, "--type", "4"]).contains("`toe` = -40.0 is past"));
    scratch.write("mine/type1/bad.toml", "tail = 1");
    scratch.write("other/nod.toml", NOD);
    let (mine, other) = (scratch.path("mine"), scratch.path("other"));
    assert!(succeeds("motion check --type 0", &[&mine]).contains("in 1 motion."));
    fails("motion check", &[&other, "--motions", &mine], &["bad.toml:1"]);
}

#[test]
fn a_motion_is_played_and_measured_from_the_posture_in_its_file() {
    let scratch = Scratch::new();
    let shipped = include_str!("../../motions/type0/get_up_back.toml");
    let rise = scratch.write("mine/rise.toml", format!("Posture = \"Back\"\n{shipped}"));
    assert!(Motion::read(&rise).unwrap().to_toml().contains("\nposture = \"back\"\n"));
    assert_eq!(json("motion play", &[&rise]), json("motion play get_up_back", &[]));
    let report = json("eval rise --episodes 2 --motions", &[&scratch.path("mine")]);
    assert_eq!(report["success_rate"], 1.0);
    let kick = scratch.write("shot.toml", format!("posture = \"back\"\n{NOD}[approach]"));
    fails("motion check", &[&kick], &["shot.toml:1: a kick's `posture` must be"]);
}

#[test]
fn the_check_plays_a_kick_to_test_its_claim() {
    let scratch = Scratch::new();
    let broken = scratch.write("type4/long.toml", format!("{NOD}[approach]\ndistance = 14\n"));
    fails("motion check", &[&broken], &["long.toml: the kick claims a `distance` of 14 m"]);
    let shipped = include_str!("../../motions/type4/kick.toml");
    assert_eq!(warnings_of_check(&[&scratch.write("type4/copy.toml", shipped)]), "");
    let modest = shipped.replace("\ndistance = ", "\ndistance = 2 # ");
    let warnings = warnings_of_check(&[&scratch.write("type4/modest.toml", modest)]);
    assert!(warnings.contains("claims a `distance` of 2 m"), "{warnings}");
}

#[test]
fn the_check_warns_once_of_each_file_that_will_not_play() {
    let scratch = Scratch::new();
    for name in ["mine/type3/nod.toml", "mine/old/nod.toml", "mine/Type4/nod.toml"] {
        scratch.write(name, NOD);
    }
    let warnings = warnings_of_check(&[&scratch.path("mine")]);
    assert_eq!(warnings.lines().count(), 2, "{warnings}");
    assert!(warnings.contains("type3/nod.toml") && warnings.contains("mine/old"), "{warnings}");
}

#[test]
fn motions_are_played_and_checked_under_newer_rules() {
    assert_eq!(json("motion play get_up_front --rules 0.7.8", &[])["posture"], "upright");
    assert_eq!(warnings_of_check(&["kick", "--type", "4", "--rules", "0.7.8"]), "");
}

#[test]
fn the_editor_refuses_what_it_cannot_edit_and_leaves_it_alone() {
    let scratch = Scratch::new();
    let mistaken = NOD.replace("left_knee", "left_kne");
    fails("motion edit", &[&scratch.write("nod.toml", &mistaken)], &["nod.toml:6: unknown joint"]);
    fails("motion edit --like kick", &[&scratch.path("nod.toml")], &["exists already"]);
    fails("motion edit --like kik", &[&scratch.path("new.toml")], &["did you mean `kick`?"]);
    fails("motion edit", &[&scratch.path("walk.toml")], &["the gait's parameters"]);
    fails("motion edit", &[&scratch.path("notes.txt")], &["must end in .toml"]);
    assert_eq!(scratch.read("nod.toml"), mistaken);
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

#[test]
fn a_motion_is_played_from_a_posture_and_filmed() {
    let scratch = Scratch::new();
    assert_eq!(
        json("motion play get_up_back --from back", &["--film", &scratch.path("film.png")])["posture"],
        "upright"
    );
    assert!(std::fs::read(scratch.path("film.png")).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(
        json(
            "motion play --from front",
            &[&scratch.write("nod.toml", NOD), "--server", &serve_command()]
        )["posture"],
        "front"
    );
    fails("motion play get_up_bak", &[], &["did you mean `get_up_back`?"]);
}

#[test]
fn slot_xml_is_imported_with_the_servers_signs() {
    let scratch = Scratch::new();
    let xml = r#"<behavior auto_head="1">
        <slot delta="0.25"><move id="0" angle="9"/><move id="4" angle="10"/><move id="5" angle="10"/></slot>
        <slot delta="0.1"><move id="20" angle="30"/><move id="99" angle="1"/></slot></behavior>"#;
    let source = scratch.write("Wave.xml", xml);
    let output =
        rabona("motion import", &[&source, "--out", &scratch.path("wave.toml")]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("Wave.xml:3: no joint has id 99"));
    let expected = "version = 1\ninterpolation = \"overrun\"\n\n[[keyframe]]\nseconds = 0.25\nleft_hip_roll = 10\nright_hip_roll = -10\n\n[[keyframe]]\nseconds = 0.1\nleft_elbow = -30\n";
    assert_eq!(Motion::read(scratch.path("wave.toml")).unwrap().to_toml(), expected);
    fails("motion import", &[&source, "--out", &scratch.path("wave.toml")], &["exists already"]);
    fails("motion import --skill WAVE", &[&source], &["are for .skl files"]);
    fails("motion import", &[&scratch.write("deep.xml", "<a>".repeat(100_000))], &["limit of 64"]);
}

#[test]
fn a_skill_is_imported_with_its_parameters_increments_and_reflection() {
    let scratch = Scratch::new();
    let skill = "STARTSKILL LEFT # a comment\nSTARTSTATE\nsettar EFF_LL2 ( 5 + $lean ) end\nwait 0.03 end\nENDSTATE\n\
                 STARTSTATE\ninctar EFF_LL2 2 end\nsetscale EFF_LL2 3 end\nsetfoot LEG_LEFT 1 2 3 0 0 0 end\nENDSTATE\nENDSKILL\nREFLECTSKILL LEFT RIGHT\n";
    let (source, parameters) =
        (scratch.write("lean.skl", skill), scratch.write("values.txt", "lean\t2.5\n"));
    let text = succeeds("motion import --skill RIGHT", &[&source, "--params", &parameters]);
    assert!(text.contains("lean.skl:9: `setfoot` has no counterpart"), "{text}");
    assert!(text.ends_with("seconds = 0.04\nright_hip_roll = -7.5\n\n[[keyframe]]\nseconds = 0.02\nright_hip_roll = -9.5\ngain.right_hip_roll = 3\n"), "{text}");
    fails("motion import", &[&source], &["lean.skl:3: `$lean` has no value"]);
}
