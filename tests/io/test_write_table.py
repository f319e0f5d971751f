"""Tables are fit to print, and a CSV loses nothing."""

import csv

import pandas as pd
import pytest

import cardstats as cs

POST = cs.datasets.blog()
POINTS = ["difference (points)", "lower limit (points)", "upper limit (points)"]


def rows(table, **options):
    lines = cs.write_table(table, "t.md", **options).read_text().splitlines()
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]


@pytest.mark.parametrize("kind", ["md", "tex", "html"])
def test_counts_are_whole_chances_are_percentages_and_the_dealer_is_named(kind):
    text = cs.write_table(POST, f"t.{kind}").read_text().replace("\\%", "%")
    assert all(part in text for part in ["1,037,209", "7.915%", "13.252%", "9 (dealer)"])
    assert "e+" not in text


def test_the_posts_layout_has_the_seats_across():
    positions, _, losses, shares = rows(POST, layout="post", digits=4, first_seat=1)
    assert positions == ["Position", *map(str, range(1, 10)), "10 (dealer)", "Total"]
    assert losses == ["Loses", *(f"{count:,}" for count in POST.counts), f"{POST.counts.sum():,}"]
    assert shares == ["% Loses", *(f"{share:.2%}" for share in POST.shares), "100.00%"]


def test_decimals_line_up_and_small_numbers_do_not_vanish():
    table = pd.DataFrame({"rate": [0.5, 0.01234], "size": [1.5, 10.25], "pvalue": [0.5, 1e-30]})
    assert rows(table, percent=["rate"])[2:] == [
        ["50.000%", "1.50", "0.5"],
        ["1.234%", "10.25", "1e-30"],
    ]
    assert rows(POST, percent=[])[2][2] == f"{POST.shares[0]:.5f}"


def test_nothing_is_read_into_a_users_headings():
    table = pd.DataFrame(
        {"% difference": [0.4], "rate": [0.5], "a": [13], "seat": [2], "when": [2015]}
    )
    assert rows(table)[2] == ["0.4", "0.5", "13", "2", "2015"]
    assert rows(table, seats=["seat"], first_seat=1)[2] == ["0.4", "0.5", "13", "3", "2015"]
    with pytest.raises(ValueError, match="first_seat needs seats="):
        rows(table, first_seat=1)
    assert rows(POST.to_frame().assign(a=13, chance=0.4), first_seat=1)[2][-2:] == ["13", "0.4"]


def test_chances_that_a_user_has_turned_into_points_are_not_multiplied_again():
    table = cs.stats.intervals(cs.Tally.from_counts([4, 3], trials=1000))[["estimate"]]
    assert rows(table)[2] == ["0", "0.4%"]
    assert rows(100 * table)[2] == ["0", "0.4"]
    assert rows(5 * table)[2] == ["0", "0.020"]
    assert rows(pd.concat([table, 100 * table]))[-1] == ["1 (dealer)", "0.300"]
    assert rows(cs.stats.intervals(POST).round(3))[2][1] == "7.9%"


def test_a_dict_of_results_stands_side_by_side():
    tally = cs.Tally.from_counts([1, 3])
    headings, _, first, last = rows({"ours": tally, "exact": cs.solve(cs.ChaseTheAce(2))})
    assert headings == ["seat", "ours losses", "ours share", "exact probability", "exact share"]
    assert (first[:3], last[:3]) == (["0", "1", "25.000%"], ["1 (dealer)", "3", "75.000%"])
    with pytest.raises(ValueError, match="'ours' and 'post' have different rows"):
        rows({"ours": tally, "post": POST})


def test_what_only_a_figure_needs_is_left_out_of_print():
    table = cs.contrast(cs.ChaseTheAce(2), cs.ChaseTheAce.cuckoo(2), 100, rng=1)
    assert rows(table)[0] == ["seat", "a", "b", *POINTS, "p-value"]


def test_counts_stay_whole_in_a_table_that_was_turned_round():
    assert "1,037,209" in rows(POST.to_frame().T)[2]


def test_a_csv_keeps_every_digit():
    exact = cs.solve(cs.ChaseTheAce(4))
    text = cs.write_table(exact, "t.csv", digits=2).read_text()
    read = [float(row["probability"]) for row in csv.DictReader(text.splitlines())]
    assert read == exact.probabilities.tolist()


@pytest.mark.parametrize("kind", ["csv", "md"])
@pytest.mark.parametrize("layout", ["down", "across", "post"])
def test_a_written_tally_reads_back(kind, layout):
    path = cs.write_table(POST, f"t.{kind}", layout=layout)
    assert cs.read_table(path).counts.tolist() == POST.counts.tolist()


