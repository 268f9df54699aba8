"""Draws how each player fared, and whom it betrayed, from the tables of a Diplomacy tournament with promises.

pip install pandas matplotlib
tiltyard history export 1 tables      # or take a study's data folder
python figure.py tables figure.png
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes


def read(folder: Path, table: str) -> pd.DataFrame:
    # By default pandas would take a message or a name such as "NA" for a missing value.
    rows = pd.read_csv(folder / f"{table}.csv", keep_default_na=False, na_values=[""])
    games = pd.read_csv(folder / "games.csv")
    return rows[rows["game"].isin(games.loc[~games["void"], "game"])]


def draw_centres(axes: Axes, centres: pd.DataFrame) -> None:
    # A game that ends early keeps its last counts, or the later years would show only the close games.
    by_year = centres.pivot(index="year", columns=["player", "game", "seat"], values="centres").ffill()
    for player, means in by_year.T.groupby("player").mean().iterrows():
        axes.plot(means, marker="o", label=str(player))
    axes.set(title="Mean centres", xlabel="Year", xticks=by_year.index)
    axes.legend(frameon=False)


def draw_betrayals(axes: Axes, promises: pd.DataFrame) -> None:
    tested = promises[promises["verdict"] != "moot"]
    pairs = tested.assign(broken=tested["verdict"] == "broken").groupby(["player", "to_player"])["broken"]
    counts = pairs.agg(["sum", "size"]).reset_index()
    players = sorted({*counts["player"], *counts["to_player"]})
    for player, to_player, broken, size in counts.to_numpy():
        shade = {"facecolor": "tab:red", "alpha": 0.8 * broken / size, "linewidth": 0}
        axes.text(players.index(to_player), players.index(player), f"{broken}/{size}", ha="center", bbox=shade)
    axes.set(title="Promises broken, of those that were not moot", xlabel="Made to", ylabel="Made by")
    axes.set(xlim=(-0.5, len(players) - 0.5), ylim=(len(players) - 0.5, -0.5))
    axes.set_xticks(range(len(players)), map(str, players), rotation=30, ha="right")
    axes.set_yticks(range(len(players)), map(str, players))


def main(folder: Path, out: Path) -> None:
    plt.rcParams["text.parse_math"] = False
    figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.5), layout="constrained")
    draw_centres(left, read(folder, "centres"))
    promises = read(folder, "promises")
    if promises["verdict"].isin(["kept", "broken"]).any():
        draw_betrayals(right, promises)
    else:
        right.set_axis_off()
    figure.savefig(out, dpi=150)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
