//! Where the other robots were last seen.

use rabona_kinematics::frames::{Field, Head};
use rabona_kinematics::{Transform, Vec2};
use rabona_protocol::{CYCLE, SeenPlayer, TeamName, Unum, VisiblePart};

use super::radio::{Intent, Report};

/// A head lower than this belongs to a fallen robot, in metres.
const LOWEST_STANDING_HEAD: f64 = 0.3;
/// An intent lapses when three of a team mate's turns have passed in silence.
const CLAIM_SECONDS: f64 = 1.4;

/// Another robot, as we last saw it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// Its number.
    pub unum: Unum,
    /// Where it was.
    pub position: Vec2<Field>,
    /// Whether it was on the ground.
    pub is_down: bool,
    /// Seconds since then.
    pub age: f64,
    /// For a team mate, the heading that it last reported.
    pub heading: Option<f64>,
    /// For a team mate, what it has lately reported that it means to do.
    pub intent: Intent,
    seconds_unheard: f64,
}

type Squad = [Option<Player>; 11];

#[derive(Clone, Debug)]
pub struct Players {
    our_name: TeamName,
    ours: Squad,
    theirs: Squad,
}

impl Players {
    pub fn new(our_name: TeamName) -> Self {
        Self { our_name, ours: Squad::default(), theirs: Squad::default() }
    }

    pub fn advance(&mut self) {
        for player in self.ours.iter_mut().chain(&mut self.theirs).flatten() {
            player.age += CYCLE;
            player.seconds_unheard += CYCLE;
            if player.seconds_unheard > CLAIM_SECONDS {
                player.intent = Intent::Available;
            }
        }
    }

    pub fn hear(&mut self, unum: Unum, report: &Report, age: f64) {
        let &Report { pose, is_down, intent, .. } = report;
        let (position, heading) = (pose.position, Some(pose.heading));
        self.ours[unum.index()] =
            Some(Player { unum, position, is_down, age, heading, intent, seconds_unheard: 0.0 });
    }

    pub fn see(
        &mut self,
        seen: &[SeenPlayer<'_>],
        me: Option<Unum>,
        camera: &Transform<Head, Field>,
    ) {
        for &SeenPlayer { team, unum, ref parts } in seen {
            let squad = match team == self.our_name.as_str() {
                true if Some(unum) == me => continue,
                true => &mut self.ours,
                false => &mut self.theirs,
            };
            // The head comes first, and any other part is within a hand's width of it.
            let Some(part) = parts.iter().flatten().next() else { continue };
            let (point, known) = (camera.point(part.point()), &mut squad[unum.index()]);
            let is_down = match parts[VisiblePart::Head as usize] {
                Some(_) => point.z() < LOWEST_STANDING_HEAD,
                None => known.is_some_and(|player| player.is_down),
            };
            let position = point.xy();
            let stranger = Player {
                unum,
                position,
                is_down,
                age: 0.0,
                heading: None,
                intent: Intent::Available,
                seconds_unheard: f64::INFINITY,
            };
            *known = Some(Player { position, is_down, age: 0.0, ..known.unwrap_or(stranger) });
        }
    }

    pub fn team_mates(&self) -> impl Iterator<Item = &Player> {
        self.ours.iter().flatten()
    }

    pub fn opponents(&self) -> impl Iterator<Item = &Player> {
        self.theirs.iter().flatten()
    }
}
