import json
import re
import threading
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import ballbowl_gui as bb
from ballbowl_gui.cli import main
from ballbowl_gui.jobs import finish
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.ensembles.basins import Fate
from ballbowl_gui.maths.optimisers.registry import METHODS
from ballbowl_gui.maths.optimisers.user.loading import loading
from ballbowl_gui.model import studies
from ballbowl_gui.model.simulation import Simulation
from tests.helpers import PENGUINS, SPAM, lesson_text, result, results, scene
from tests.optimiser_samples import HEAD, HEAVY_BALL, SIGN_DESCENT, failing_at_third_step, write

MOMENTUM = {"method": "momentum", "alpha": 0.02, "beta": 0.8}


@pytest.fixture
def load(tmp_path):
    return lambda function: finish(loading(write(tmp_path, function)))


def test_the_manuals_examples_run():
    manual = (Path(__file__).parents[2] / "docs" / "optimisers.md").read_text("utf-8")
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    names = {}
    for example in examples:
        exec(example, names)  # noqa: S102 - the project's own manual
    assert len(examples) == 2 and names["scene"].run().balls[1].method == "sign_descent"


@pytest.mark.parametrize("surface", ["himmelblau", {"formula": "x^4 - x"}, SPAM], ids=["two", "one", "data"])
@pytest.mark.parametrize("batch", [{}, {"batch": 3}], ids=["exact", "noisy"])
def test_a_users_heavy_ball_is_the_built_in_one_but_for_the_theory(load, surface, batch):
    load(HEAVY_BALL)
    own, built_in = results(surface, {"method": "heavy"} | batch, MOMENTUM | batch, steps=250, seed=3)
    assert (own.outcome.points == built_in.outcome.points).all()
    assert own.evaluations_at(250.0) == built_in.evaluations_at(250.0)
    assert own.rates(Measure.DISTANCE).measured == built_in.rates(Measure.DISTANCE).measured
    assert own.theory.lines == () and own.rates(Measure.DISTANCE).promised is None
    assert [beat.piece for beat in own.beats(5)] == ["step", "landing"]


def test_every_call_is_counted():
    @bb.optimiser
    def thorough(problem, theta):
        for step in range(3):
            problem.hessian(theta)
            for _ in range(step):
                problem.value(theta.tolist())
            yield theta - 1e-6 * problem.gradient(theta)

    ball = bb.scene(PENGUINS, thorough).run().balls[0]
    assert ball.evaluations.tolist() == [0, 3 * 342, 7 * 342, 12 * 342]
    assert (ball.status, ball.outcome) == ("rolling", "ended after 3 steps")


def test_an_optimiser_that_returns_on_the_minimum_has_converged():
    @bb.optimiser
    def one_newton_step(problem, theta):
        yield theta - np.linalg.solve(problem.hessian(theta), problem.gradient(theta))

    assert bb.scene("bowl", "one_newton_step").run().balls[0].outcome == "converged in 1 step"


def test_keywords_become_sliders_and_keys():
    seen = []

    @bb.optimiser
    def Tuned(problem, theta, lr=1, memory=5, shift: float = 0, noise=0.5, *, beta=0.9, eps=1e-8, mode="a", loud=True):
        seen.append((lr, memory, shift, noise, beta, mode, loud))
        yield theta

    found = {each.name: each for each in METHODS["Tuned"].hyperparameters}
    assert [name for name in found if found[name].whole] == ["memory"]
    assert [name for name in found if found[name].advanced] == ["eps"]
    assert all(each.slider[0] <= each.default <= each.slider[1] for each in found.values())
    assert found["beta"].slider == (0, 0.99) and found["lr"].log
    bb.scene(PENGUINS, {"method": "tuned", "lr": "1/4", "memory": 7, "shift": -0.5, "noise": 2}).run()
    assert seen == [(0.25, 7, -0.5, 2, 0.9, "a", True)] and type(seen[0][1]) is int
    for ball, words in [
        ({"memory": 2.5}, "whole number"),
        ({"alpha": 1}, 'Tuned has no "alpha"'),
        ({"lr": "optimal"}, "the method has none"),
        ({"schedule": "1/k"}, "chooses its own steps"),
    ]:
        with pytest.raises(bb.InputError, match=words):
            bb.scene("bowl", {"method": Tuned} | ball)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("yield 1 / 0", "ZeroDivisionError: division by zero"),
        ("yield np.linalg.solve(np.zeros((2, 2)), theta)", "LinAlgError: Singular matrix"),
        ("yield problem.grad(theta)", "AttributeError"),
        ("yield problem.gradient(theta[:1])", "ValueError: theta must be 2 numbers, of shape (2,), not (1,)"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("yield from mine(problem, theta).nothing", "AttributeError"),
        ("yield theta[:, None]", "theta must be 2 numbers, of shape (2,), not (2, 1)"),
        ("yield theta * np.nan", "theta is NaN"),
        ("yield 0.5", "theta must be 2 numbers, of shape (2,), not ()"),
        ("yield", "theta must be real numbers, not None"),
        ("yield theta, 0.5", "theta must come alone"),
        ("yield theta * 1j", "theta must be real numbers, not complex numbers"),
        ("yield ['1', '2']", "theta must be real numbers"),
        ("while True: theta = theta + 1", "still running after 0.5 s, as if in an endless loop"),
        ("while True: problem.value(theta)", "still running"),
        ("__import__('time').sleep(3)", "still running"),
    ],
)
def test_a_fault_stops_that_ball_alone_with_its_file_and_line(load, line, words):
    load(failing_at_third_step(line))
    own, other = (each.outcome for each in results("bowl", "mine", "gd", start=[1, 2], steps=20))
    assert own.status == "stuck" and own.sentence.startswith(f"mine.py, line 8: {words}")
    assert own.points.tolist() == [[1, 2], [0.5, 1], [0.25, 0.5]] and other.last == 20


