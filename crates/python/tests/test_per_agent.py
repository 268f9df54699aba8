import numpy as np
import pytest
from gymnasium.wrappers.vector import NormalizeReward, RecordEpisodeStatistics
from tiltyard import PerAgent, ctf, diplomacy


@pytest.mark.parametrize(
    ("make", "steps"), [(lambda: ctf.VectorEnv(3, max_ticks=4), 4), (lambda: diplomacy.VectorEnv(3, years=2), 2)]
)
def test_gymnasium_s_wrappers_see_each_learner_as_an_environment(make, steps):
    games, env = make(), NormalizeReward(RecordEpisodeStatistics(PerAgent(make())))
    games.reset(seed=1)
    observations, _ = env.reset(seed=1)
    assert observations in env.observation_space
    env.action_space.seed(1)
    returns = np.zeros(env.num_envs)
    for _ in range(steps):
        actions = env.action_space.sample()
        observations, _, terminated, _, info = env.step(actions)
        expected, rewards, *_ = games.step(actions.reshape(games.action_space.shape))
        assert np.array_equal(observations, expected.reshape(observations.shape))
        returns += rewards.ravel()
    assert terminated.all()
    assert np.allclose(info["episode"]["r"], returns) and set(info["episode"]["l"]) == {steps}
    with pytest.raises(ValueError, match="must have the shape"):
        env.step(actions[1:])
