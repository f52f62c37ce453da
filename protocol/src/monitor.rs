//! Ground truth, from the stream that monitors get.

use nalgebra::{Matrix3, Matrix4, Rotation3, UnitQuaternion};
use rabona_kinematics::frames::{Field, Torso};
use rabona_kinematics::{Joints, RobotType, Transform, Vec3};

use crate::game::{Foul, FoulKind, PlayMode, PlayerId, Score, Side};
use crate::sexp::{Item, Items, SyntaxError};
use crate::wire::{FROM_SERVER_AXES, joints_in_scene_order};

/// The true state of a game, in the server's frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Snapshot {
    /// The game clock, in seconds.
    pub clock: f64,
    /// The play mode.
    pub mode: PlayMode,
    /// The teams' names, empty until they have joined.
    pub teams: [String; 2],
    /// The score.
    pub score: Score,
    /// The ball's centre.
    pub ball: Vec3<Field>,
    /// Every robot that is on a team.
    pub players: Vec<PlayerPose>,
    /// The fouls since the previous snapshot. A removal repeats while the robot is held.
    pub fouls: Vec<Foul>,
}

/// Where a robot is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayerPose {
    /// Who it is.
    pub id: PlayerId,
    /// Its body.
    pub robot_type: RobotType,
    /// Its torso.
    pub torso: Transform<Torso, Field>,
    /// Its joints. A [`MonitorReader`] leaves them at zero unless it follows them.
    pub angles: Joints<f64>,
}

impl PlayerPose {
    /// A robot in this pose.
    pub fn new(
        id: PlayerId,
        robot_type: RobotType,
        torso: Transform<Torso, Field>,
        angles: Joints<f64>,
    ) -> Self {
        Self { id, robot_type, torso, angles }
    }
}

/// What a top-level node of the scene graph stands for.
#[derive(Clone, Copy, Debug)]
enum Subject {
    Ball,
    /// By its place in [`Snapshot::players`].
    Player(usize),
    Scenery,
}

/// Follows a monitor stream. Delta frames name nothing, so it remembers the last full one's layout.
#[derive(Clone, Debug, Default)]
pub struct MonitorReader {
    snapshot: Snapshot,
    subjects: Vec<Subject>,
    follows_joints: bool,
    /// Of the part after each joint, for each player.
    rotations: Vec<Joints<UnitQuaternion<f64>>>,
}

impl MonitorReader {
    /// The state after the last frame.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// Also works out the robots' joint angles from here on, which takes several times as long.
    pub fn follow_joints(&mut self) {
        self.follows_joints = true;
    }

    /// Takes in the next frame.
    pub fn read(&mut self, frame: &[u8]) -> Result<(), SyntaxError> {
        let mut items = Items::of(frame)?;
        let (Some(Item::List(state)), Some(Item::List(mut header)), Some(Item::List(tree))) =
            (items.next(), items.next(), items.next())
        else {
            return Err(SyntaxError::Garbled(0));
        };
        self.snapshot.fouls.clear();
        for (name, value) in state.fields() {
            self.read_state(name, value);
        }
        if header.atom() == Some("RSG") {
            self.snapshot.players.clear();
            self.subjects = children(tree).map(|node| self.identify(node)).collect();
            self.rotations = vec![Joints::default(); self.snapshot.players.len()];
        }
        for (&subject, node) in self.subjects.iter().zip(children(tree)) {
            match subject {
                Subject::Ball => {
                    if let Some(pose) = transform(node) {
                        self.snapshot.ball = pose.origin();
                    }
                }
                Subject::Player(index) => {
                    let (player, mut parts) = (&mut self.snapshot.players[index], children(node));
                    player.torso = parts.next().and_then(transform).unwrap_or(player.torso);
                    if self.follows_joints {
                        read_joints(parts, player, &mut self.rotations[index]);
                    }
                }
                Subject::Scenery => {}
            }
        }
        Ok(())
    }

    fn read_state(&mut self, name: &str, mut value: Items<'_>) -> Option<()> {
        let snapshot = &mut self.snapshot;
        match name {
            "time" => snapshot.clock = value.value()?,
            "play_mode" => snapshot.mode = PlayMode::all().nth(value.value()?)?,
            "team_left" => snapshot.teams[Side::Left] = value.value()?,
            "team_right" => snapshot.teams[Side::Right] = value.value()?,
            "score_left" => snapshot.score[Side::Left] = value.value()?,
            "score_right" => snapshot.score[Side::Right] = value.value()?,
            "foul" => {
                let [_, kind, team] = value.numbers()?;
                let side = *Side::BOTH.get((team as usize).checked_sub(1)?)?;
                let player = PlayerId { side, unum: value.value()? };
                snapshot.fouls.push(Foul { kind: FoulKind::from_number(kind as u8)?, player });
            }
            _ => {}
        }
        Some(())
    }

    fn identify(&mut self, node: Items<'_>) -> Subject {
        if mesh(node, "models/soccerball").is_some() {
            return Subject::Ball;
        }
        let Some((body, id)) =
            mesh(node, "models/naobody").and_then(|body| Some((body, wearer(body)?)))
        else {
            return Subject::Scenery;
        };
        let torso = Transform::new(Vec3::zero(), UnitQuaternion::identity());
        let file = body.field("load").and_then(|mut load| load.atom()).unwrap_or_default();
        let robot_type = file
            .trim_matches(|character: char| !character.is_ascii_digit())
            .parse()
            .unwrap_or_default();
        self.snapshot.players.push(PlayerPose::new(id, robot_type, torso, Joints::default()));
        Subject::Player(self.snapshot.players.len() - 1)
    }
}

/// At angle zero, a part is turned as its parent is.
fn read_joints<'a>(
    parts: impl Iterator<Item = Items<'a>>,
    player: &mut PlayerPose,
    rotations: &mut Joints<UnitQuaternion<f64>>,
) {
    let model = player.robot_type.model();
    let links = joints_in_scene_order().filter_map(|joint| Some((joint, model.link(joint)?)));
    for ((joint, link), node) in links.zip(parts) {
        rotations[joint] = transform(node).map_or(rotations[joint], |pose| pose.rotation());
        let parent = joint.parent().map_or(player.torso.rotation(), |parent| rotations[parent]);
        let turn = parent.inverse() * rotations[joint];
        player.angles[joint] = 2.0 * (turn.imag().dot(&link.axis) / turn.w).atan();
    }
}

fn children(node: Items<'_>) -> impl Iterator<Item = Items<'_>> {
    node.fields().filter_map(|(name, child)| (name == "nd").then_some(child))
}

/// The node at or below `node` that loads a mesh with this prefix.
fn mesh<'a>(node: Items<'a>, prefix: &str) -> Option<Items<'a>> {
    let file = node.field("load").and_then(|mut load| load.atom());
    match file {
        Some(file) if file.starts_with(prefix) => Some(node),
        _ => children(node).find_map(|child| mesh(child, prefix)),
    }
}

/// A torso's materials tell its team and number.
fn wearer(mesh: Items<'_>) -> Option<PlayerId> {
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

fn transform(node: Items<'_>) -> Option<Transform<Torso, Field>> {
    let matrix = Matrix4::from_column_slice(&node.field("SLT")?.numbers::<16>()?);
    let rotation: Matrix3<f64> = matrix.fixed_view::<3, 3>(0, 0) * FROM_SERVER_AXES.transpose();
    let rotation =
        UnitQuaternion::from_rotation_matrix(&Rotation3::from_matrix_unchecked(rotation));
    Some(Transform::new(Vec3::from_raw(matrix.column(3).xyz()), rotation))
}
