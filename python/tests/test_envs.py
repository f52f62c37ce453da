import multiprocessing
import pickle
import threading

import gymnasium
import numpy as np
import pytest
from conftest import IDS, ROOT, SERVE, GoTo, Pose
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

import rabona
from rabona.soccer import SoccerVectorEnv

STILL = np.zeros(19)


def episode(env, seed, policy=lambda _: STILL):
    observation, _ = env.reset(seed=seed)
    observations, total, is_over = [observation], 0.0, False
    while not is_over:
        observation, reward, terminated, truncated, info = env.step(policy(observation))
        observations.append(observation)
        total, is_over = total + reward, terminated or truncated
    return np.array(observations), total, info


@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker_passes(task):
    spec = gymnasium.envs.registration.EnvSpec("Any-v0", rabona.SkillEnv, kwargs={"task": task})
    check_env(gymnasium.make(spec).unwrapped)


@pytest.mark.parametrize("name", IDS)
def test_make_vec_is_native_and_its_rows_play_as_single_environments_do(name):
    native = gymnasium.make_vec(name, 3, robot_type=4, threads=2)
    looped = gymnasium.make_vec(name, 3, "sync", robot_type=4)
    assert isinstance(native, rabona.SkillVectorEnv)
    np.testing.assert_array_equal(native.reset(seed=5)[0], looped.reset(seed=5)[0])
    ends = 0
    for actions in np.random.default_rng(1).uniform(-0.4, 0.4, (300, 3, 19)):
        ours, theirs = native.step(actions), looped.step(actions)
        for one, other in zip(ours[:4], theirs[:4], strict=True):
            np.testing.assert_array_equal(one, other)
        assert ours[0] in native.observation_space
        ends += ours[2].sum() + ours[3].sum()
    assert ends >= 3


def test_a_reset_in_the_same_step_keeps_the_final_observation():
    later, same = (rabona.SkillVectorEnv(Pose(), 2, None, m) for m in ("NextStep", "SameStep"))
    for env in (later, same):
        first, _ = env.reset(seed=1)
    for _ in range(50):
        final, *_ = later.step(np.zeros((2, 18)))
        observations, _, _, truncated, info = same.step(np.zeros((2, 18)))
    assert truncated.all()
    np.testing.assert_array_equal(np.stack(info["final_obs"]), final)
    np.testing.assert_allclose(observations[:, 13:31], first[:, 13:31], atol=0.01)


def test_a_seed_repeats_an_episode_even_in_a_pickled_copy(task):
    env = rabona.SkillEnv(task, robot_type=2)
    still = np.zeros(env.action_space.shape)
    first, other, again, copied = (
        episode(each, seed, lambda _: still)[0]
        for each, seed in [(env, 1), (env, 2), (env, 1), (pickle.loads(pickle.dumps(env)), 1)]
    )
    np.testing.assert_array_equal(first, again)
    np.testing.assert_array_equal(first, copied)
    assert not np.array_equal(first, other)


def test_a_vector_environment_pickles_with_its_options():
    env = pickle.loads(pickle.dumps(rabona.SkillVectorEnv("walk", 3, weights={"falls": -7})))
    assert (env.num_envs, env.weights["falls"]) == (3, -7)


@pytest.mark.parametrize("make", [rabona.SkillEnv, rabona.SkillVectorEnv])
def test_a_pickle_keeps_the_level_and_the_weights_that_were_set(make):
    env = make("walk", level=0.5)
    env.set_level(0.25)
    env.weights["falls"] = -7
    del env.weights["tilt"]
    copy = pickle.loads(pickle.dumps(env))
    assert (copy.level, copy.weights) == (0.25, env.weights) and "tilt" not in copy.weights
    np.testing.assert_array_equal(copy.reset(seed=1)[0], env.reset(seed=1)[0])


@pytest.mark.parametrize("robot", ["nao", "t1"])
def test_a_change_to_the_weights_changes_the_rewards(robot):
    env = rabona.SkillEnv("walk", robot=robot, level=0)
    still, weights = np.zeros(env.action_space.shape), env.weights
    env.reset(seed=1)
    weights.clear()
    assert sum(env.step(still)[1] for _ in range(4)) == 0
    env.weights = {"seconds_up": 25}
    assert sum(env.step(still)[1] for _ in range(4)) == pytest.approx(2)
    for term, weight in [("fall", 1), ("falls", np.nan)]:
        weights[term] = weight
        with pytest.raises(ValueError, match="falls"):
            env.step(still)
        assert env.weights == {"seconds_up": 25}


