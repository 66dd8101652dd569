import sys

from ryzykanci import Card, Threat, score

for line in sys.stdin:
    question, *words = line.split()
    numbers = list(map(int, words))
    if question == "card":
        print(Card(numbers[0]).character.value, Card(numbers[0]).symbol.value)
    elif question == "score":
        print(score(map(Card, numbers)))
    else:
        outcomes = Threat(numbers[0]).outcomes(list(map(Card, numbers[2:])), numbers[1])
        print("|".join(" ".join(str(card.value) for card in lost) for lost in outcomes))
