//! Monitor frames into snapshots.

use nalgebra::UnitQuaternion;
use rabona_kinematics::frames::{Field, Torso};
use rabona_kinematics::{Joints, Part, Transform, Vec3};

use super::jerseys::Jerseys;
use crate::game::{Foul, FoulKind, PlayerId, Side};
use crate::monitor_state::{StateReader, follow_ends};
use crate::scene_graph::{angle_about, children, length, loaded_file, node_pose};
use crate::sexp::{Item, Items, SyntaxError};
use crate::simspark::wire::{FROM_SERVER_AXES, joints_in_scene_order};
use crate::snapshot::{PlayerPose, Snapshot};

/// What a top-level node of the scene graph stands for.
#[derive(Clone, Copy, Debug)]
enum Subject {
    Ball,
    /// With its index in [`Snapshot::players`].
    Player(usize),
    Scenery,
}

/// Decodes a monitor stream or a server's log.
///
/// Delta frames identify nodes only by position, so it remembers the last full frame's layout.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    pub snapshot: Snapshot,
    subjects: Vec<Subject>,
    jerseys: Jerseys,
    pub follows_joints: bool,
    has_scene: bool,
    pub is_damaged: bool,
    state: StateReader,
    /// For each player, the field-frame orientation of the part after each joint.
    rotations: Vec<Joints<UnitQuaternion<f64>>>,
}

impl Reader {
    /// Takes in the next frame.
    pub fn read(&mut self, frame: &[u8]) -> Result<(), SyntaxError> {
        let mut extents = Vec::new();
        let mut items = Items::indexed(frame, &mut extents)?;
        let (Some(Item::List(state)), Some(Item::List(mut header)), Some(Item::List(tree))) =
            (items.next(), items.next(), items.next())
        else {
            return Err(SyntaxError::Garbled(0));
        };
        self.snapshot.fouls.clear();
        self.snapshot.scoring_ban = [0.0; 2];
        follow_ends(state, &mut self.snapshot);
        let kind = header.atom();
        let is_full = matches!(kind, Some("RSG" | "RubySceneGraph"));
        let is_delta = matches!(kind, Some("RDS" | "RubyDeltaScene")) && self.has_scene;
        self.has_scene |= is_full;
        self.is_damaged = !(is_full || is_delta) || items.next().is_some();
        for (name, value) in state.fields() {
            self.is_damaged |= self.read_state(name, value).is_none();
        }
        let previous_players = is_full.then(|| std::mem::take(&mut self.snapshot.players));
        if is_full {
            self.subjects = children(tree).map(|node| self.identify(node)).collect();
            if let Some(ball) = find_ball(tree, self.snapshot.pitch.ball_radius) {
                self.subjects[ball] = Subject::Ball;
            }
            self.rotations = vec![Joints::default(); self.snapshot.players.len()];
        }
        let damage = &mut self.is_damaged;
        let mut has_stray = false;
        let nodes = tree.fields().filter_map(|(name, node)| {
            has_stray |= name != "nd";
            (name == "nd").then_some(node)
        });
        for (&subject, node) in self.subjects.iter().zip(nodes) {
            match subject {
                Subject::Ball => {
                    if let Some(pose) = transform(node, damage) {
                        self.snapshot.ball = pose.origin();
                    }
                }
                Subject::Player(index) => {
                    let (player, mut parts) = (&mut self.snapshot.players[index], children(node));
                    let torso = parts.next().and_then(|torso| transform(torso, damage));
                    player.torso = torso.unwrap_or(player.torso);
                    if self.follows_joints {
                        read_joints(parts, player, &mut self.rotations[index], damage);
                    }
                }
                Subject::Scenery => {}
            }
        }
        self.is_damaged |= has_stray;
        if let Some(previous_players) = previous_players {
            self.jerseys.assign_sides(&mut self.snapshot, previous_players);
        }
        Ok(())
    }