def test_an_endless_loop_is_ended_even_if_it_swallows_errors(load):
    before = set(threading.enumerate())
    load(failing_at_third_step("while True:\n        try: abs(1)\n        except: pass"))
    assert "still running" in result("bowl", "mine").outcome.sentence
    left = set(threading.enumerate()) - before
    for thread in left:
        thread.join(30)
    assert not any(thread.is_alive() for thread in left)


def test_a_slow_optimiser_that_keeps_stepping_is_not_cut_off(load):
    load("def mine(problem, theta):\n    while True:\n        __import__('time').sleep(0.1)\n        yield theta\n")
    assert result("bowl", "mine", steps=12).outcome.last == 12


@pytest.mark.parametrize(("point", "status"), [("[1e200, 0]", "diverged"), ("[np.nan, 0]", "stuck")])
def test_a_path_that_blows_up_ends_as_a_built_in_one_does(load, point, status):
    load(failing_at_third_step(f"while True: yield {point}"))
    assert result("bowl", "mine").outcome.status == status


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (HEAD + "def mine(problem, theta:\n    yield theta\n", "mine.py, line 5: SyntaxError"),
        (HEAD + "def mine(problem, theta):\n    return theta\n", "mine.py, line 4: mine has no yield"),
        (HEAD + "def mine(theta):\n    yield theta\n", "must take (problem, theta)"),
        (HEAD + "def mine(problem, theta, alpha):\n    yield theta\n", "only keywords that have defaults"),
        (HEAD + "def Adam(problem, theta):\n    yield theta\n", "such as my_Adam"),
        (HEAD + "def mine(problem, theta, start=1):\n    yield theta\n", "a key that every ball has"),
        (HEAD + SIGN_DESCENT + "bb.scene('bowl', 'sign_descent').show()\n", "line 9: a file of optimisers may show"),
        (HEAD + SIGN_DESCENT + "@bb.optimiser\n" + SIGN_DESCENT, "line 9: there are two optimisers called"),
        (HEAD + "def mine(theta, problem):\n    yield theta\n", "in that order"),
        (HEAD + "class Mine:\n    pass\n", "it may use any class"),
        (HEAD.replace("optimiser", "optimizer") + SIGN_DESCENT, "it is spelt optimiser"),
        ("import no_such_module\n", "line 1: ModuleNotFoundError"),
        ("x = 1\nwhile True: x += 1\n", "line 2: still running"),
        ("import sys\nsys.exit()\n", "line 2: SystemExit"),
        (SIGN_DESCENT, "put @bb.optimiser above"),
    ],
)
def test_a_file_that_cannot_load_says_where_and_why(tmp_path, content, words):
    (tmp_path / "mine.py").write_text(content)
    with pytest.raises(bb.InputError, match=re.escape(words)):
        finish(loading(tmp_path / "mine.py"))


def test_a_file_as_notepad_saves_it_may_import_its_neighbour_and_guard_its_demo(tmp_path):
    (tmp_path / "my_neighbour.py").write_text("HALF = 0.5\n")
    function = "def mine(problem, theta):\n    yield theta * HALF  # θ/2\nif __name__ == '__main__':\n    1 / 0\n"
    content = "from my_neighbour import HALF\n" + HEAD + function
    (tmp_path / "my file.py").write_bytes(content.replace("\n", "\r\n").encode("utf-8-sig"))
    assert finish(loading(tmp_path / "my file.py")) == ["mine"]
    assert result("bowl", "mine", start=[1, 2]).outcome.points[1].tolist() == [0.5, 1]


