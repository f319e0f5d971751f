"""Games as a user would write them, for the benchmark and the tests."""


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


def left_center_right(chance, state=None):
    """Roll a die for each chip held, up to three. The last to hold any wins."""
    players = chance.players
    seat, chips = state or (0, (3,) * players)
    chips = list(chips)
    for _ in range(min(3, chips[seat])):
        face = chance.below(6)
        if face < 3:
            chips[seat] -= 1
            if face < 2:  # The third face is the centre.
                chips[(seat + (1 if face else -1)) % players] += 1
    holders = [each for each in range(players) if chips[each]]
    if len(holders) == 1:
        return holders
    return chance.again(((seat + 1) % players, tuple(chips)))


def pig(chance, state=(0, 0, 0, 0), goal=100):
    """Two players roll a die, and each holds at 20 or the goal. A 1 loses the turn's points."""
    seat, own, other, points = state
    roll = chance.below(6) + 1
    if roll == 1:
        return chance.again((1 - seat, other, own, 0))
    points += roll
    if own + points >= goal:
        return seat
    if points >= 20:
        return chance.again((1 - seat, other, own + points, 0))
    return chance.again((seat, own, other, points))


def choosing(chance, watching=False):
    """Chase the Ace, with each swap a choice. Watchers also see a bit for each earlier swap."""
    players = chance.players
    cards = chance.deal(players + 1)
    lost = swaps = 0
    for seat in range(players):
        held, found = cards[seat], cards[seat + 1]
        asks = chance.choose(seat, (held, lost, swaps))
        if asks:
            cards[seat], cards[seat + 1], lost = found, held, found
        else:
            lost = 0
        if watching:
            swaps |= asks << seat
    cards.pop()
    lowest = min(cards)
    return [seat for seat in range(players) if cards[seat] == lowest]


def le_her(chance):
    first, dealer, top = chance.deal(3)
    lost = 0
    if chance.choose(0, (first, 0)) and dealer != 13:
        first, dealer, lost = dealer, first, dealer
    if chance.choose(1, (dealer, lost)) and top != 13:
        dealer = top
    return 0 if first > dealer else 1


def race(chance):
    """Each seat in turn rolls two dice, and the first to a total of 30 wins."""
    totals = [0] * chance.players
    while True:
        for seat in range(chance.players):
            totals[seat] += chance.below(6) + chance.below(6) + 2
            if totals[seat] >= 30:
                return seat


def twenty_one(chance):
    """Each seat takes two cards, and draws until it has 17. The best totals up to 21 win."""
    totals = []
    for _ in range(chance.players):
        first, second = chance.deal(2)
        total = min(first, 10) + min(second, 10)
        while total < 17:
            total += min(chance.deal(1)[0], 10)
        totals.append(total if total <= 21 else 0)
    best = max(totals)
    return [seat for seat in range(chance.players) if totals[seat] == best]


def tricks(chance):
    """Each seat turns up five cards, one at a time. The first highest card takes each trick."""
    hands = [chance.deal(5) for _ in range(chance.players)]
    taken = [0] * chance.players
    for trick in range(5):
        cards = [hand[trick] for hand in hands]
        taken[cards.index(max(cards))] += 1
    most = max(taken)
    return [seat for seat in range(chance.players) if taken[seat] == most]


def death_roll(chance):
    """Each seat rolls a die with as many sides as the last roll showed. A 1 loses."""
    seat, roll = 0, chance.below(1000) + 1
    while roll > 1:
        seat, roll = (seat + 1) % chance.players, chance.below(roll) + 1
    return seat


def noted(chance):
    """The highest card wins, and `records` shows each seat's."""
    cards = chance.deal(chance.players)
    chance.note("card", cards)
    highest = max(cards)
    return [seat for seat in range(chance.players) if cards[seat] == highest]
