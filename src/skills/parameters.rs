//! The numbers under `[skills]` in a team file.

use super::adapter_parameters::AdapterParameters;
use crate::document::{Entry, FileError, VERSION};
use crate::parameter::{self, Parameter, Row, Table, parameters};

/// The highest pace that the learned walk is trained for, in m/s.
pub const WALKING_PACE: f64 = 1.7;
const PREFIX: &str = "skills.";

parameters! {
    /// How the learned gait is steered. A pace is a speed that a policy is asked for.
    GaitSteering in "skills.gait" {
        /// Pace over the last metre of a way, and the highest for an ordered velocity
        walk_pace = WALKING_PACE, 1.0..=2.2, "m/s";
        /// Pace of a sprint along a heading
        sprint_pace = 4.5, 2.0..=5.0, "m/s";
        /// Highest pace on the way to a pose or the ball, and in a dribble
        route_pace = 4.5, 1.0..=4.5, "m/s";
        /// Share of the gait's measured braking that it plans with
        braking_share = 1.0, 0.3..=2.0, "share";
        /// It plans to have stopped this far before the end of its way
        stopping_margin = 0.4, 0.0..=2.0, "m";
        /// A robot stops stepping below this speed
        rest_speed = 0.25, 0.1..=0.5, "m/s";
        /// It must also tilt by less than this
        rest_tilt = 0.15, 0.08..=0.3, "rad";
        /// A direct policy's limbs are kept from overlapping by more than this; 0.04 is a foul
        overlap_limit = 0.035, 0.025..=0.1, "m";
        /// The planner that chooses the heading to travel in assumes this speed forwards
        planner_forward = 2.0, 0.5..=3.5, "m/s";
        /// And this speed backwards
        planner_backward = 1.1, 0.2..=2.0, "m/s";
        /// And this speed sideways
        planner_sideways = 0.75, 0.2..=1.5, "m/s";
        /// On a shorter way, a robot turns to its final heading at once
        planner_distance = 0.6, 0.1..=2.0, "m";
        /// A direct gait keeps a way of over 1 m within this angle of its heading, to see who stands there
        widest_bearing = 2.45, 1.0..=3.2, "rad";
        /// A robot has arrived within this distance, with the IK gait too
        position_tolerance = 0.04, 0.02..=0.1, "m";
        /// And within this angle
        heading_tolerance = 3_f64.to_radians(), 0.02..=0.15, "rad";
    }
}

parameters! {
    /// How a robot passes others. Running into one may be a charging foul, which the ball is worth.
    AvoidanceParameters in "skills.avoidance" {
        /// Distance between the centres of two robots that pass each other
        clearance = 0.7, 0.4..=1.5, "m";
        /// The same on the way to the ball
        clearance_to_ball = 0.05, 0.0..=1.5, "m";
        /// That grows by this for each metre that the other robot is beyond 1 m from the ball, up to `clearance`
        clearance_growth = 0.3, 0.0..=1.0, "m/m";
        /// A robot brakes for another that is this near to its path
        braking_width = 0.5, 0.2..=1.2, "m";
        /// The same on the way to the ball
        braking_width_to_ball = 0.2, 0.0..=1.2, "m";
        /// A robot within 1 m counts as this much nearer to straight ahead than it is
        angle_margin = 0.7, 0.0..=1.2, "rad";
        /// The same on the way to the ball
        angle_margin_to_ball = 0.0, 0.0..=1.2, "rad";
        /// Share of `angle_margin` that is kept in open play, where a place is worth a risk
        open_play_share = 0.15, 0.0..=1.0, "share";
        /// Speed allowed for each metre of room to brake in
        speed_per_gap = 2.5, 0.5..=5.0, "1/s";
        /// The same on the way to the ball
        speed_per_gap_to_ball = 12.0, 0.5..=15.0, "1/s";
        /// At most this towards a robot within 1 m of the ball, as most charging fouls are on such a one
        speed_per_gap_at_ball = 0.7, 0.5..=15.0, "1/s";
        /// Speed allowed with no room left
        touching_speed = 2.6, 0.05..=3.0, "m/s";
        /// At most this on the way to a place, where a charge wins no ball
        touching_speed_off_ball = 0.38, 0.05..=3.0, "m/s";
        /// Speed allowed beside a post or a net; it grows as on the way to the ball
        net_speed = 1.0, 0.3..=4.5, "m/s";
        /// Share of another robot's speed away from ours that is allowed on top
        following_share = 0.9, 0.0..=2.0, "share";
        /// Within this distance of the ball, a robot makes no detour
        contest_distance = 0.4, 0.0..=1.5, "m";
        /// Robots farther away than this are ignored
        range = 2.2, 1.0..=4.0, "m";
        /// So are those that were last seen longer ago than this
        memory_seconds = 6.0, 1.0..=20.0, "s";
        /// A fast robot looks this far ahead in time, if that is farther
        look_ahead = 1.4, 0.5..=3.0, "s";
        /// Preference for a detour near the present direction of travel
        steadiness = 0.3, 0.0..=1.0, "factor";
    }
}

