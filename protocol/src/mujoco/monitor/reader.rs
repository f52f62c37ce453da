//! Monitor frames into snapshots.

use std::f64::consts::TAU;

use arrayvec::ArrayVec;
use nalgebra::{Isometry3, Matrix3};
use rabona_kinematics::{Joints, Part, Robot, RobotType, Transform, Vec3};

use crate::game::{Foul, FoulKind, PlayerId, Side};
use crate::monitor_state::{StateReader, follow_ends, seconds};
use crate::mujoco::wire::child_links;
use crate::pitch::Pitch;
use crate::scene_graph::{angle_about, children, length, loaded_file, node_pose};
use crate::sexp::{Item, Items, SyntaxError};
use crate::snapshot::{PlayerPose, Snapshot};

/// What stands for the name of a team that has not joined.
pub(super) const NO_TEAM: [&str; 2] = ["<LEFT>", "<RIGHT>"];

/// Whether a frame is one of this server's.
pub fn is_frame(frame: &[u8]) -> bool {
    frame.trim_ascii_start().starts_with(b"((RSMP ")
}

/// What a child of the scene graph's root stands for.
#[derive(Clone, Copy, Debug)]
enum Subject {
    Ball,
    /// With its index in [`Snapshot::players`]. A robot of another model is shown as a rigid T1.
    Player {
        index: usize,
        is_t1: bool,
    },
    Scenery,
}

/// Delta frames identify nodes only by position, so it remembers the last full frame's layout.
#[derive(Clone, Debug)]
pub struct Reader {
    pub snapshot: Snapshot,
    pub follows_joints: bool,
    pub is_damaged: bool,
    /// `None` before the first full frame.
    subjects: Option<Vec<Subject>>,
    state: StateReader,
}

impl Default for Reader {
    fn default() -> Self {
        Self {
            snapshot: Snapshot {
                robot: Robot::T1,
                pitch: Pitch::SEVEN_A_SIDE,
                ..Snapshot::default()
            },
            follows_joints: false,
            is_damaged: false,
            subjects: None,
            state: StateReader::default(),
        }
    }
}

impl Reader {
    pub fn read(&mut self, frame: &[u8]) -> Result<(), SyntaxError> {
        let mut extents = Vec::new();
        let mut lists = Items::indexed(frame, &mut extents)?;
        let (true, Some(Item::List(blocks))) = (is_frame(frame), lists.next()) else {
            return Err(SyntaxError::Garbled(0));
        };
        let [mut time, mut graph, mut state, mut pitch] = [None; 4];
        for block in blocks {
            let Item::List(mut content) = block else { continue };
            let Some(Item::List(mut header)) = content.next() else { continue };
            match header.atom() {
                Some("gt") => time = Some(content),
                Some("sg") => graph = Some(content),
                Some("gs") => state = Some(content),
                Some("ge") => pitch = Some(content),
                _ => {}
            }
        }
        self.snapshot.fouls.clear();
        self.snapshot.now = time.and_then(seconds);
        self.is_damaged = state.is_none() || lists.next().is_some();
        state.inspect(|&state| follow_ends(state, &mut self.snapshot));
        // The scene graph names a robot's team, and the state tells that team's side.
        for (name, value) in pitch.into_iter().chain(state).flat_map(Items::fields) {
            self.is_damaged |= self.read_state(name, value).is_none();
        }
        self.is_damaged |= graph.and_then(|graph| self.read_graph(graph)).is_none();
        Ok(())
    }

    /// `None` if the value is corrupt. A name, play mode or foul of a newer server is not.
    fn read_state(&mut self, name: &str, mut value: Items<'_>) -> Option<()> {
        let snapshot = &mut self.snapshot;
        match name {
            // The server has these two the wrong way round.
            "GoalWidth" => snapshot.pitch.goal_depth = length(value)?,
            "GoalDepth" => snapshot.pitch.goal_width = length(value)?,
            "GoalieAreaLength" => snapshot.pitch.box_length = length(value)?,
            "GoalieAreaWidth" => snapshot.pitch.box_width = length(value)?,
            "CenterCircleRadius" => snapshot.pitch.circle_radius = length(value)?,
            "team_left" | "team_right" => {
                let side = if name == "team_left" { Side::Left } else { Side::Right };
                let team = Some(value.atom()?).filter(|&team| team != NO_TEAM[side]);
                snapshot.teams[side] = team.unwrap_or_default().to_owned();
            }
            "foul" => {
                let kind = FoulKind::from_number(value.value()?);
                let side = *Side::BOTH.get(value.value::<usize>()?.checked_sub(1)?)?;
                let player = PlayerId { side, unum: value.value()? };
                snapshot.fouls.extend(kind.map(|kind| Foul { kind, player }));
            }
            _ => self.state.read(name, value, snapshot)?,
        }
        Some(())
    }

