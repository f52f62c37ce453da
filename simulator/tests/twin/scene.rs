//! Sets up situations in a few words.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Joint, RobotType, Vec2, Vec3};
use rabona_protocol::simspark::Command;
use rabona_protocol::{CYCLE, Foul, FoulKind, PlayMode, PlayerId, Side, TrainerCommand, Unum};
use rabona_simulator::simspark::Twin;
use rabona_simulator::{RobotId, Settings};

pub struct Scene {
    pub twin: Twin,
    pub fouls: Vec<Foul>,
    robots: Vec<(RobotId, PlayerId)>,
}

impl Scene {
    pub fn with(change: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings::default();
        change(&mut settings);
        let mut twin = Twin::new(settings);
        // The first name is the left team's.
        let usher = twin.spawn(RobotType::default());
        twin.enrol(usher, None, "left".parse().unwrap()).unwrap();
        twin.remove(usher);
        let mut scene = Self { twin, fouls: Vec::new(), robots: Vec::new() };
        scene.mode(PlayMode::PlayOn);
        scene
    }

    /// An empty pitch in open play.
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn mode(&mut self, mode: PlayMode) {
        self.twin.apply(TrainerCommand::SetMode(mode));
    }

    /// A robot that stands facing the goal that it attacks.
    pub fn player(&mut self, side: Side, unum: u8, x: f64, y: f64) -> RobotId {
        let robot = self.twin.spawn(RobotType::default());
        let player =
            self.twin.enrol(robot, Unum::new(unum), side.to_string().parse().unwrap()).unwrap();
        self.robots.push((robot, player));
        self.place(robot, x, y);
        robot
    }

    pub fn id(&self, robot: RobotId) -> PlayerId {
        self.robots.iter().find(|(known, _)| *known == robot).unwrap().1
    }

    pub fn place(&mut self, robot: RobotId, x: f64, y: f64) {
        let player = self.id(robot);
        let (position, heading) = (Vec3::new(x, y, 0.385), Some(player.side.view_heading(0.0)));
        self.twin.apply(TrainerCommand::MovePlayer { player, position, heading });
    }

    pub fn ball(&mut self, [x, y]: [f64; 2], [vx, vy]: [f64; 2]) {
        let (position, velocity) = (Some(Vec3::new(x, y, 0.042)), Some(Vec3::new(vx, vy, 0.0)));
        self.twin.apply(TrainerCommand::MoveBall { position, velocity });
    }

    /// Has a robot touch the ball where the robot stands, for one cycle.
    pub fn touch(&mut self, robot: RobotId) {
        let toes = self.twin.torso(robot).on_ground().from_local(Vec2::new(0.14, 0.055));
        self.ball([toes.x(), toes.y()], [0.0; 2]);
        self.run(CYCLE);
        let clear = self.twin.torso(robot).on_ground().from_local(Vec2::new(0.4, 0.0));
        self.ball([clear.x(), clear.y()], [0.0; 2]);
    }

    pub fn order(&mut self, robot: RobotId, set: impl FnOnce(&mut Command)) {
        let mut command = Command::default();
        set(&mut command);
        self.twin.act(robot, &command);
        self.step();
    }

    fn step(&mut self) {
        self.twin.step();
        self.fouls.extend(self.twin.snapshot().fouls);
    }

    /// Lets time pass, with every robot awake.
    pub fn run(&mut self, seconds: f64) {
        let mut stir = Command::default();
        stir.set_speed(Joint::HeadYaw, 0.001);
        for _ in 0..(seconds / CYCLE).round() as u32 {
            self.robots.iter().for_each(|(robot, _)| self.twin.act(*robot, &stir));
            self.step();
        }
    }

    pub fn position(&self, robot: RobotId) -> Vec2<Field> {
        self.twin.torso(robot).origin().xy()
    }

    /// Who has been called for this kind of foul.
    pub fn offenders(&self, kind: FoulKind) -> Vec<RobotId> {
        let has_fouled = |player| self.fouls.contains(&Foul { kind, player });
        self.robots
            .iter()
            .filter(|(_, player)| has_fouled(*player))
            .map(|(robot, _)| *robot)
            .collect()
    }
}

#[track_caller]
pub fn assert_near(found: Vec2<Field>, [x, y]: [f64; 2], tolerance: f64) {
    assert!(found.distance(Vec2::new(x, y)) <= tolerance, "{found:?} is not at ({x}, {y})");
}
