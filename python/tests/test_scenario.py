"""Scenarios, and what a player can ask and order in them."""

import gzip
import json
import math
from collections import Counter

import pytest
from conftest import ROOT

import rabona

ROBOTS = ["nao", "t1"]


def idle(world, skills):
    pass


class Wrapped:
    def __init__(self):
        self.tactics = rabona.Tactics()

    def __call__(self, world, skills):
        self.tactics(world, skills)


@pytest.mark.parametrize("robot", ROBOTS)
def test_a_scenario_places_everything_and_repeats_by_its_seed(robot):
    def play(seed):
        scenario = rabona.Scenario(robot=robot, seed=seed)
        ours = scenario.add(rabona.Team(), 7, -3 + 1j)
        theirs = scenario.add(idle, 7, 6 - 2j, heading=math.pi, side="right")
        scenario.place_ball(4j, velocity=-2j)
        assert (scenario.ball, scenario.ball_velocity, scenario.play) == (4j, -2j, "on")
        assert list(scenario.cycles(0.06)) == pytest.approx([0.02, 0.04, 0.06])
        assert not scenario.run_until(2, lambda: scenario.score != (0, 0))
        assert abs(theirs.position - (6 - 2j)) < 0.3 and theirs.is_upright
        assert abs(theirs.world.position - (-6 + 2j)) < 0.3 and theirs.world.side == "right"
        assert ours.skills.role == "on the ball" and scenario.ball.imag < 3
        scenario.set_play("their_free_kick")
        scenario.run(0.1)
        assert (ours.world.play, theirs.world.play) == ("their_free_kick", "our_free_kick")
        assert ours.world.mode == "free_kick_right"
        theirs.push(3)
        assert scenario.run_until(2, lambda: not theirs.is_upright)
        return ours.position

    assert play(1) == play(1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda it: it.add(idle, 8, 0j), "1 to 7"),
        (lambda it: it.add(idle, 1, 0j, side="right"), "left player first"),
        (lambda it: it.add(idle, 1, 0j, side="ours"), "left"),
        (lambda it: [it.add(idle, 1, 0j), it.add(idle, 1, 2j)], "cannot join"),
        (lambda it: it.add(idle, 1, 1e6j), "within 55 m"),
        (lambda it: it.place_ball(complex(math.nan, 0)), "finite"),
        (lambda it: it.place_ball(0j, 1e9), "100 m/s"),
        (lambda it: it.set_play("corner"), "our_corner_kick"),
        (lambda it: it.run(-1), "seconds"),
        (lambda it: rabona.Scenario(robot="t1", rules="0.7.8"), "Nao's twin"),
    ],
)
def test_what_a_scenario_cannot_do_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call(rabona.Scenario(robot="t1"))


def test_only_think_gives_orders_and_its_exception_is_raised():
    scenario = rabona.Scenario()
    player = scenario.add(lambda world, skills: 1 / 0, 9, 0j)
    with pytest.raises(RuntimeError, match="only a player's"):
        player.skills.stand()
    with pytest.raises(ZeroDivisionError):
        scenario.run(1)


def test_tactics_play_the_team_file_and_tell_what_they_have_decided(tmp_path):
    (tmp_path / "formation.toml").write_text(
        (ROOT / "formation.toml").read_text().replace('"cover"', '"libero"')
    )
    file = tmp_path / "team.toml"
    file.write_text('formation = "formation.toml"\n[set_plays.goal_kick]\ntarget = [-10, -6]\n')
    scenario, team = rabona.Scenario(), rabona.Team(Wrapped(), team_file=file)
    taker, other = scenario.add(team, 5, -14.5 + 1j), scenario.add(team, 6, -8 + 4j, heading=-2.7)
    scenario.place_ball(-13.5 + 0j)
    scenario.set_play("our_goal_kick")
    scenario.run(1)  # The taker is still on its way to the ball.
    tactics = taker.think.tactics
    assert (tactics.duty, tactics.role, tactics.choice) == ("on_ball", "on the ball", "kick")
    assert abs(tactics.target - (-10 - 6j)) < 0.3
    assert (other.think.tactics.role, other.think.tactics.choice) == ("libero", None)
    scenario.set_play("on")
    scenario.place_ball(11 + 0j)
    other.place(9 + 0j)
    scenario.run(1)
    tactics = other.think.tactics
    assert tactics.choice == "shot" == tactics.options[0][0] and tactics.target.real > 14


@pytest.mark.parametrize("robot", ROBOTS)
def test_every_message_reaches_all_team_mates_beside_the_tactics(robot):
    said, heard = [], Counter()

    class Talker(Wrapped):
        cycle = 0

        def __call__(self, world, skills):
            super().__call__(world, skills)
            self.cycle += 1
            is_due = self.cycle % (13 if world.number == 7 else 50) == 0
            if is_due and self.cycle < 200:
                said.append(
                    f"M{self.cycle}" if world.number == 7 else f"{world.number}:{self.cycle:017}"
                )
                skills.say(said[-1])
            heard.update([world.heard] if world.heard else [])

    scenario, size = rabona.Scenario(robot=robot), {"nao": 11, "t1": 7}[robot]
    players = [scenario.add(Talker(), it, complex(-5, it - 6)) for it in range(1, size + 1)]
    scenario.run(6)
    assert heard == dict.fromkeys(said, size - 1)
    assert all(len(player.world.team_mates) == size - 1 for player in players)