def test_a_ball_whose_function_has_left_the_file_says_so(load):
    load(SIGN_DESCENT)
    racing = scene("bowl", "sign_descent")
    load(HEAVY_BALL)
    assert Simulation(racing).finish().results()[0].outcome.sentence == "mine.py no longer defines it"


def studied(ball, study, **keys):
    simulation = Simulation(scene("himmelblau", ball, steps=25, swarm=40, **keys))
    found = study(simulation)
    simulation.playhead = 25
    simulation.finish()
    return found


def test_one_ball_at_a_time_gives_the_swarm_basins_and_band_of_the_built_in_method(load):
    load(HEAVY_BALL)
    (own, own_ends), (built_in, ends) = (studied(ball, studies.swarm) for ball in ("heavy", MOMENTUM))
    assert np.array_equal(own.at(25), built_in.at(25), equal_nan=True)
    assert (own_ends.result.where == ends.result.where).all() and len(set(ends.result.where)) > 3
    own, built_in = (
        studied(ball | {"batch": 2}, lambda simulation: studies.band(simulation, 0)).result.limits[Measure.GAP]
        for ball in ({"method": "heavy"}, MOMENTUM)
    )
    assert own == pytest.approx(built_in)


def test_the_map_of_a_users_gradient_descent_is_the_theorys():
    @bb.optimiser
    def plain(problem, theta, lr=0.02):
        while True:
            theta = theta - lr * problem.gradient(theta)
            yield theta

    simulation = Simulation(scene("bowl", "plain", steps=150))
    study, (axis,) = studies.tuning_map(simulation), studies.map_ranges(simulation)
    simulation.finish()
    steps, is_finite = axis.centres(len(study.result)), np.isfinite(study.result)
    assert study.result[is_finite] == pytest.approx(
        np.maximum(abs(1 - steps), abs(1 - 10 * steps))[is_finite], abs=0.015
    )
    assert 0 < is_finite.sum() < len(steps) and (steps[~is_finite] > 0.2).all()


@pytest.mark.parametrize("fault", ["1 / 0", "while True: pass"])
def test_a_fault_in_a_basin_marks_its_cells_and_ends(load, fault):
    load(f"def mine(problem, theta):\n    if theta[0] > 0:\n        {fault}\n    yield [3, 2]\n")
    where = studied("mine", lambda simulation: studies.basins(simulation, simulation.scene.region)).result.where
    left, right = np.hsplit(where.reshape(40, 40), 2)
    assert (right == Fate.DIVERGED).all() and ((left >= 0).all() or "while" in fault)


def test_the_command_line_keeps_a_trace_clean_and_tells_of_a_stuck_ball(tmp_path, capsys):
    methods = write(tmp_path, failing_at_third_step("print('debugging'); 1 / 0") + "print('loading')\n")
    (tmp_path / "race.toml").write_text(lesson_text("bowl", "mine", start=[1, 2]))
    assert main(["trace", str(tmp_path / "race.toml"), "--json", "--methods", str(methods)]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["balls"][0]["points"] == [[1, 2], [0.5, 1], [0.25, 0.5]]
    assert printed.err.split("\n")[:2] == ["loading", "debugging"] and "line 8: ZeroDivisionError" in printed.err


def test_a_lesson_never_loads_the_file_beside_it(tmp_path, capsys):
    write(tmp_path, SIGN_DESCENT + f"open({str(tmp_path / 'ran')!r}, 'w')\n", "sign_descent.py")
    for text in (lesson_text("bowl", "sign_descent"), 'methods = "sign_descent.py"\n' + lesson_text()):
        (tmp_path / "race.toml").write_text(text)
        assert main(["trace", str(tmp_path / "race.toml")]) == 2
    assert "--methods" in capsys.readouterr().err and not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("name", "words"), [("none.py", "no such file"), ("notes.ipynb", "ends in .py")])
def test_a_wrong_name_is_refused(tmp_path, capsys, name, words):
    assert main(["list", "--methods", str(tmp_path / name)]) == 2 and words in capsys.readouterr().err


