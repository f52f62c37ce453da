//! FC Portugal's slot XML: `<behavior>` holds `<slot delta>`, which holds `<move id angle>`.

use rabona_kinematics::{BodySide, Joint, Limb};
use roxmltree::{Document, Node};

use super::converted::{Converted, finite, set_angle};
use crate::document::{FileError, Place, Source};
use crate::motion::{Interpolation, Keyframe};

/// The XML parser recurses, so deep nesting is refused before it runs. The format has three levels.
const MAX_UNCLOSED_TAGS: usize = 64;

/// The joints of ids 2 and 3, 4 and 5, and so on. Even ids are on the left.
const PAIRS: [Joint; 11] = {
    use Joint::*;
    [
        LeftHipYawPitch,
        LeftHipRoll,
        LeftHipPitch,
        LeftKnee,
        LeftAnklePitch,
        LeftAnkleRoll,
        LeftShoulderPitch,
        LeftShoulderYaw,
        LeftArmRoll,
        LeftElbow,
        LeftToe,
    ]
};
/// FC Portugal negates these ids' angles, so that equal angles give a symmetric pose.
const NEGATED: [usize; 5] = [5, 13, 17, 18, 20];

pub fn convert(file: &Place, text: &str) -> Result<Converted, FileError> {
    check_depth(file, text)?;
    let document = Document::parse(text)
        .map_err(|error| file.at_line(error.pos().row as usize).error(error))?;
    let source = Source::new(file, text);
    let place = |node: Node<'_, '_>| source.place(node.range().start);
    let number = |node: Node<'_, '_>, name: &str| {
        node.attribute(name)
            .and_then(finite)
            .ok_or_else(|| place(node).error(format!("`{name}` must be a number")))
    };
    let root = document.root_element();
    // With `auto_head`, the agent's gaze overrides the slots' head angles, so they are dropped.
    let has_free_head = root.attribute("auto_head") == Some("1");

    let mut converted = Converted::default();
    converted.motion.interpolation = Interpolation::Overrun;
    for slot in root.children().filter(Node::is_element) {
        if !slot.has_tag_name("slot") {
            converted
                .left_out
                .add(&place(slot), format!("<{}> is no slot", slot.tag_name().name()));
            continue;
        }
        let mut keyframe = Keyframe { seconds: number(slot, "delta")?, ..Keyframe::default() };
        if keyframe.seconds <= 0.0 {
            return Err(place(slot).error("`delta` must be above zero"));
        }
        for step in slot.children().filter(Node::is_element) {
            if !step.has_tag_name("move") {
                converted
                    .left_out
                    .add(&place(step), format!("<{}> is no move", step.tag_name().name()));
                continue;
            }
            let (id, degrees) = (number(step, "id")?, number(step, "angle")?);
            match joint(id) {
                Some((joint, _)) if has_free_head && joint.limb() == Limb::Head => {}
                Some((joint, sign)) => set_angle(&mut keyframe, joint, sign * degrees),
                None => converted.left_out.add(&place(step), format!("no joint has id {id}")),
            }
        }
        converted.motion.keyframes.push(keyframe);
    }
    Ok(converted)
}

/// A joint, and the sign of its angle.
fn joint(id: f64) -> Option<(Joint, f64)> {
    let id = (id >= 0.0 && id.fract() == 0.0).then_some(id as usize)?;
    let joint = match id {
        0 => Joint::HeadYaw,
        1 => Joint::HeadPitch,
        _ => PAIRS.get(id / 2 - 1)?.on(BodySide::BOTH[id % 2]),
    };
    Some((joint, if NEGATED.contains(&id) { -1.0 } else { 1.0 }))
}

fn check_depth(file: &Place, text: &str) -> Result<(), FileError> {
    let mut depth: usize = 0;
    for tag in text.split('<').skip(1).filter_map(|rest| Some(rest.split_once('>')?.0)) {
        match tag.as_bytes() {
            [b'/', ..] => depth = depth.saturating_sub(1),
            [b'?' | b'!', ..] | [.., b'/'] => {}
            _ => depth += 1,
        }
        if depth > MAX_UNCLOSED_TAGS {
            return Err(file.error(format!(
                "elements are nested deeper than the limit of {MAX_UNCLOSED_TAGS}"
            )));
        }
    }
    Ok(())
}