def test_the_sender_learns_of_a_message_that_cannot_go():
    accepted = []

    def think(world, skills):
        accepted.extend(skills.try_say(f"m{index}") for index in range(10))
        assert skills.unsent_messages == 8
        for text in ("two words", "x" * 21, ""):
            with pytest.raises(ValueError, match="a spoken message"):
                skills.say(text)

    scenario = rabona.Scenario()
    scenario.add(think, 9, 0j)
    scenario.run(0.02)
    assert accepted == [True] * 8 + [False] * 2


@pytest.mark.parametrize("robot", ROBOTS)
def test_drawings_are_recorded_in_the_servers_frame_for_as_long_as_they_are_drawn(robot, tmp_path):
    def think(world, skills):
        if world.now < 0.5:
            skills.draw_point(1 + 2j)
            skills.draw_line(1j, (3, 4), "red")
            skills.draw_circle(2, 0.5, "#0a0B0c")
            skills.draw_text(0j, "<b>\n" + "é" * 30)

    with rabona.Scenario(robot=robot, record=tmp_path / "it") as scenario:
        scenario.add(idle, 1, -5 + 0j)
        scenario.add(think, 1, 5 + 0j, side="right")
        scenario.run(1)
    frames = gzip.decompress((tmp_path / "it/frames.jsonl.gz").read_bytes()).splitlines()
    early, late = (json.loads(frames[index])["players"][1]["mind"] for index in (5, -1))
    assert early["drawings"] == [
        {"shape": "point", "at": [-1, -2], "colour": "#ffffff"},
        {"shape": "line", "at": [0, -1], "to": [-3, -4], "colour": "#ff3c3c"},
        {"shape": "circle", "at": [-2, 0], "radius": 0.5, "colour": "#0a0b0c"},
        {"shape": "text", "at": [0, 0], "text": "<b> " + "é" * 18, "colour": "#ffffff"},
    ]
    assert "drawings" not in late and rabona.read_game(tmp_path / "it").is_whole


@pytest.mark.parametrize(
    ("think", "cause"),
    [
        (lambda world, skills: skills.draw_point(0j, "pink"), "#rrggbb"),
        (lambda world, skills: skills.draw_circle(0j, -1), "radius"),
        (lambda world, skills: [skills.draw_point(0j) for _ in range(65)], "64 shapes"),
        (lambda world, skills: skills.report("busy"), "keeping_off"),
        (lambda world, skills: world.load("front"), "left"),
    ],
)
def test_a_wrong_argument_is_refused_with_the_right_ones(think, cause):
    scenario = rabona.Scenario()
    scenario.add(think, 9, 0j)
    with pytest.raises(ValueError, match=cause):
        scenario.run(0.02)


@pytest.mark.parametrize("robot", ROBOTS)
def test_a_player_knows_its_body_its_pitch_and_the_others(robot):
    scenario = rabona.Scenario(robot=robot)
    player = scenario.add(rabona.Team(idle, "Blue"), 2, -4 + 0j)
    scenario.add(lambda world, skills: skills.report("keeping_off"), 3, 1j, heading=1)
    scenario.add(idle, 4, 1 - 1j, side="right")
    scenario.place_ball(-2 + 0j)
    scenario.run(2)
    world = player.world
    assert (world.team, world.posture, world.is_down, world.last_foul) == (
        "Blue",
        "upright",
        False,
        None,
    )
    assert world.up[2] > 0.95 and world.rotation[3] > 0.95 and max(map(abs, world.spin)) < 1
    assert world.height == pytest.approx({"nao": 0.35, "t1": 0.65}[robot], abs=0.07)
    assert (world.load("left") > 5) == (robot == "nao")
    assert world.pitch.clamp(99 + 0j, 1) == world.their_goal - 1 == world.pitch.length / 2 - 1
    assert world.pitch.in_our_box(world.our_goal + 1) and not world.pitch.in_our_box(0j)
    mate = world.nearest_team_mate(0j)
    assert (mate.number, mate.intent, mate.is_recent) == (3, "keeping_off", True)
    assert mate.heading == pytest.approx(1, abs=0.3) and world.nearest_opponent(0j).number == 4
    assert abs(world.ball.path()[-1][0] - world.ball.destination) < 0.01


def test_a_player_turns_by_an_angle_and_kicks_with_a_measured_kick():
    class Orders:
        cycle = 0

        def __call__(self, world, skills):
            self.cycle += 1
            if self.cycle == 40:
                skills.turn_by(1)
            elif self.cycle == 200:
                self.kick = min(skills.kicks, key=lambda kick: kick.distance)
                skills.kick_with(self.kick.careful(), 0)

    scenario = rabona.Scenario()
    player = scenario.add(Orders(), 9, -1 + 0j)
    scenario.run(0.8)
    start = player.heading
    scenario.run(3.1)
    assert player.heading - start == pytest.approx(1, abs=0.15)
    scenario.run(10)
    assert abs(scenario.ball - player.think.kick.distance) < 1.5
    assert player.skills.motion_seconds("get_up_back") > 0.5
    assert player.skills.motion_seconds("somersault") is None
