//! The numbers under `[tactics]` in a team file.

use crate::parameter::{Table, parameters};

parameters! {
    /// The team's style. Each of these moves several decisions at once.
    Style in "tactics" {
        /// Shoot earlier: extra value of a goal from the next kick over one from a later kick
        shot_bonus = 1.0, -0.5..=2.0, "goals";
        /// Take less risk: weight of the danger to our goal if the ball is lost
        caution = 2.4, 0.0..=4.0, "factor";
        /// Defend deeper: moves back every role whose home is in our half
        defence_depth = 0.0, -4.0..=4.0, "m";
        /// Press harder: players cover and mark this much closer, and mark from this much farther
        pressing = 1.0, 0.5..=2.5, "factor";
    }
}

parameters! {
    /// How the player on the ball chooses between kicks and dribbles.
    AttackParameters in "tactics.attack" {
        /// Time between two evaluations of all options
        replan_seconds = 0.16, 0.04..=1.0, "s";
        /// The same during the last steps to a kick, and on a long run to the ball
        line_up_seconds = 1.7, 0.5..=3.0, "s";
        /// A new plan must be better than the current one by this much
        hysteresis = 0.015, 0.0..=0.1, "goals";
        /// The same within 0.8 m of the ball
        hysteresis_at_ball = 0.003, 0.0..=0.2, "goals";
        /// Cost of each second until the ball is played, and until a shot arrives
        delay_cost = 0.016, 0.0..=0.06, "goals/s";
        /// Cost of putting the ball out of play
        out_of_play_cost = 0.2, 0.0..=0.4, "goals";
        /// How much winning the race for the ball counts against winning ground
        possession_weight = 0.2, 0.0..=1.0, "share";
        /// Distance from a goal over which the value of having the ball falls to 37 %
        threat_range = 17.0, 5.0..=30.0, "m";
        /// Assumed speed of the opponents, until they are seen to be faster
        opponent_speed = 1.0, 0.4..=3.0, "m/s";
        /// Share of the speed at which they are seen to chase the ball that is then assumed
        observed_speed_share = 0.9, 0.0..=1.2, "share";
        /// A kick's target is told to the team from this far from the ball; at 0 it is not
        announcing_distance = 4.0, 0.0..=8.0, "m";
        /// Assumed time for which its receiver then runs before the kick
        receiver_head_start = 0.1, 0.0..=2.0, "s";
        /// Assumed time for the last steps and the swing of a kick
        kick_seconds = 0.0, 0.0..=3.0, "s";
        /// Assumed time to walk round the ball
        orbit_seconds = 0.65, 0.0..=1.5, "s/rad";
        /// Assumed delay when an opponent or a post is where we must stand
        crowding_seconds = 3.2, 0.0..=6.0, "s";
        /// A robot this near to the line of a kick blocks it
        blocking_width = 0.1, 0.1..=0.6, "m";
        /// Added to that for each metre along the kick, as a farther robot has time to step into it
        blocking_growth = 0.045, 0.0..=0.1, "m/m";
        /// A robot this near to the line of a dribble blocks it
        tackling_width = 0.75, 0.1..=1.0, "m";
        /// Chance that a robot in the way stops the ball
        block_chance = 0.6, 0.0..=1.0, "share";
        /// Chance that we are then first at it
        blocked_ball_chance = 0.35, 0.0..=1.0, "share";
        /// The same for a shot that the keeper has stopped
        rebound_chance = 0.3, 0.0..=1.0, "share";
        /// The same for a ball that an opponent reaches before we have played it
        late_chance = 0.5, 0.0..=1.0, "share";
        /// Our lead in the race to the ball counts as at least this, so that quick plans beat slow ones
        least_lead = 1.2, 0.0..=2.0, "s";
        /// Uncertainty of that lead
        lead_spread = 0.8, 0.1..=2.0, "s";
        /// Cost of any dribble, for its risk of a fall
        dribble_risk = 0.08, -0.1..=0.2, "goals";
        /// Cost of each second of a dribble into shooting range
        dribble_cost = 0.06, 0.0..=0.2, "goals/s";
        /// Assumed speed of that dribble
        dribble_speed = 1.35, 0.5..=3.0, "m/s";
        /// Shooting range, as a share of the longest kick
        shooting_range = 0.92, 0.3..=1.0, "share";
        /// Largest angle between a dribble and the way to their goal
        widest_dribble = 1.5, 0.2..=3.0, "rad";
        /// The same when an opponent is at the ball
        widest_tackle = 2.0, 0.2..=3.0, "rad";
        /// Ask for pass mode when an opponent is this near to the ball
        pass_mode_distance = 1.7, 0.0..=6.0, "m";
    }
}

