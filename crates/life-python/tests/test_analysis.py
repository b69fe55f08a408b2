"""Fates, parents, series, searches and pictures."""

import json
import os
import pickle
import subprocess
from fractions import Fraction
from pathlib import Path

import pandas
import pytest

import life_core as life
from life_core import Pattern, Search


def life_cli(*arguments):
    return subprocess.run([os.environ["LIFE_CLI"], *arguments], check=True, capture_output=True).stdout


def test_identities_hold_python_s_numbers():
    glider, gun = Pattern("@glider").identify(), Pattern("@gosper-gun").identify()
    assert (glider.period, glider.displacement, glider.mod, glider.population_range) == (4, (1, 1), 2, (5, 5))
    assert (glider.census, glider.names, glider.bounding_box) == ({"xq4_153": 1}, {"xq4_153": "glider"}, (0, 0, 3, 3))
    assert (gun.fate, gun.growth.rate, gun.growth.period, gun.lifespan) == ("grows", Fraction(1, 6), 30, None)
    assert pickle.loads(pickle.dumps(gun)) == gun and f"{gun}\n".encode() in life_cli("identify", "@gosper-gun")
    assert Pattern("@acorn").identify(max_generations=100).limit == "max-generations"
    assert Pattern.random(300, 300, rule="B34/S34").identify(timeout=0).limit == "timeout"


def test_parents_step_to_the_pattern():
    found = Pattern("@block").parents(count=3, smallest=True)
    assert (found.verdict, found.smallest, [parent.population for parent in found]) == ("found", True, [3, 3, 3])
    assert len(set(found)) == 3 and all(parent.advance() == Pattern("@block") for parent in found)
    assert not Pattern("o!", board="1x1").parents()


def test_a_series_is_the_command_line_s():
    Path("series.csv").write_bytes(life_cli("series", "@r-pentomino", "-n", "50", "--every", "7"))
    ours = pandas.DataFrame(Pattern("@r-pentomino").series(50, every=7))
    pandas.testing.assert_frame_equal(ours, pandas.read_csv("series.csv"), rtol=1e-3)
    assert Pattern("o!").series(1)["width"].tolist() == [1, 0]
    vast = Pattern("@gosper-gun").series(60 * 10**20, every=30 * 10**20, details=False)
    assert {key: list(column) for key, column in vast.items()} == {
        "generation": [0, 30 * 10**20, 60 * 10**20],
        "population": [36, 36 + 5 * 10**20, 36 + 10 * 10**20],
    }


def test_a_search_shares_its_folder_with_the_command_line():
    flags = ["soup", "--seed", "k_py", "--symmetry", "C2_4", "--json", "--out"]
    life_cli(*flags, "shared", "--count", "20")
    search = Search("k_py", symmetry="C2_4").run(10, start=50).run(40, out="shared")
    assert (search.ranges, search.missing(70)) == ([range(40), range(50, 60)], [range(40, 50), range(60, 70)])
    life_cli(*flags, "shared", "--count", "60")
    expected = json.loads(life_cli(*flags, "alone", "--count", "60"))
    assert search.merge(search.cleared().run(10, start=40)) == Search.load("shared") == Search.load("alone")
    assert search.to_dict() | {"seconds": expected["seconds"]} == expected
    assert search.soup(search.longest.soup).identify().lifespan == search.longest.lifespan
    search.save("saved")
    assert all(Path("saved", name).read_text() == Path("alone", name).read_text() for name in ("life.max", "life.min"))

    with pytest.raises(life.Error, match="another search"):
        Search("other").run(1, out="saved")
    with pytest.raises(life.Error, match="would be lost"):
        search.cleared().save("saved")
    with pytest.raises(life.Error, match="count twice"):
        search.merge(search)
    assert Search.load("saved") == search


def test_given_patterns_get_a_census():
    search = Search.of_patterns(Pattern(name) for name in ("@block", "@glider", "@block"))
    assert (search.census, search.samples["xq4_153"]) == ({"xs4_33": 2, "xq4_153": 1}, [1])
    with pytest.raises(life.Error, match="not all"):
        Search.of_patterns([Pattern("@block"), Pattern("@block", rule="B36/S23")])


def test_pictures_are_the_command_line_s():
    pulsar = Pattern("@pulsar")
    for image, flags in [
        (pulsar.animate(grid=True, delay=50), "--grid --delay 50"),
        (pulsar.picture(2, format="svg", alive="red"), "-n 0..2 --alive red"),
        (pulsar.picture(window=[0, 0, 5, 4], cell_size=3, grid="red"), "--window 0,0,5x4 --cell-size 3 --grid=red"),
        (pulsar.plot(9), "--plot -n 9"),
    ]:
        image.save(f"ours.{image.format}")
        assert Path(f"ours.{image.format}").read_bytes() == life_cli(
            "render", "@pulsar", "-o-", "--to", image.format, *flags.split()
        )
    for shown in (Pattern(), Pattern("@gosper-gun").advance(10**30), life.Universe(pulsar)):
        assert shown._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(life.Error, match="is a GIF"):
        pulsar.animate().save("a.png")
    with pytest.raises(TypeError, match="colour"):
        pulsar.picture(colour="red")
