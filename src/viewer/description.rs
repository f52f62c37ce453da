//! What a game is played with: its pitch and its robots' bodies. A recording stores this, and the
//! pages draw from it alone. docs/viewer.md describes the fields.

use anyhow::{Context, Result};
use rabona_kinematics::{Joint, Limb, Part, Robot, RobotType, Shape};
use rabona_protocol::{League, Pitch, Snapshot};
use serde::Deserialize;
use serde_json::{Map, Value, json};

#[derive(Clone, Debug)]
pub struct Description {
    pub robot: Robot,
    pub pitch: Pitch,
    /// In the order of a frame's angles.
    pub joints: Vec<Joint>,
    /// By the number that frames give as a player's type.
    bodies: Map<String, Value>,
}

impl Default for Description {
    fn default() -> Self {
        Self::new(Robot::default(), League::of(Robot::default()).pitch)
    }
}

impl Description {
    pub fn new(robot: Robot, pitch: Pitch) -> Self {
        let bodies = robot.types().iter().map(|&it| (it.index().to_string(), describe_body(it)));
        Self { robot, pitch, joints: robot.joints().to_vec(), bodies: bodies.collect() }
    }

    /// Becomes that of a snapshot's game, and says whether that is another.
    pub fn follow(&mut self, &Snapshot { robot, pitch, .. }: &Snapshot) -> bool {
        let is_other = (self.robot, self.pitch) != (robot, pitch);
        if is_other {
            *self = Self::new(robot, pitch);
        }
        is_other
    }

    pub fn to_json(&self) -> Value {
        let mut pitch = self.pitch;
        let pitch = sizes(&mut pitch).map(|(name, size)| (name.to_owned(), json!(size)));
        json!({
            "robot": self.robot.name(),
            "pitch": Map::from_iter(pitch),
            "joints": Vec::from_iter(self.joints.iter().map(|joint| joint.name())),
            "bodies": self.bodies,
        })
    }

    pub fn from_json(json: Value) -> Result<Self> {
        #[derive(Deserialize)]
        struct Stored {
            robot: String,
            pitch: Value,
            joints: Vec<String>,
            bodies: Map<String, Value>,
        }
        let stored = Stored::deserialize(json)?;
        let robot = stored.robot.parse()?;
        let mut pitch = League::of(robot).pitch;
        for (name, size) in sizes(&mut pitch) {
            *size =
                stored.pitch[name].as_f64().with_context(|| format!("its pitch has no {name}"))?;
        }
        let joint = |name: &String| {
            Joint::from_name(name).with_context(|| format!("there is no joint {name:?}"))
        };
        let joints = stored.joints.iter().map(joint).collect::<Result<_>>()?;
        Ok(Self { robot, pitch, joints, bodies: stored.bodies })
    }

    /// With the pitch's lines, which follow from its sizes.
    pub fn for_page(&self) -> Value {
        let mut json = self.to_json();
        json["pitch"]["lines"] = json!(lines(self.robot, &self.pitch));
        json
    }
}

/// The ends of a pitch's lines, with the penalty areas of a league that has them round the boxes.
pub fn lines(robot: Robot, pitch: &Pitch) -> Vec<[[f64; 2]; 2]> {
    let mut lines = Vec::from(pitch.lines().map(|ends| ends.map(|end| [end.x(), end.y()])));
    let league = League::of(robot);
    // Frames do not state their size, so it is known only for the league's own pitch.
    if let Some([length, width]) =
        league.penalty_area.filter(|_| pitch.length == league.pitch.length)
    {
        let (line, y) = (pitch.length / 2.0, width / 2.0);
        for [back, front] in [[line, line - length], [-line, length - line]] {
            let corners = [[back, y], [front, y], [front, -y], [back, -y]];
            lines.extend(corners.windows(2).map(|ends| [ends[0], ends[1]]));
        }
    }
    lines
}

fn sizes(pitch: &mut Pitch) -> [(&'static str, &mut f64); 9] {
    [
        ("length", &mut pitch.length),
        ("width", &mut pitch.width),
        ("goal_width", &mut pitch.goal_width),
        ("goal_depth", &mut pitch.goal_depth),
        ("goal_height", &mut pitch.goal_height),
        ("box_length", &mut pitch.box_length),
        ("box_width", &mut pitch.box_width),
        ("circle_radius", &mut pitch.circle_radius),
        ("ball_radius", &mut pitch.ball_radius),
    ]
}

/// A part is named after the joint that turns it.
pub fn part_name(part: Part) -> &'static str {
    match part {
        Part::Torso => "torso",
        Part::After(joint) => joint.name(),
    }
}

fn limb_name(limb: Limb) -> &'static str {
    match limb {
        Limb::Head => "head",
        Limb::Waist => "waist",
        Limb::Arm(side) => ["left arm", "right arm"][side as usize],
        Limb::Leg(side) => ["left leg", "right leg"][side as usize],
    }
}

/// A type's parts, each after its parent. A hinge's `index` is its place among a frame's angles.
pub fn describe_body(robot_type: RobotType) -> Value {
    let (model, joints) = (robot_type.model(), robot_type.robot().joints());
    let hinge = |part| {
        let Part::After(joint) = part else { return None };
        let link = model.link(joint)?;
        Some(json!({
            "index": joints.iter().position(|&each| each == joint),
            "limb": limb_name(joint.limb()),
            "parent": part_name(link.parent),
            "mount": link.anchor_in_parent().as_slice(),
            "anchor": link.anchor.as_slice(),
            "axis": link.axis.as_slice(),
            // Whole degrees that lie within the stops.
            "min": (link.limits.start().to_degrees() - 1e-6).ceil(),
            "max": (link.limits.end().to_degrees() + 1e-6).floor(),
            "mirror_sign": joint.mirror_sign(),
        }))
    };
    let parts = model.parts().map(|(part, solid)| {
        let shape = match solid.shape {
            Shape::Sphere(_) if !solid.collides => Value::Null,
            Shape::Cuboid(half) => json!({ "box": (half * 2.0).as_slice() }),
            Shape::Sphere(radius) => json!({ "radius": radius, "length": 0.0 }),
            Shape::Capsule { radius, half_length } => {
                json!({ "radius": radius, "length": 2.0 * half_length })
            }
        };
        json!({
            "name": part_name(part),
            "shape": shape,
            "position": solid.placement.translation.vector.as_slice(),
            "rotation": solid.placement.rotation.coords.as_slice(),
            "mass": solid.mass,
            "centre_of_mass": solid.centre_of_mass.as_slice(),
            "hinge": hinge(part),
        })
    });
    json!({ "name": robot_type.to_string(), "height": model.standing_height(), "parts": parts.collect::<Value>() })
}
