"""Chase the Ace as a user would write it, for the benchmark and the tests."""


def chase_the_ace(chance):
    cards = chance.deal(chance.players + 1)
    lost = 0
    for seat in range(chance.players):
        held, found = cards[seat], cards[seat + 1]
        if held <= 7 and not 0 < lost < held:
            cards[seat], cards[seat + 1], lost = found, held, found
        else:
            lost = 0
    cards.pop()
    lowest = min(cards)
    return [seat for seat in range(chance.players) if cards[seat] == lowest]