@pytest.mark.parametrize("make", [rabona.SkillEnv, rabona.SkillVectorEnv])
def test_options_of_a_reset_are_refused(make):
    with pytest.raises(ValueError, match="level"):
        make("walk").reset(options={"level": 0})


@pytest.mark.parametrize("command", [{"amount": 1e300}, {"pose": (1e300, 0, 0)}])
def test_a_command_that_no_observation_can_hold_is_refused(command):
    task = type("Huge", (GoTo,), {"command": lambda *_: rabona.Command(**command)})
    with pytest.raises(ValueError, match="Command's numbers"):
        rabona.SkillEnv(task()).reset()


@pytest.mark.parametrize("robot", ["nao", "t1"])
def test_a_sprint_is_rewarded_only_for_its_own_frames(robot):
    weights = dict.fromkeys(rabona.SkillEnv("sprint", robot=robot).weights, 0)
    env = rabona.SkillVectorEnv("sprint", 16, robot=robot, weights=weights | {"seconds_up": 25})
    env.reset(seed=1)
    truncations = 0
    for actions in np.random.default_rng(1).normal(0, 0.05, (250, *env.action_space.shape)):
        _, rewards, terminated, truncated, _ = env.step(actions)
        assert rewards[~terminated].max() < 1.001
        truncations += truncated.sum()
    # An episode lasts 400 steps, so these were handed over.
    assert truncations