parameters! {
    /// The hand-written values of a kick's result, with `threat_range` and `possession_weight` above.
    ModelParameters in "tactics.model" {
        /// How much a second of lead adds to the log-odds that we reach a kicked ball first
        race_sharpness = 0.76, 0.2..=6.0, "1/s";
        /// Added to the lead of the team that has kicked
        race_bias = -1.0, -1.5..=1.5, "s";
        /// The race is to the point at this share of the kick's length
        meeting_share = 1.0, 0.5..=1.0, "share";
        /// Value of having the ball right in front of their goal
        threat_peak = 0.72, 0.1..=1.5, "goals";
        /// Share of a ball's value that is left on their goal line, at the same distance from the goal
        flank_threat = 0.8, 0.0..=1.0, "share";
        /// Chance that a shot on target from right in front of the keeper's goal goes in
        close_shot_chance = 1.0, 0.2..=1.0, "share";
        /// Rate at which that chance falls with the distance
        shot_decay = 0.06, 0.0..=0.3, "1/m";
        /// Assumed speed at which their keeper gets to a shot's line; at 0 only the distance counts
        keeper_speed = 0.0, 0.0..=5.0, "m/s";
    }
}

parameters! {
    /// Who goes for the ball: the player with the shortest estimated time to play it.
    RaceParameters in "tactics.race" {
        /// Turns each player's distance into time; the lower it is, the more the nearest one wins
        speed = 0.5, 0.5..=5.0, "m/s";
        /// Time added for a fallen robot, here and when kicks are evaluated
        get_up_seconds = 2.0, 0.0..=5.0, "s";
        /// Time added for turning towards the ball
        turn_seconds = 0.1, 0.0..=1.0, "s/rad";
        /// Time added for coming from the wrong side of the ball
        orbit_seconds = 0.7, 0.0..=1.5, "s/rad";
        /// Head start of the player who is already on the ball
        hysteresis = 0.15, 0.1..=2.0, "s";
    }
}

parameters! {
    /// How the learned values are played.
    ValueParameters in "tactics.values" {
        /// Weight with which a plan's hand-written value is added to its learned one
        hand_written_weight = 0.85, 0.0..=1.0, "factor";
        /// A new place off the ball must be better than the current one by this much
        place_hysteresis = 0.0, 0.0..=0.01, "goals";
        /// Cost of the way from a player to a place
        running_cost = 0.15, 0.0..=5.0, "goals/km";
        /// Cost of the way from its role's own place
        straying_cost = 0.3, 0.0..=5.0, "goals/km";
    }
}

parameters! {
    /// The players who are neither in goal nor on the ball.
    SupportParameters in "tactics.support" {
        /// A role with `marks` leaves its place for an opponent within this distance
        marking_range = 3.5, 0.0..=8.0, "m";
        /// It stands this far from the opponent, towards our goal
        marking_distance = 0.5, 0.2..=3.0, "m";
        /// Least distance of a place from the ball
        ball_clearance = 0.8, 0.6..=4.0, "m";
        /// Least distance of a place from any opponent
        opponent_clearance = 1.0, 0.5..=2.0, "m";
        /// Half the width of the lane that is kept free for a shot at their goal
        shooting_lane = 0.9, 0.1..=2.0, "m";
        /// A role leaves its place for an announced kick's target within this distance
        receiving_range = 5.5, 0.0..=12.0, "m";
        /// Highest speed on the way to a place
        running_speed = 4.0, 1.0..=4.5, "m/s";
        /// A nearer place is walked to, not sprinted to
        sprint_distance = 0.5, 0.0..=15.0, "m";
        /// The speed of that walk
        walking_speed = 1.4, 0.5..=2.0, "m/s";
        /// A player keeps its place until the right one is this far off
        place_tolerance = 0.25, 0.1..=1.5, "m";
        /// Added to that for each metre between the place and the ball
        place_tolerance_growth = 0.22, 0.0..=0.4, "m/m";
        /// A player keeps its heading until the right one is this far off
        heading_tolerance = 1.8, 0.2..=3.0, "rad";
    }
}