parameters! {
    /// The approach to a kick. A keyframe kick has its tolerances in its own file.
    KickParameters in "skills.kick" {
        /// The approach policy takes over on a way of at most this length
        approach_distance = 1.8, 1.0..=2.5, "m";
        /// Its highest pace
        approach_pace = 3.4, 1.0..=4.0, "m/s";
        /// Where other robots allow no more than this pace, the gait plays, which keeps to it better
        least_approach_pace = 0.0, 0.0..=1.0, "m/s";
        /// A learned duel plays in its place with an opponent this near to the ball
        duel_distance = 1.1, 0.0..=2.5, "m";
        /// A kick in stride starts if the ball is off by up to this, forwards or backwards
        stride_ahead = 0.07, 0.02..=0.12, "m";
        /// And by this to either side
        stride_aside = 0.055, 0.02..=0.1, "m";
        /// And the heading by this
        stride_heading = 0.5, 0.1..=1.2, "rad";
        /// It takes a ball that rolls at up to this speed
        stride_rolling_ball = 2.6, 0.2..=4.0, "m/s";
        /// An approach that meets rolling balls does so only where they are slower than this
        meeting_speed = 20.0, 1.0..=20.0, "m/s";
        /// After this long at the ball any kick's tolerances widen, to three times their size
        patience = 3.0, 1.0..=8.0, "s";
        /// Distance from the ball at which a robot walks round it, for a dribble too
        orbit_radius = 0.32, 0.15..=0.6, "m";
    }
}

parameters! {
    /// The dribble.
    DribbleParameters in "skills.dribble" {
        /// A run at the ball starts this far behind it
        run_up = 0.22, 0.12..=0.6, "m";
        /// It starts from within a corridor of this half width at the ball
        corridor = 0.05, 0.02..=0.2, "m";
        /// The corridor widens by this for each metre behind the ball
        corridor_growth = 0.3, 0.0..=1.0, "m/m";
        /// It starts with the heading within this angle of the direction
        heading_tolerance = 0.45, 0.1..=1.2, "rad";
        /// The learned dribble takes over within this distance of the ball
        entry_distance = 1.5, 0.6..=2.0, "m";
        /// And if the way to the ball is within this angle of both heading and direction
        entry_angle = 1.1, 0.3..=2.0, "rad";
        /// The gait slows down to this pace for that
        entry_pace = 2.6, 1.0..=4.0, "m/s";
        /// At this pace or less, as other robots or any limit may demand, the gait pushes the ball instead
        least_pace = 1.3, 0.0..=4.0, "m/s";
        /// It hands back if the way to the ball is farther off the direction than this
        exit_angle = 2.4, 1.0..=3.1, "rad";
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SkillParameters {
    pub gait: GaitSteering,
    pub avoidance: AvoidanceParameters,
    pub kick: KickParameters,
    pub dribble: DribbleParameters,
    pub adapter: AdapterParameters,
    /// A bit for each parameter that a file has set.
    own: u128,
}

impl SkillParameters {
    pub fn tables(&mut self) -> Vec<Table<'_>> {
        let Self { gait, avoidance, kick, dribble, adapter, .. } = self;
        vec![
            gait.table(),
            avoidance.table(),
            kick.table(),
            dribble.table(),
            adapter.gait.table(),
            adapter.kick.table(),
            adapter.dribble.table(),
        ]
    }

    pub fn rows(&mut self) -> Vec<Row<'_>> {
        parameter::rows(self.tables())
    }

    pub fn values(mut self) -> Vec<f64> {
        self.rows().iter().map(|(_, row)| *row.value).collect()
    }

    /// Reads the keys of `[skills]`, and returns the indices of the rows that they set.
    pub fn read_keys(&mut self, table: &Entry) -> Result<Vec<usize>, FileError> {
        let mut rows = self.rows();
        parameter::read_rows(&migrated(table, &rows), "skills", &mut rows)
    }

    /// Reads `[skills]` of a team file, or a robot type's own file, which has the same keys.
    pub fn read(&mut self, table: &Entry) -> Result<(), FileError> {
        let given = self.read_keys(table)?;
        given.into_iter().for_each(|index| self.own |= 1 << index);
        Ok(())
    }

    /// Makes the present values the type's defaults, which a team file overrules.
    pub fn make_defaults(&mut self) {
        self.own = 0;
    }

    /// Takes the values that the team sets, except where the type's own file has set one.
    pub fn inherit(&mut self, mut team: Self) {
        let (own, given) = (self.own, team.own);
        for (index, ((_, row), (_, theirs))) in self.rows().into_iter().zip(team.rows()).enumerate()
        {
            if own & 1 << index == 0 && (theirs.is_changed() || given & 1 << index != 0) {
                *row.value = *theirs.value;
            }
        }
    }

    /// A team's values, with a robot's defaults for those that it has not set.
    pub fn or(self, mut defaults: Self) -> Self {
        defaults.inherit(self);
        Self { own: self.own, ..defaults }
    }

    /// The parameters that `team` changes, but this type's own file sets to something else.
    pub fn overrides(mut self, mut team: Self) -> Vec<String> {
        self.inherit(team);
        let rows = team.rows().into_iter().zip(self.values());
        let overridden = rows.filter(|((_, row), own)| row.is_changed() && *row.value != *own);
        overridden.map(|((name, _), _)| name).collect()
    }

    /// The text of a robot type's own file: the tables in which something has changed.
    pub fn to_toml(mut self) -> String {
        let mut text = format!("version = {VERSION}\n");
        for table in
            self.tables().iter().filter(|table| table.parameters.iter().any(Parameter::is_changed))
        {
            table.write(&mut text, &table.name[PREFIX.len()..], |_| true);
        }
        text
    }
}

/// The migration step of team files and `skills.toml`: a key of `[skills.adapter.gait]` may be
/// stored under `[skills.gait]`, and so on, unless that table has a key of its name.
fn migrated(stored: &Entry, rows: &[Row<'_>]) -> Entry {
    let mut table = stored.clone();
    for (name, _) in rows {
        if let ["skills", "adapter", group, key] = Vec::from_iter(name.split('.'))[..]
            && rows.iter().all(|(other, _)| *other != format!("skills.{group}.{key}"))
        {
            table.rename(&[group, key], &["adapter", group, key]);
        }
    }
    table
}
