//! Agents on the twin, set up in a few words.

use rabona::kinematics::frames::Field;
use rabona::kinematics::{Pose, RobotType, Vec2, Vec3};
use rabona::protocol::{CYCLE, Foul, PlayMode, PlayerId, Side, TrainerCommand, Unum};
use rabona::simulator::{RobotId, Settings, Twin};
use rabona::{Agent, AnyBehaviour, Behaviour, Skills, Tactics, Team, World};

pub struct Member {
    pub robot: RobotId,
    pub id: PlayerId,
    pub agent: Agent<AnyBehaviour>,
}

pub struct Scrimmage {
    pub twin: Twin,
    pub members: Vec<Member>,
    pub fouls: Vec<Foul>,
}

pub fn idle(_: &World, _: &mut Skills) {}

/// Gives an order once, when the robot has found its feet and knows where it is.
pub fn once(
    order: impl Fn(&mut Skills) + Clone + Send + Sync,
) -> impl Behaviour + Clone + Send + Sync {
    let mut cycles = 0;
    move |_: &World, skills: &mut Skills| {
        cycles += 1;
        if cycles == 40 {
            order(skills);
        }
    }
}

impl Scrimmage {
    /// An empty pitch in open play. The left team must come first.
    pub fn new(seed: u64) -> Self {
        let mut settings = Settings::default();
        settings.seed = seed;
        Self::with(settings)
    }

    pub fn with(settings: Settings) -> Self {
        let mut twin = Twin::new(settings);
        twin.apply(TrainerCommand::SetMode(PlayMode::PlayOn));
        Self { twin, members: Vec::new(), fouls: Vec::new() }
    }

    /// One left player of this type.
    pub fn solo(
        robot_type: RobotType,
        pose: Pose<Field>,
        behaviour: impl Behaviour + Clone + Send + Sync + 'static,
    ) -> Self {
        let mut scrimmage = Self::new(1);
        scrimmage.enter(Side::Left, 9, Some(robot_type), pose, behaviour);
        scrimmage
    }

    /// Two teams of eleven that have lined up.
    pub fn lined_up(seed: u64) -> Self {
        let mut scrimmage = Self::new(seed);
        scrimmage.mode(PlayMode::BeforeKickOff);
        for (side, unum) in
            Side::BOTH.into_iter().flat_map(|side| (1..=11).map(move |unum| (side, unum)))
        {
            scrimmage.player(side, unum, -8.0 * side.attack_sign(), f64::from(unum) - 6.0);
        }
        scrimmage.run(2.0);
        scrimmage
    }

    /// A player with our tactics, who faces the goal that it attacks. Returns its index.
    pub fn player(&mut self, side: Side, unum: u8, x: f64, y: f64) -> usize {
        self.enter(side, unum, None, Pose::new(x, y, side.view_heading(0.0)), Tactics::default())
    }

    pub fn enter(
        &mut self,
        side: Side,
        unum: u8,
        robot_type: Option<RobotType>,
        pose: Pose<Field>,
        behaviour: impl Behaviour + Clone + Send + Sync + 'static,
    ) -> usize {
        let (team, unum) =
            (Team::new(side.to_string().parse().unwrap(), behaviour), Unum::new(unum).unwrap());
        let robot_type = robot_type.unwrap_or(team.robot_type(unum));
        let robot = self.twin.spawn(robot_type);
        let id = self.twin.enrol(robot, Some(unum), team.name()).unwrap();
        assert_eq!(id.side, side);
        self.members.push(Member { robot, id, agent: team.agent(robot_type) });
        self.place(self.members.len() - 1, pose);
        self.members.len() - 1
    }

    pub fn place(&mut self, member: usize, pose: Pose<Field>) {
        let position =
            pose.position.with_z(self.world(member).robot_type().model().leg_length() + 0.12);
        self.twin.apply(TrainerCommand::MovePlayer {
            player: self.members[member].id,
            position,
            heading: Some(pose.heading),
        });
    }

    pub fn mode(&mut self, mode: PlayMode) {
        self.twin.apply(TrainerCommand::SetMode(mode));
    }

    pub fn ball(&mut self, [x, y]: [f64; 2], [vx, vy]: [f64; 2]) {
        let (position, velocity) = (Some(Vec3::new(x, y, 0.042)), Some(Vec3::new(vx, vy, 0.0)));
        self.twin.apply(TrainerCommand::MoveBall { position, velocity });
    }

    pub fn step(&mut self) {
        for Member { robot, agent, .. } in &mut self.members {
            agent.perceive(&self.twin.sense(*robot));
            self.twin.act(*robot, &agent.act());
        }
        self.twin.step();
        self.fouls.extend(self.twin.snapshot().fouls);
    }

    pub fn run(&mut self, seconds: f64) {
        self.until(seconds, |_| false);
    }

    /// Plays until something holds, and says whether it did in time.
    pub fn until(&mut self, seconds: f64, mut holds: impl FnMut(&Self) -> bool) -> bool {
        (0..(seconds / CYCLE).round() as u32).any(|_| {
            self.step();
            holds(self)
        })
    }

    pub fn world(&self, member: usize) -> &World {
        self.members[member].agent.world()
    }

    /// The true one, in the server's frame.
    pub fn pose(&self, member: usize) -> Pose<Field> {
        self.twin.torso(self.members[member].robot).on_ground()
    }

    pub fn ball_distance(&self, member: usize) -> f64 {
        self.pose(member).position.distance(self.twin.ball().xy())
    }

    /// Pushes a robot until no step can save it.
    pub fn fell(&mut self, member: usize, direction: f64) {
        for push in 0..20 {
            if push >= 4 && self.twin.torso(self.members[member].robot).uprightness() < 0.7 {
                break;
            }
            self.twin
                .push(self.members[member].robot, (Vec2::from_angle(direction) * 0.6).with_z(0.0));
            self.run(0.06);
        }
    }
}