parameters! {
    /// When those players step into the path of a ball that comes towards our goal.
    InterceptionParameters in "tactics.interception" {
        /// Assumed speed on the way to the path; at 0 nobody intercepts
        running_speed = 2.5, 0.0..=4.0, "m/s";
        /// Assumed time before that run begins
        reaction_seconds = 0.05, 0.0..=1.5, "s";
        /// A slower ball is left to the player on the ball
        ball_speed = 0.7, 0.5..=6.0, "m/s";
        /// So is one whose course is farther off the way to our goal
        widest_angle = 1.5, 0.0..=3.1, "rad";
        /// The learned `goalkeeping` takes over this long before the ball arrives
        saving_seconds = 0.2, 0.0..=2.0, "s";
    }
}

parameters! {
    /// The keeper.
    KeeperParameters in "tactics.keeper" {
        /// How far from the middle of the goal it stands
        guard_distance = 1.1, 0.2..=1.6, "m";
        /// The same in a shoot-out, where it must stay within the box's 1.8 m
        penalty_distance = 1.3, 0.2..=1.6, "m";
        /// It comes out for a ball that stops within this distance of the goal
        territory = 5.4, 0.0..=8.0, "m";
        /// A slower ball is not treated as a shot
        shot_speed = 0.6, 0.3..=3.0, "m/s";
        /// A shot that misses the goal by less is treated as on target
        post_margin = 0.4, 0.0..=1.0, "m";
        /// Without the learned `goalkeeping`, it dives this long before the ball passes it
        dive_seconds = 0.9, 0.3..=1.5, "s";
        /// It then does not dive for a ball that passes farther to its side
        dive_reach = 1.1, 0.0..=2.0, "m";
        /// Assumed speed of its side steps, which it then prefers to a dive
        stepping_speed = 0.3, 0.0..=1.0, "m/s";
    }
}

parameters! {
    /// Kick-offs, kick-ins, corners, goal kicks and free kicks.
    RestartParameters in "tactics.restart" {
        /// Added to every distance that the referee enforces
        referee_margin = 0.35, 0.1..=1.0, "m";
        /// The taker waits this far behind the ball
        run_up = 0.6, 0.4..=1.5, "m";
        /// Its speed over the last 1.8 m, where a nudge would use up its one touch
        approach_speed = 1.1, 0.3..=1.7, "m/s";
        /// The same at a penalty, where nobody can come between
        penalty_speed = 0.7, 0.3..=1.7, "m/s";
        /// With this long left before the drop ball, it just runs into the ball
        last_resort_seconds = 3.5, 1.0..=6.0, "s";
        /// It keeps this far from the ball until another player has touched it
        double_touch_clearance = 0.7, 0.4..=2.0, "m";
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TacticsParameters {
    pub style: Style,
    pub attack: AttackParameters,
    pub model: ModelParameters,
    pub race: RaceParameters,
    pub values: ValueParameters,
    pub support: SupportParameters,
    pub interception: InterceptionParameters,
    pub keeper: KeeperParameters,
    pub restart: RestartParameters,
}

impl TacticsParameters {
    pub fn tables(&mut self) -> Vec<Table<'_>> {
        let Self { style, attack, model, race, values, support, interception, keeper, restart } =
            self;
        vec![
            style.table(),
            attack.table(),
            model.table(),
            race.table(),
            values.table(),
            support.table(),
            interception.table(),
            keeper.table(),
            restart.table(),
        ]
    }
}
