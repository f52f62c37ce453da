//! The robots' bodies and the pitch, described for the pages to draw.

use rabona_kinematics::{Part, RobotType, Shape};
use rabona_protocol::Pitch;
use serde_json::{Value, json};

/// A part is named after the joint that turns it.
pub fn part_name(part: Part) -> &'static str {
    match part {
        Part::Torso => "torso",
        Part::After(joint) => joint.name(),
    }
}

/// A type's parts, each after its parent. A hinge's `index` is its place among a frame's angles.
pub fn describe_body(robot_type: RobotType) -> Value {
    let model = robot_type.model();
    let hinge = |part| {
        let Part::After(joint) = part else { return None };
        let link = model.link(joint)?;
        Some(json!({
            "index": joint as usize,
            "parent": part_name(link.parent),
            "mount": link.anchor_in_parent().as_slice(),
            "anchor": link.anchor.as_slice(),
            "axis": link.axis.as_slice(),
            "min": link.limits.start().to_degrees().round(),
            "max": link.limits.end().to_degrees().round(),
            "mirrorSign": joint.mirror_sign(),
        }))
    };
    let parts = model.parts().map(|(part, solid)| {
        let shape = match solid.shape {
            Shape::Cuboid(half) => json!({ "box": (half * 2.0).as_slice() }),
            shape => json!({ "radius": shape.reach() }),
        };
        json!({ "name": part_name(part), "shape": shape, "mass": solid.mass, "hinge": hinge(part) })
    });
    parts.collect()
}

pub fn describe_pitch(pitch: &Pitch) -> Value {
    let lines = pitch.lines().map(|ends| ends.map(|end| [end.x(), end.y()]));
    json!({
        "length": pitch.length,
        "width": pitch.width,
        "goalWidth": pitch.goal_width,
        "goalDepth": pitch.goal_depth,
        "goalHeight": pitch.goal_height,
        "ballRadius": pitch.ball_radius,
        "lines": lines[..],
    })
}