def test_seats_are_numbered_from_1_wherever_they_stand():
    def column(table, heading):
        headings, _, *body = rows(table, first_seat=1)
        return [row[headings.index(heading)] for row in body]

    assert ["leader", "9"] in rows(cs.stats.highest_seat(POST), first_seat=1)
    assert column(cs.stats.pairwise(POST), "b")[-1] == "10"
    assert column(cs.sweep({"two": cs.ChaseTheAce(2)}), "seat") == ["1", "2"]


def test_a_p_value_too_small_for_a_float_is_printed_as_a_bound():
    assert dict(rows(cs.stats.equal_seats(POST)))["p-value"] == "&lt; 1e-307"


def test_a_round_amount_keeps_its_columns_decimals():
    assert rows(pd.DataFrame({"x": [1000.0, 2500.5]}))[2:] == [["1,000.0"], ["2,500.5"]]


def test_a_users_unnamed_index_is_data():
    assert rows(pd.Series([0, 2, 2]).value_counts())[2:] == [["2", "2"], ["0", "1"]]
    with pytest.raises(ValueError, match="different rows"):
        rows({"a": pd.Series({4: 0.1, 6: 0.2}), "b": pd.Series({6: 0.9, 4: 0.8})})
    assert rows(cs.stats.pairwise(POST).query("a == 8"))[0][0] == "a"


@pytest.mark.parametrize("kind", ["csv", "md"])
@pytest.mark.parametrize("event", ["loses", "wins", "first_out"])
def test_a_written_tally_keeps_its_event(event, kind):
    tally = cs.Tally.from_counts([21, 30, 49], 100, event=event)
    read = cs.read_table(cs.write_table(tally, f"t.{kind}"))
    assert (read.event, read.counts.tolist()) == (event, [21, 30, 49])


def test_further_seats_are_numbered_with_the_tables_own():
    last = rows(POST.to_frame().assign(worst=8), seats=["worst"], first_seat=1)[-1]
    assert (last[0], last[-1]) == ("10 (dealer)", "9")


def test_a_tests_numbers_are_listed_in_words_and_its_gap_is_in_points():
    tally = cs.Tally.from_counts([30, 20], 100, joint=[[30, 5], [5, 20]])
    listed = dict(rows(cs.stats.compare(tally, 0, 1), digits=3))
    assert (listed["difference (points)"], listed["degrees of freedom"]) == ("10.0", "1")
    assert (listed["trials with only a"], listed["trials with only b"]) == ("25", "15")
    assert not any("_" in heading or "log10" in heading for heading in listed)
    assert "log10_pvalue" in cs.write_table(cs.stats.compare(tally, 0, 1), "t.csv").read_text()


def test_several_tests_have_a_column_each_or_a_row_each():
    tests = {"all": cs.stats.equal_seats(POST), "last two": cs.stats.compare(POST, 8, 9)}
    assert rows(tests)[0] == ["quantity", "all", "last two"]
    assert ["difference (points)", "", "0.0327"] in rows(tests, digits=3)
    assert [row[0] for row in rows(tests, layout="across")[2:]] == list(tests)


def test_joined_sweeps_print_as_one_does():
    games = {"two": cs.ChaseTheAce(2), "three": cs.ChaseTheAce(3)}
    parts = [cs.sweep({label: game}, rng=seed) for seed, (label, game) in enumerate(games.items())]
    assert rows(pd.concat(parts), first_seat=1) == rows(cs.sweep(games), first_seat=1)
    assert rows(pd.concat(parts))[2][3].endswith("%")
    assert "seed" not in pd.concat(parts).attrs


def test_the_facts_about_a_table_are_columns_only_in_a_csv():
    gaps = cs.convergence(cs.ChaseTheAce(3), 0, -1, 100, rng=7)
    assert list(gaps) == ["trials", "difference", "low", "high"]
    assert rows(gaps)[0] == ["trials", *POINTS]
    read = pd.read_csv(cs.write_table(gaps, "t.csv"))
    assert read[["a", "b", "seed", "event"]].iloc[0].tolist() == [0, 2, 7, "loses"]


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("md", "Table: 5% &lt;of&gt; \\$\n\n|"),
        ("html", "<table>\n<caption>5% &lt;of&gt; $</caption>"),
        ("tex", "\\caption{5\\% \\textless{}of\\textgreater{} \\$}\n\\label{tab:x}"),
    ],
)
def test_a_caption_stays_text(kind, expected):
    path = cs.write_table(POST, f"t.{kind}", caption="5% <of>\n$", label="tab:x", booktabs=True)
    assert expected in path.read_text()
    assert ("\\toprule" in path.read_text()) == (kind == "tex")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("t.csv", {"caption": "x"}, "no place for a caption"),
        ("t.tex", {"label": "x"}, "give one too"),
        ("t.tex", {"caption": "x", "label": "}\\x"}, "only letters"),
    ],
)
def test_a_caption_or_label_that_would_be_lost_is_refused(name, options, message):
    with pytest.raises(ValueError, match=message):
        cs.write_table(POST, name, **options)