    /// `None` if the value is corrupt. A name, play mode or foul of a newer server is not.
    fn read_state(&mut self, name: &str, mut value: Items<'_>) -> Option<()> {
        let snapshot = &mut self.snapshot;
        match name {
            "GoalWidth" => snapshot.pitch.goal_width = length(value)?,
            "GoalDepth" => snapshot.pitch.goal_depth = length(value)?,
            "FreeKickDistance" => snapshot.pitch.circle_radius = length(value)?,
            "team_left" | "team_right" if value.count() == 0 => {}
            "team_left" => snapshot.teams[Side::Left] = value.value()?,
            "team_right" => snapshot.teams[Side::Right] = value.value()?,
            "pass_mode_score_wait_left" => [snapshot.scoring_ban[Side::Left]] = value.numbers()?,
            "pass_mode_score_wait_right" => {
                [snapshot.scoring_ban[Side::Right]] = value.numbers()?
            }
            "foul" => {
                // Not every server puts a serial number first.
                if value.count() == 4 {
                    value.next();
                }
                let [kind, team] = value.numbers()?;
                let side = *Side::BOTH.get((team as usize).checked_sub(1)?)?;
                let player = PlayerId { side, unum: value.value()? };
                let kind = FoulKind::from_number(kind as u8);
                snapshot.fouls.extend(kind.map(|kind| Foul { kind, player }));
            }
            _ => self.state.read(name, value, snapshot)?,
        }
        Some(())
    }

    fn identify(&mut self, node: Items<'_>) -> Subject {
        let Some((body, id)) =
            mesh(node, "models/naobody").and_then(|body| Some((body, player_id(body)?)))
        else {
            return Subject::Scenery;
        };
        let torso = Transform::new(Vec3::zero(), UnitQuaternion::identity());
        let robot_type = loaded_file(body)
            .unwrap_or_default()
            .trim_matches(|character: char| !character.is_ascii_digit())
            .parse()
            .unwrap_or_default();
        self.snapshot.players.push(PlayerPose::new(id, robot_type, torso, Joints::default()));
        Subject::Player(self.snapshot.players.len() - 1)
    }
}

/// The index of the ball among the top-level nodes. Older servers draw it as a plain sphere,
/// which its radius tells from any other.
fn find_ball(tree: Items<'_>, ball_radius: f64) -> Option<usize> {
    let plain_sphere = || {
        let spheres = children(tree).enumerate().filter_map(|(index, node)| {
            let sphere =
                children(node).find(|&child| loaded_file(child) == Some("StdUnitSphere"))?;
            let radius = sphere.field("sSc").and_then(length).unwrap_or(1.0);
            Some((index, (radius - ball_radius).abs()))
        });
        spheres.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    };
    children(tree).position(|node| mesh(node, "models/soccerball").is_some()).or_else(plain_sphere)
}

/// A joint's angle is the rotation from its parent part to its child, which align at angle zero.
fn read_joints<'a>(
    parts: impl Iterator<Item = Items<'a>>,
    player: &mut PlayerPose,
    rotations: &mut Joints<UnitQuaternion<f64>>,
    is_damaged: &mut bool,
) {
    let model = player.robot_type.model();
    let links = joints_in_scene_order().filter_map(|joint| Some((joint, model.link(joint)?)));
    for ((joint, link), node) in links.zip(parts) {
        rotations[joint] =
            transform(node, is_damaged).map_or(rotations[joint], |pose| pose.rotation());
        let parent = match link.parent {
            Part::Torso => player.torso.rotation(),
            Part::After(parent) => rotations[parent],
        };
        player.angles[joint] = angle_about(&link.axis, &(parent.inverse() * rotations[joint]));
    }
}

/// The node at or below `node` that loads a mesh with this prefix.
fn mesh<'a>(node: Items<'a>, prefix: &str) -> Option<Items<'a>> {
    match loaded_file(node) {
        Some(file) if file.starts_with(prefix) => Some(node),
        _ => children(node).find_map(|child| mesh(child, prefix)),
    }
}

/// A torso's materials tell its team and number.
fn player_id(mesh: Items<'_>) -> Option<PlayerId> {
    let mut materials = mesh.field("resetMaterials")?;
    let (mut side, mut unum) = (None, None);
    while let Some(material) = materials.atom() {
        match material {
            "matLeft" => side = Some(Side::Left),
            "matRight" => side = Some(Side::Right),
            _ => unum = unum.or_else(|| material.strip_prefix("matNum")?.parse().ok()),
        }
    }
    Some(PlayerId { side: side?, unum: unum? })
}

fn transform(node: Items<'_>, is_damaged: &mut bool) -> Option<Transform<Torso, Field>> {
    node_pose(node, &FROM_SERVER_AXES, is_damaged).map(Transform::from_raw)
}