    fn read_graph(&mut self, mut graph: Items<'_>) -> Option<()> {
        let (kind, world) = (graph.atom()?, children(graph).next()?);
        match kind {
            "full" => {
                self.snapshot.players.clear();
                self.subjects = Some(children(world).map(|node| self.identify(node)).collect());
            }
            "diff" => {}
            _ => return None,
        }
        let damage = &mut self.is_damaged;
        for (&subject, label) in self.subjects.as_ref()?.iter().zip(children(world)) {
            match subject {
                Subject::Ball => {
                    if let Some(pose) = transform(children(label).next()?, damage) {
                        self.snapshot.ball = Vec3::from_raw(pose.translation.vector);
                    }
                }
                Subject::Player { index, is_t1 } => {
                    let (player, torso) =
                        (&mut self.snapshot.players[index], children(label).next()?);
                    player.torso =
                        transform(torso, damage).map_or(player.torso, Transform::from_raw);
                    if self.follows_joints && is_t1 {
                        read_joints(torso, Part::Torso, &mut player.angles, damage)?;
                    }
                }
                Subject::Scenery => {}
            }
        }
        Some(())
    }

    fn identify(&mut self, node: Items<'_>) -> Subject {
        if node.field("ball").is_some() {
            return Subject::Ball;
        }
        let id = node.field("agent").and_then(|mut label| {
            let team = label.atom()?;
            let name = |side: Side| match self.snapshot.teams[side].as_str() {
                "" => NO_TEAM[side],
                name => name,
            };
            // Two teams of one name differ by their jerseys.
            let jersey = Side::BOTH.into_iter().find(|&side| wears(node, side));
            let side =
                jersey.or_else(|| Side::BOTH.into_iter().find(|&side| name(side) == team))?;
            Some(PlayerId { side, unum: label.value()? })
        });
        let Some(id) = id else { return Subject::Scenery };
        let is_t1 =
            torso_shapes(node).filter_map(loaded_file).any(|file| file.starts_with("models/T1/"));
        let torso = Transform::from_raw(Isometry3::identity());
        self.snapshot.players.push(PlayerPose::new(id, RobotType::T1, torso, Joints::default()));
        Subject::Player { index: self.snapshot.players.len() - 1, is_t1 }
    }
}

fn torso_shapes(label: Items<'_>) -> impl Iterator<Item = Items<'_>> {
    children(label).flat_map(children).flat_map(|node| [node].into_iter().chain(children(node)))
}

fn wears(label: Items<'_>, side: Side) -> bool {
    let mut materials = torso_shapes(label).filter_map(|shape| shape.field("sMat")?.atom());
    materials.any(|material| material == ["matLeft", "matRight"][side])
}

/// Reads the joints beyond a part, whose node this is.
fn read_joints(
    node: Items<'_>,
    part: Part,
    angles: &mut Joints<f64>,
    is_damaged: &mut bool,
) -> Option<()> {
    const MOST_CHILDREN: usize = 32;
    let links = child_links(part);
    let nodes: ArrayVec<_, MOST_CHILDREN> = children(node).take(MOST_CHILDREN).collect();
    let shapes = nodes.len().checked_sub(links.len())?;
    for (&(joint, link), &node) in links.iter().zip(&nodes[shapes..]) {
        if let Some(pose) = transform(node, is_damaged) {
            // A shoulder turns by more than half a turn.
            let middle = (link.limits.start() + link.limits.end()) / 2.0;
            let angle = angle_about(&link.axis, &pose.rotation);
            angles[joint] = angle - TAU * ((angle - middle) / TAU).round();
        }
        read_joints(node, Part::After(joint), angles, is_damaged)?;
    }
    Some(())
}

fn transform(node: Items<'_>, is_damaged: &mut bool) -> Option<Isometry3<f64>> {
    node_pose(node, &Matrix3::identity(), is_damaged)
}
