"""PDN and FEN: as people write them, as pydraughts does, damaged, and there and back."""

import json
import random

import draughts
import pytest
from draughts.PDN import PDNReader, PDNWriter
from hypothesis import example, given, settings
from hypothesis import strategies as st

import jaxcheckers as jc
from jaxcheckers.cli.main import run
from jaxcheckers.formats.pdn import MAX_MOVES, to_pdn
from jaxcheckers.game.diagram import as_diagram
from tests import reference
from tests.support import ROOT, VARIANTS, cases

OPENING = ("11-15", "22-18", "15x22", "25x18")
FORK = '[FEN "B:W6,7,14,15,{}:B2"]\n'  # The man on 2 can reach 18 by 9 or by 11.


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("pdn") / "games.pdn"

    def save(text):
        path.write_bytes(text if isinstance(text, bytes) else text.encode(errors="replace"))
        return path

    return save


def random_game(rng, position, **rules):
    """A game played by the reference, and written down with no help from the package."""
    game, moves, route = reference.Game.of(position, **rules), [], []
    while not game.over() and (route or len(moves) < 60):
        action = rng.choice(game.actions() if rng.random() < 0.3 else game.hops() or game.actions())
        after = game.after(action)
        if action >= reference.USUAL.lay:
            low, high = reference.USUAL.pairs[(action - reference.USUAL.lay) % 66]
            moves.append(f"{'lay' if action < reference.USUAL.cut else 'cut'}:{low}-{high}")
        else:
            route = [*(route or [action // 4 + 1]), *after.board.keys() - game.board.keys()]
            if after.turn != game.turn:
                moves.append(("-" if after.quiet else "x").join(map(str, route)))
                route = []
        game = after
    result = ("0-1", "1-0")[game.turn] if game.lost() else "1/2-1/2" if game.over() else "*"
    return jc.Transcript(moves, as_diagram(position), jc.Rules(**rules), result)


def variant_games(seed, count):
    rng = random.Random(seed)
    return [
        random_game(rng, reference.random_position(rng, VARIANTS), quiet_limit=rng.randint(70, 99))
        for _ in range(count)
    ]


def test_games_of_every_variant_read_back_the_same(saved, tmp_path):
    games = variant_games(0, 150)
    assert {move[:3] for game in games for move in game.moves} > {"lay", "cut"}
    jc.write_pdn(tmp_path / "games.pdn", games)
    assert jc.read_pdn(tmp_path / "games.pdn") == games
    assert jc.check(tmp_path / "games.pdn").plies == sum(game.plies for game in games)
    with pytest.raises(jc.InputError, match="already exists"):
        jc.write_pdn(tmp_path / "games.pdn", games)


def test_rule_options_travel_with_the_game(saved):
    rng = random.Random(1)
    options = {"ties": "all", "min_component": 2}
    games = [random_game(rng, reference.random_position(rng), **options) for _ in range(30)]
    text = "".join(map(to_pdn, games))
    assert jc.read_pdn(saved(text)) == games
    assert jc.check(saved(text.replace('[Ties "all"]', "").replace("MinComponent", "X"))).errors


one_line = st.text(st.characters(codec="utf-8").filter(str.isprintable), max_size=12)
awkward = st.text('"\\[]{} a', max_size=8)


@given(one_line | awkward, st.lists(one_line | awkward, min_size=12, max_size=12))
@example('"] [White "', ["a"] * 12)
@settings(max_examples=60)
def test_any_text_in_tags_and_names_reads_back(saved, player, names):
    game = jc.Transcript(OPENING, tags={"Black": player, "White": player}, names=(names, names))
    assert jc.read_pdn(saved(to_pdn(game))) == [game]


@pytest.mark.parametrize(
    "text",
    [
        "1. 11-15 22-18 2. 15x22 25x18 *",
        "1.11-15 22-18 2.15x22 25x18",
        "1. 11x15 22x18 2. 15-22 25-18",
        "1. 11 - 15 1... 22\N{EN DASH}18 2 15:22 25X18",
        "11-15, 22-18, 15x22, 25x18.",
        "1. 11-15* {forced} 22-18(?!) $4 2. 15x22!? {a (b\n[c] 1-0} (2. 9-14 (9-13 *) 18x9) 25x18",
        "% 9-13\n1. 11-15 22-18 ; 9-13\n2. 15x22 25x18Black lost on time.",
        '\ufeffMy games of 1981\r\n\r\n[Event "A "B" C"] [Site "C:\\"]\r\n11-15 22-18 15x22 25x18',
        '[GameType "21,B,8,8,N1,0"][fen "B:W21-32:B01-12."] 11-15 22-18 15x22 25x18 1-0 {End}',
        '[Black "André"] 11-15 22-18 15x22 25x18'.encode("utf-16"),
        '[Black "Müller"] 11-15 22-18 15x22 25x18'.encode("cp850"),
        '[Event "over two\nlines"]\n11-15 22-18 15x22 25x18',
        '[Variant "American/English"] 1. c3-d4 f6-e5 2. d4xf6 g7xe5',
        '[GameType "21"] 1. f6e5 c3-d4 2. e5:c3 b2xd4',
        '[Variant "American/English"] [FEN "W:W21-32:B1-12:H0:F1"] c3-d4 f6-e5 d4xf6 g7xe5',
        b'[Black "Andr\xe9"] 11-15 22-18 15x22 25x18 {\x93good\x94}\x1a',
    ],
)
def test_a_game_is_the_same_however_it_is_written(saved, text):
    (game,) = jc.read_pdn(saved(text))
    assert game.moves == OPENING


def test_games_end_at_a_result_or_at_new_tags(saved):
    text = '9-13 1-0 10-14 [Event "a"] [Event "b"] 11-15 ½-½ [Result "0-2"] 12-16'
    assert [(game.moves, game.score) for game in jc.read_pdn(saved(text))] == [
        (("9-13",), 1),
        (("10-14",), None),
        ((), None),
        (("11-15",), 0.5),
        (("12-16",), 0),
    ]


def test_a_short_capture_takes_the_route_that_the_game_bears_out(saved):
    text = FORK.format(32) + "2x18 7-3 *\n" + FORK.format(32) + "2x18 6-1 *\n"
    assert [game.moves[0] for game in jc.read_pdn(saved(text))] == ["2x9x18", "2x11x18"]

    result = jc.check(saved(FORK.format(32) + "2x18 32-28 *"))
    assert (result.plies, [(e.kind, e.ply) for e in result.errors]) == (2, [("ambiguous", 1)])
    assert "2x9x18" in result.errors[0].reason
    assert "2x11x18" in result.errors[0].reason


def test_a_full_route_is_not_read_as_a_longer_one(saved):
    # At 18 the king may go straight on to 25, or first round by 11, 20 and 27, either way.
    fen = '[FEN "B:W6,14,15,16,22,23,24:BK2"]'
    for route in "2x9x18x25", "2x9x18x11x20x27x18x25":
        assert jc.read_pdn(saved(fen + route))[0].moves == (route,)
    assert jc.read_pdn(saved(fen + "2x27x11x25"))[0].moves == ("2x9x18x27x20x11x18x25",)


def test_a_capture_may_have_one_hop_for_each_entry(saved):
    (game,) = jc.read_pdn(saved(FORK.format(32) + "1. 2x9 9x18 7-3 *"))
    assert game.moves == ("2x9x18", "7-3")


@pytest.mark.parametrize("name", ["algebraic-squares.pdn", "hop-per-entry.pdn"])
def test_the_saved_cases(name):
    result = jc.check(ROOT / "tests/cases/files" / name)
    assert {"games": result.games, "plies": result.plies} == cases("files/expected.json")[name]
    assert result.errors == []


@pytest.mark.parametrize(
    "start",
    [
        '/FEN "B:W6,14,32:B2"/',
        '/FEN "B:W6,14,32:B2"/ [Event "a"]',
        '[FEN "W:W5:B1"] /FEN "B:W21:B1"/ /FEN "B:W6,14,32:B2"/ (/FEN "B:W21:B1"/ 1-5)',
        '[FEN "B:W6:B2:W14,32"]',
        '[FEN "B:Wc7,c5,g1:Bd8"]',
    ],
)
def test_a_start_is_the_same_however_it_is_given(saved, start):
    (game,) = jc.read_pdn(saved(start + " 1. 2x18 32-28 *"))
    assert (jc.write_fen(game.start), game.moves[0]) == ("B:W6,14,32:B2", "2x9x18")


def test_a_set_up_among_the_moves_begins_a_new_game(saved):
    path = saved('[Result "1-0"] 11-15 /FEN "B:W6:B2"/ 2x9 1-0')
    assert [(g.moves, g.result) for g in jc.read_pdn(path)] == [
        (("11-15",), "*"),
        (("2x9",), "1-0"),
    ]
    assert "set-up" in jc.check(path).notes[0].reason


def test_a_last_game_without_its_result_gets_a_note(saved):
    (note,) = jc.check(saved('[Event "a"] 9-13 [Event "b"]\n11-15\n22-18')).notes
    assert (note.game, note.line) == (2, 3)
    assert "cut off" in note.reason


def test_tags_are_legal_and_safe_to_print(saved):
    assert '[Event "a b"]' in to_pdn(jc.Transcript(tags={"event": "a\nb"}))
    for name in "1st", "Évent", "_x":
        with pytest.raises(jc.InputError, match="tag name"):
            to_pdn(jc.Transcript(tags={name: ""}))
    (game,) = jc.read_pdn(saved('[Event "a\x1b[2J"] [BlackNames "\x07 b c d e f g h i j k l"] *'))
    assert (game.tags["Event"] + game.names[0][0]).isprintable()


def test_recorded_games_have_no_automatic_draw(saved):
    text = '[FEN "B:WK32:BK1"]' + " 1-5 32-28 5-1 28-32" * 30 + " *"
    assert jc.check(saved(text)).as_dict() == {"games": 1, "plies": 120, "errors": [], "notes": []}
    result = jc.check(saved('[QuietLimit "80"]' + text))
    assert (result.plies, result.errors[0].ply) == (80, 81)


def test_a_man_on_his_last_row_is_a_king_with_a_note(saved):
    result = jc.check(saved('[FEN "W:W3:B12."] 3-7 *'))
    assert (result.plies, result.errors) == (1, [])
    assert "square 3" in result.notes[0].reason


def test_a_result_that_the_board_contradicts_gets_a_note(saved):
    result = jc.check(saved('[FEN "B:W6:B2"] 2x9 1-0 [FEN "B:W6:B2"] 2x9 0-1'))
    assert ([note.game for note in result.notes], result.errors) == ([2], [])
    assert "White has lost" in result.notes[0].reason


@pytest.mark.parametrize(
    ("text", "kind", "move", "plies", "cause"),
    [
        ("11-15 22-18 9-13", "illegal", "2. 9-13", 2, "must capture"),
        ("11-15 11-16", "illegal", "1... 11-16", 1, "no piece on square 11"),
        ("11-18", "illegal", "1. 11-18", 0, "cannot go there"),
        ("11-15 22-81", "illegal", "1... 22-81", 1, "1 to 32"),
        ("lay:0-1", "illegal", "1. lay:0-1", 0, "may not lay"),
        (FORK.format(32) + "2x9", "illegal", "1. 2x9", 0, "as long as it can"),
        ('[FEN "B:W6:B2"] 2x9 6-1', "illegal", "1... 6-1", 1, "game is over"),
        ('[BlackLinks "8-9"] 11-15', "illegal", "1. 11-15", 0, "cut off"),
        ("11-15 22-l8 15x22", "syntax", None, 1, "'22-l8' is no move"),
        ("11-15 {oh 22-18", "syntax", None, 1, "never closed"),
        ("11-15 (9-13", "syntax", None, 1, "never closed"),
        ("11-15 { a { b } }", "syntax", None, 1, "nested"),
        ('[Black "me]\n11-15', "syntax", None, 0, "no tag"),
        ('[FEN "B:W1,1:B2"]', "set_up", None, 0, "two pieces"),
        ('[NetworkCheckers "3"]', "set_up", None, 0, "version"),
        ('[WhiteLinks "0-12"]', "set_up", None, 0, "0 to 11"),
        ('[BlackVertices "1:0"]', "set_up", None, 0, "each of Black's squares"),
        ('[GameType "20"] 32-28', "other_game", None, 0, "not English draughts"),
        ("1. 21-17 12-15", "other_game", None, 0, "White moves first"),
        ("1. c3-d4", "other_game", None, 0, "letters"),
        ("9-13 " * (MAX_MOVES + 1), "too_long", "5001. 9-13", 0, "10,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_game_is_reported_and_the_rest_are_read(saved, text, kind, move, plies, cause):
    good = '[Event "good"]\n1. 11-15 22-18 *\n'
    path = saved(f'{good}[Event "bad"] {text}\n{good}')
    result = jc.check(path)
    (error,) = result.errors
    assert (result.games, result.plies) == (3, 4 + plies)
    assert (error.game, error.event, error.kind, error.move) == (2, "bad", kind, move)
    assert error.line == 3 + text.startswith(FORK[:12])
    assert cause in error.reason
    assert len(jc.read_pdn(path, skip_bad=True)) == 2
    with pytest.raises(jc.InputError, match="game 2"):
        jc.read_pdn(path)


SOUND = "\n".join(map(to_pdn, [jc.Transcript(OPENING), *variant_games(0, 150)[:3]]))
scraps = st.sampled_from(
    [*'{}()[]"\\-x:.*?;%\n 09', "1-0", "lay:", "99", '[FEN "?', '/FEN "', "e3-f4", "2x9 9x"]
)


@pytest.mark.slow
@given(st.lists(st.tuples(st.integers(0, len(SOUND)), st.integers(0, 9), scraps | st.text())))
@settings(max_examples=100)
def test_damaged_text_gives_located_errors(saved, damage):
    text = SOUND
    for place, lost, added in damage:
        text = text[:place] + added.replace("\0", "") + text[place + lost :]
    # The sound games keep every variant in play, and so one program serves all the examples.
    text = SOUND + text
    result = jc.check(saved(text))
    assert result.games >= 4
    for error in result.errors:
        assert 4 <= error.game <= result.games
        assert SOUND.count("\n") <= error.line <= text.count("\n") + text.count("\r") + 1
        assert "\n" not in str(error)


def test_scraps_in_any_order_are_checked_to_the_end(saved):
    rng = random.Random(0)
    pieces = [
        *('[Variant "English"]', '[GameType "21"]', '[FEN "?:Wc3:Bd6,K1"]', '[FEN "B:B2:B3"]'),
        *('/FEN "B:W6,14:B2"/', '/FEN "B::"/', '/FEN "', '[a "', '"]', "1-0", "*", "1."),
        *("e3-f4", "a2b3", "d6xb4", "b4xd2", "2x9", "9x18", "11-15", "0x0", "lay:0-1", *"(){}/\n"),
    ]
    games = (" ".join(rng.choices(pieces, k=rng.randint(1, 9))) for _ in range(3000))
    result = jc.check(saved("".join(f'\n[Event "x"]\n{game}\n*' for game in games)))
    assert result.games >= 2900
    assert 0 < len(result.errors) < result.games
    assert all(str(error).isprintable() for error in result.errors)


@pytest.mark.parametrize(
    "scrap",
    ["{", "(", '[a "', "1-", "1", " ", "[a ", '"] ', "9-13 * ", "\\", 'x [a "\n', '/FEN "', "a1"],
)
def test_a_long_run_of_one_scrap_is_read(saved, scrap):
    assert jc.check(saved("9-13 " + scrap * 30_000)).games >= 1


def test_pydraughts_reads_our_games_and_we_read_its(saved):
    rng, boards = random.Random(2), []
    for _ in range(4):
        boards.append(board := draughts.Board("english"))
        while len(board.move_stack) < 50 and (moves := board.legal_moves()):
            board.push(rng.choice(moves))
    games = jc.read_pdn(saved("".join(PDNWriter("", board).pdn_text for board in boards)))
    assert [game.plies for game in games] == [len(board.move_stack) for board in boards]

    theirs = PDNReader("\n".join(map(to_pdn, games))).games
    for board, game in zip(boards, theirs, strict=True):
        again = draughts.Board(game.variant)
        for move in game.moves:
            again.push(draughts.Move(again, pdn_move=move))
        assert again.fen == board.fen


def test_fen_reads_back():
    fen = "W:WK3,21,32:B1,K30"
    assert jc.write_fen(jc.read_fen(fen)) == fen
    assert jc.write_fen(jc.read_fen(' [FEN "w:R1, k30:W32,21,K3."] ')) == fen
    assert jc.write_fen(jc.read_fen("W:B1")) == "W:W:B1"
    with pytest.raises(jc.InputError, match="None is not a FEN"):
        jc.read_fen(None)


def test_actions_from_the_environment_are_written_down():
    state = jc.from_position(jc.read_fen("B:W6,14:B2"))
    game = jc.transcribe(state, [4, 33, 0, 0], tags={"Event": "Two in one"})
    assert (game.moves, game.result) == (("2x9x18",), "1-0")
    assert game.start == state.diagram()
    with pytest.raises(jc.InputError, match=r"actions\[1\]"):
        jc.transcribe(state, [4, 4])


def test_check_on_the_command_line(saved, capsys):
    path = str(saved("11-15 22-18 *\n11-15 11-15 *"))
    assert run(["check", path, "--json"]) == 1
    printed = json.loads(capsys.readouterr().out)
    assert printed == jc.check(path).as_dict()
    assert (printed["games"], printed["plies"], printed["errors"][0]["game"]) == (2, 3, 2)
    assert run(["check", path]) == 1
    assert "line 2, game 2, 1... 11-15" in capsys.readouterr().out
    assert run(["check", str(saved("11-15"))]) == 0
    for text, cause in ("Dear diary", "no game"), (bytes(9), "UTF-8"):
        assert run(["check", str(saved(text))]) == 2
        assert cause in capsys.readouterr().err


def test_analyse_takes_a_fen_or_a_file_of_them(saved, capsys):
    for source in "B:W6,14:B2", str(saved("\nB:W6,14:B2.\r\n")):
        assert run(["analyse", source, "--depth", "1", "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["moves"] == {"2x9x18": "win in 1"}
    assert run(["analyse", str(saved("B:W6:B2\nB:W6:B33"))]) == 2
    assert "line 2" in capsys.readouterr().err