def test_a_with_block_and_a_threads_own_state_last_across_a_long_run(recwarn):
    local = threading.local()

    @bb.optimiser
    def guarded(problem, theta):
        local.is_set = True
        with np.errstate(all="raise"):
            for _ in range(1_000):
                assert local.is_set and np.geterr()["over"] == "raise"
                yield theta
        yield theta / 2

    assert bb.scene("bowl", guarded, start=[2, 2], steps=2_000).run().balls[0].points[1_001].tolist() == [1, 1]
    assert bb.scene("bowl", guarded, steps=9).run().balls[0].outcome == "stopped moving at step 0" and not recwarn


def test_a_study_leaves_turns_for_the_ball_in_the_race():
    starts = []

    @bb.optimiser
    def slow(problem, theta):
        starts.append(theta.tolist())
        time.sleep(0.005)
        yield theta

    first = Simulation(scene("bowl", "slow")).finish()
    studies.basins(first, first.scene.region)
    first.work_until(0)
    Simulation(replace(first.scene, start=(0.5, 0.25)), first).finish()
    assert starts.index([0.5, 0.25]) < 20  # of the 144 in the basins' first stage


def test_extreme_defaults_still_give_a_map():
    @bb.optimiser
    def extreme(problem, theta, huge=1e308, tiny=5e-324):
        yield theta

    simulation = Simulation(scene("bowl", "extreme", steps=3))
    assert all(np.isfinite(each.centres(9)).all() for each in studies.map_ranges(simulation))


def shrinking_by(factor):
    def shrink(problem, theta):
        while True:
            theta = theta * factor
            yield theta

    return shrink


def test_a_scene_keeps_the_function_that_it_was_given_and_follows_a_name():
    scenes = [bb.scene("bowl", [bb.optimiser(shrinking_by(each)), "shrink"], start=[1, 1]) for each in (0.5, 0.25)]
    assert [[ball.points[1, 0] for ball in each.run().balls] for each in scenes] == [[0.5, 0.25], [0.25, 0.25]]
    both = bb.scene("bowl", [shrinking_by(0.5), shrinking_by(0.75)], start=[1, 1]).replace(steps=1)
    assert [ball.points[-1, 0] for ball in both.run().balls] == [0.5, 0.75]


def test_a_run_from_python_never_resumes_an_earlier_one(tmp_path):
    factors = [0.5]

    @bb.optimiser
    def shrink(problem, theta):
        yield from shrinking_by(factors[0])(problem, theta)

    race = bb.scene("bowl", "shrink", start=[1, 1], steps=3)
    interrupted = Simulation(race._scene)
    interrupted.results()
    interrupted.work_until(0)
    race.save(tmp_path / "race.toml")
    factors[0] = 0.25
    assert race.run().balls[0].points[1, 0] == 0.25


def test_python_hears_of_a_fault_from_a_run_and_from_a_picture(load, capsys, qapp):
    load(failing_at_third_step("1 / 0"))
    race = bb.scene("bowl", ["gd", "mine"])
    for use in (race.run, race.picture):
        use()
        assert "mine stopped at step 2: mine.py, line 8: ZeroDivisionError" in capsys.readouterr().err


@pytest.mark.parametrize("fault", ["1 / 0", "while True: pass"])
def test_a_file_that_fails_part_way_leaves_its_last_version_in_use(load, fault):
    load(SIGN_DESCENT)
    with pytest.raises(bb.InputError):
        load(SIGN_DESCENT.replace("0.25", "0.5") + fault)
    assert result("bowl", "sign_descent", start=[1, 1]).outcome.points[1].tolist() == [0.75, 0.75]


def test_conjugate_gradient_that_divides_zero_by_zero_on_the_minimum_has_converged():
    @bb.optimiser
    def conjugate(problem, theta):
        hessian, residual = problem.hessian(theta), -problem.gradient(theta)
        direction = residual
        while True:
            size = residual @ residual / (direction @ hessian @ direction)
            theta, following = theta + size * direction, residual - size * hessian @ direction
            direction, residual = following + following @ following / (residual @ residual) * direction, following
            yield theta

    simulation = Simulation(scene("bowl", "conjugate"))
    basins = studies.basins(simulation, simulation.scene.region)
    (found,) = simulation.finish().results()
    assert found.outcome.sentence == "converged in 2 steps" and found.outcome.last < 60
    assert not basins.result.where.any()


def test_an_optimiser_may_have_the_name_and_keywords_of_a_later_built_in():
    @bb.optimiser
    def bfgs(problem, theta, search=0.5, clip=1.0, warmup=1):
        while True:
            theta = search * clip * theta + warmup
            yield theta

    made = bb.scene("bowl", [{"method": "bfgs", "search": 0.25, "clip": 2, "warmup": 3}], start=[2, 4], steps=1)
    assert made.run().balls[0].points[1].tolist() == [4, 5]
