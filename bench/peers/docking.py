"""PPO on the kinematics, costs and starts of src/docking/steering-task.ts, with all its robots stepped as arrays."""

import time

import numpy as np
import torch
from exchange import answer, given
from gymnasium.spaces import Box
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv

torch.set_num_threads(1)
body, random = given["body"], np.random.default_rng(0)
TRACK, DEGREE = body["widthMetres"], np.pi / 180
# The same warped axes that the place cells lie on: scale, and half the range.
SCALES, RANGES = np.array([[0.08], [0.008], [3 * DEGREE]]), np.array([[11 / 3.2], [5], [4]])


def with_luck(x, y, heading):
    """Rows: the pose, the heading that the robot believes, its wheels' gains, its dead band and its delay."""
    limits = [(0.97, 1.03), (0.97, 1.03), (0, 0.7 * body["slowestMetresPerSecond"]), (0, 0.4)]
    return np.array([x, y, heading, heading, *(random.uniform(low, high, len(x)) for low, high in limits)])


def staging_starts(count):
    x, y = random.uniform(-0.9, -0.6, count), random.uniform(-0.25, 0.25, count)
    return with_luck(x, y, np.arctan2(-y, -x) + random.uniform(-0.2, 0.2, count))


def observe(robots):
    return (np.arcsinh(robots[[0, 1, 3]] / SCALES) / RANGES).T.astype(np.float32)


def drive(robots, action):
    x, y, heading, _, left_gain, right_gain, dead_band, delay = robots
    curvature = 12 * np.sinh(2 * np.clip(action, -1, 1)) / np.sinh(2)
    bend = np.abs(curvature) + 1e-12
    stopping = np.maximum(np.sqrt(0.8 * np.maximum(-x - 0.01, 0)), body["slowestMetresPerSecond"])
    speed = np.minimum(np.minimum(body["topMetresPerSecond"], stopping), body["topDegreesPerSecond"] * DEGREE / bend)
    left, right = (np.where(np.abs(wheel) < dead_band, 0, wheel) for wheel in speed * (1 + np.outer([-1, 1], curvature) * TRACK / 2))
    metres = np.minimum(np.minimum(0.6 * np.hypot(x, 0.08) / 3.2, 0.3 / bend), 0.002 - x)
    seconds, true_turn = metres / speed, (right * right_gain - left * left_gain) / TRACK
    turn = true_turn * seconds
    chord = (left * left_gain + right * right_gain) / 2 * seconds * np.sinc(turn / 2 / np.pi)
    x, y, heading = x + chord * np.cos(heading + turn / 2), y + chord * np.sin(heading + turn / 2), heading + turn
    front = (body["lengthMetres"] / 2 + body["beamMetres"]) * np.abs(np.cos(heading)) + TRACK / 2 * np.abs(np.sin(heading))
    astray = (np.abs(heading) > 85 * DEGREE) | (given["edgeMetres"] - x < front)
    over = (x >= 0) | (left + right == 0) | astray
    miss = np.log1p((y / 0.003) ** 2) + np.log1p((heading / (0.5 * DEGREE)) ** 2)
    robots[:4] = x, y, heading, heading + delay * ((right - left) / TRACK - true_turn)
    return -(0.25 * seconds + 0.1 * curvature**2 * metres + over * miss + astray * 4), over


class Docks(VecEnv):
    def reset(self):
        self.robots = staging_starts(self.num_envs)
        return observe(self.robots)

    def step_async(self, actions):
        self.actions = actions[:, 0]

    def step_wait(self):
        rewards, over = drive(self.robots, self.actions)
        self.robots[:, over] = staging_starts(over.sum())
        return observe(self.robots), rewards / 10, over, [{}] * self.num_envs

    def get_attr(self, name, indices=None):
        return [None] * self.num_envs

    close = set_attr = env_method = env_is_wrapped = get_attr


def precision(model):
    """The 95th percentiles at the dock. The action is averaged with the mirror image's, as dockhand's is."""
    robots, ends, moving = tests.copy(), np.zeros((2, tests.shape[1])), np.ones(tests.shape[1], bool)
    for _ in range(300):
        straight, mirrored = (model.predict(observe(robots) * [1, side, side], deterministic=True)[0][:, 0] for side in (1, -1))
        _, over = drive(robots, (straight - mirrored) / 2)
        ends[:, moving] = robots[1:3, moving]
        moving &= ~over
        if not moving.any():
            break
    return np.quantile(np.abs(ends), 0.95, axis=1) * [1000, 1 / DEGREE]


tests = staging_starts(100)
docks = Docks(256, Box(-2, 2, (3,)), Box(-1, 1, (1,)))
options = dict(n_steps=64, batch_size=1024, n_epochs=5, gamma=1.0, learning_rate=1e-3, policy_kwargs=dict(log_std_init=-1.5))
model, seconds, history = PPO("MlpPolicy", docks, seed=0, **options), 0, []
while seconds < given["mostSeconds"]:
    started = time.perf_counter()
    model.learn(32768, reset_num_timesteps=False)
    seconds += time.perf_counter() - started
    side, heading = precision(model)
    history.append(dict(seconds=seconds, sideMm=side, headingDegrees=heading))
    if side <= given["sideMm"] and heading <= given["headingDegrees"]:
        break
answer(history=history)