def in_a_forked_child(work):
    """What `work` returns there, or the text of its RuntimeError."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe()

    def answer():
        try:
            sender.send(work())
        except RuntimeError as error:
            sender.send(str(error))

    child = context.Process(target=answer)
    child.start()
    try:
        assert receiver.poll(60), "the child hangs"
        return receiver.recv()
    finally:
        child.kill()
        child.join()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    "make",
    [
        lambda: rabona.SkillVectorEnv("sprint", 4, threads=2),
        lambda: SoccerVectorEnv(4, 1, threads=2),
    ],
)
def test_a_forked_child_steps_as_its_parent_does(make):
    env = make()
    env.reset(seed=1)
    still = np.zeros(env.action_space.shape)
    in_child = in_a_forked_child(lambda: (env.step(still)[0], env.close())[0])
    np.testing.assert_array_equal(in_child, env.step(still)[0])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_is_refused_its_parents_server():
    env = rabona.SkillEnv(GoTo(), server=SERVE)
    env.reset(seed=1)
    assert "after the fork" in in_a_forked_child(lambda: env.step(STILL))
    env.step(STILL)
    env.close()


def test_the_reward_is_the_weighted_sum_of_the_terms():
    env = gymnasium.make("rabona/Sprint-v0", weights={"seconds_up": 3})
    _, total, info = episode(env, 1)
    weights = env.unwrapped.weights
    assert weights["seconds_up"] == 3 and info["reward_terms"]["seconds_up"] > 0
    assert total == pytest.approx(
        sum(weights.get(k, 0) * v for k, v in info["reward_terms"].items())
    )


def test_a_version_1_sprint_runs_in_its_environment_on_the_twin_and_on_a_server():
    policy = rabona.load_policy(ROOT / "tests/fixtures/policies-1/type4/sprint.safetensors")
    for server in (None, SERVE):
        env = rabona.SkillEnv("sprint", robot_type=4, level=0, server=server)
        speeds = [episode(env, seed, policy)[0][:, 7].max() for seed in range(3)]
        env.close()
        assert max(speeds) > 2.8, (server, speeds)


@pytest.mark.parametrize("server", [None, SERVE])
def test_a_task_sets_the_start_and_the_command_and_sees_the_truth(server):
    env = rabona.SkillEnv(GoTo(), server=server)
    observation, _ = env.reset(seed=1)
    task = env._skill.batch.task
    way = complex(*(task.targets[0, :2] - (-4, 1))) * np.exp(-0.5j)
    assert np.angle(complex(*observation[49:51])) == pytest.approx(np.angle(way), abs=0.1)
    assert observation[55] == 0.25 and observation[63] == pytest.approx(np.cos(0.5), abs=0.05)
    for _ in range(10):
        env.step(STILL)
    env.close()
    np.testing.assert_allclose(task.state.position[0, :2], (-4, 1), atol=0.1)
    assert task.state.seconds[0] == pytest.approx(0.2)
    assert task.state.ball[0, 0] > 2.05 and task.state.ball_velocity[0, 0] > 0.3


def test_joint_targets_are_reached_even_by_a_robot_that_falls():
    env, action = rabona.SkillEnv(Pose()), np.zeros(18)
    action[rabona.POLICY_JOINTS.index("left_knee")] = -0.5
    episode(env, 1, lambda _: action)
    state = env._skill.batch.task.state
    assert state.uprightness[0] < 0.5
    assert state.angles[0, rabona.JOINTS.index("left_knee")] == pytest.approx(-1.5, abs=0.05)


def test_a_picture_shows_the_robot_move():
    env = gymnasium.make("rabona/Kick-v0", render_mode="rgb_array")
    env.reset(seed=1)
    before = env.render()
    for _ in range(10):
        env.step(STILL)
    assert before.shape == (368, 640, 3) and (before != env.render()).mean() > 0.01


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"task": "sprnt"}, "sprint"),
        ({"task": "score"}, "score"),
        ({"robot_type": 5}, "robot type"),
        ({"rules": "0.9"}, "0.7.8"),
        ({"weights": {"fall": 1}}, "falls"),
        ({"weights": {"falls": np.nan}}, "falls must be finite"),
        ({"level": 2}, "level"),
        ({"motions": "nowhere"}, "nowhere"),
        ({"render_mode": "ansi"}, "render_mode"),
        ({"server": "exit 3"}, "exit 3"),
        ({"task": GoTo(), "level": 0.5}, "own"),
        ({"task": type("Named", (GoTo,), {"name": "walk"})()}, "another name"),
        ({"task": type("Instant", (GoTo,), {"seconds": 0})()}, "seconds must be at least"),
        ({"task": type("Blind", (GoTo,), {"observation": ["spim"]})()}, "did you mean `spin`"),
    ],
)
def test_a_wrong_option_is_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        rabona.SkillEnv(**{"task": "sprint"} | options)


def test_misuse_raises_and_loses_nothing(task):
    env = rabona.SkillVectorEnv(task, 2)
    still = np.zeros(env.action_space.shape)
    with pytest.raises(ResetNeeded):
        env.step(still)
    env.reset(seed=1)
    with pytest.raises(ValueError, match=r"shape \(2, 1[89]\), not \(1[89],\)"):
        env.step(still[0])
    with pytest.raises(ValueError, match=r"nan at index \(1, 3\)"):
        env.step(np.where(np.arange(still.size).reshape(2, -1) == still.shape[1] + 3, np.nan, 0))
    env.step(still)
    env.close()
    with pytest.raises(RuntimeError, match="closed"):
        env.step(still)


@pytest.mark.parametrize(
    ("reward", "error", "cause"),
    [
        (lambda state: 1 / 0, ZeroDivisionError, "division"),
        (lambda state: state.position, ValueError, "reward must have shape"),
        (lambda state: state.heading * np.nan, ValueError, "reward must be finite"),
    ],
)
def test_a_mistake_in_a_task_is_raised(reward, error, cause):
    broken = type("Broken", (rabona.Task,), {"reward": staticmethod(reward)})
    env = rabona.SkillVectorEnv(broken(), 2)
    env.reset()
    with pytest.raises(error, match=cause):
        env.step(np.zeros((2, 19)))


def test_other_threads_run_during_a_step():
    env = rabona.SkillVectorEnv("sprint", 512, threads=1)
    stepping, refusals = threading.Thread(target=env.reset), 0
    stepping.start()
    # Only a thread that runs while the other is inside Rust can find the environment busy.
    while stepping.is_alive() and not refusals:
        stepping.join(0.01)
        try:
            _ = env.level
        except RuntimeError as error:
            refusals += "another thread" in str(error)
    stepping.join()
    assert refusals
