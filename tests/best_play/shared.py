SMALL = {"players": 4, "ranks": 5, "suits": 4}
SHOWN = {"king_blocks": True, "kings_shown": True}
RULES = [{}, {"king_blocks": True, "deck_king_blocks": True}, SHOWN, {"deck_king_loses": True}]
