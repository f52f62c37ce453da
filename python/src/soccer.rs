//! A game in which players get their orders from outside, a few times a second.

use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use rabona::embedding::SteppedGame;
use rabona::kinematics::frames::Field;
use rabona::kinematics::{Pose, Vec2};
use rabona::protocol::{Side, Unum};
use rabona::{Play, Player, Posture, Skills, World};

use crate::convert::{Closable, Columns, Picture, coordinates};

/// Observed velocities are divided by this, in m/s, and positions by half of the pitch's length.
const SPEED: f64 = 5.0;
/// An older sighting of the ball counts as this old, in seconds.
const OLDEST_SIGHTING: f64 = 5.0;

/// The order's kind (stand, go to, kick, dribble), and its target's x and y in the team's frame.
type Order = [f64; 3];

#[pyclass(frozen, module = "rabona._native")]
pub struct OrdersGame(Closable<SteppedGame>);

#[pymethods]
impl OrdersGame {
    #[new]
    fn new(py: Python<'_>, options: &str) -> PyResult<Self> {
        Closable::new(py, || SteppedGame::new(options)).map(Self)
    }

    fn numbers(&self, py: Python<'_>) -> PyResult<Vec<u32>> {
        self.0.with(py, |game| Ok(unums(game).iter().map(|unum| unum.get().into()).collect()))
    }

    /// The length and the width of the pitch.
    fn pitch(&self, py: Python<'_>) -> PyResult<(f64, f64)> {
        self.0.with(py, |game| Ok((game.snapshot().pitch.length, game.snapshot().pitch.width)))
    }

    fn watch(&self, py: Python<'_>) -> PyResult<()> {
        self.0.with(py, SteppedGame::watch)
    }

    fn reset(&self, py: Python<'_>, seed: u64) -> PyResult<()> {
        self.0.with(py, |game| game.reset(seed))
    }

    /// Gives the first players their orders, and plays a step. Says whether the game goes on.
    fn step(&self, py: Python<'_>, orders: PyReadonlyArray1<'_, f64>) -> PyResult<bool> {
        let orders = orders.to_vec()?;
        let mut orders = orders.as_chunks().0.iter();
        let order = move |world: &World, skills: &mut Skills| {
            orders.next().into_iter().for_each(|&order| give(order, world, skills))
        };
        self.0.with(py, |game| game.step(order))
    }

    /// A row for every player, of what it believes.
    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let values = self.0.with(py, |game| {
            let (unums, mut values) = (unums(game), Vec::new());
            for (id, world) in game.players() {
                observe(world, id.unum, &unums, game.progress(), &mut values);
            }
            Ok(Vec::from_iter(values.into_iter().map(|value| value as f32)))
        });
        Ok(values?.into_pyarray(py))
    }

    /// The truth, in the left team's frame.
    fn state(&self, py: Python<'_>) -> PyResult<Columns> {
        self.0.with(py, |game| {
            let (snapshot, mut state) = (game.snapshot(), Columns::default());
            state.push("score", snapshot.score.map(f64::from));
            state.push("ball", coordinates(snapshot.ball));
            for player in &snapshot.players {
                let Pose { position, heading } = player.torso.on_ground();
                state.push("poses", [position.x(), position.y(), heading]);
            }
            Ok(state)
        })
    }

    fn render(&self, py: Python<'_>) -> PyResult<Picture> {
        self.0.with(py, |game| game.render().map(Picture))
    }

    fn close(&self, py: Python<'_>) {
        self.0.close(py);
    }
}

/// The numbers that each team fields.
fn unums(game: &SteppedGame) -> Vec<Unum> {
    game.players().filter(|(id, _)| id.side == Side::Left).map(|(id, _)| id.unum).collect()
}

fn give([kind, x, y]: Order, world: &World, skills: &mut Skills) {
    let (target, ball) = (Vec2::new(x, y), world.ball().position());
    match kind as u8 {
        0 => skills.stand(),
        1 => skills.go_to(Pose::facing(target, ball)),
        2 => skills.kick_over((target - ball).angle(), target.distance(ball)),
        _ => skills.dribble((target - ball).angle()),
    }
}

/// docs/python.md lists these numbers.
fn observe(world: &World, own: Unum, unums: &[Unum], progress: f64, values: &mut Vec<f64>) {
    let (here, ball, play) = (world.pose(), world.ball(), world.game().play());
    let place = |position: Vec2<Field>| coordinates(position / (world.pitch().length / 2.0));
    values.extend(place(here.position));
    values.extend([here.heading.cos(), here.heading.sin()]);
    values.extend(coordinates(world.velocity().rotated(here.heading) / SPEED));
    values.push((world.posture() == Posture::Upright).into());
    values.extend(place(ball.position()));
    values.extend(coordinates(ball.velocity().xy() / SPEED));
    values.extend([ball.height(), ball.age().min(OLDEST_SIGHTING) / OLDEST_SIGHTING]);
    values.extend([matches!(play, Play::Ours(_)), matches!(play, Play::Theirs(_))].map(f64::from));
    let lead = f64::from(world.game().our_goals()) - f64::from(world.game().their_goals());
    values.extend([lead, progress]);
    let sighting = |player: Option<&Player>| match player {
        Some(player) => [place(player.position)[0], place(player.position)[1], 1.0],
        None => [0.0; 3],
    };
    for &unum in unums.iter().filter(|&&unum| unum != own) {
        values.extend(sighting(world.team_mates_in(|_| true).find(|it| it.unum == unum)));
    }
    for &unum in unums {
        values.extend(sighting(world.opponents_in(|_| true).find(|it| it.unum == unum)));
    }
}
