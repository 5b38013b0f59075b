"""Twelve CPU-bound workloads. The trial writes the percentages, and puts dead code in place of MOVE."""

import collections
import heapq
import json
import math
import random
import re

MORE = [PLANTED]

NUMBERS = random.Random(1).choices(range(1, 1 << 24), k=400)
TEXT = " ".join(str(n % 500) for n in NUMBERS)

# MOVE


def checksum():
    total = 0
    for c in TEXT.encode():
        total = (total * 31 + c) & 0xFFFFFF
    return total


def newton():
    total = 0.0
    for n in NUMBERS[:100]:
        x = n + 1.0
        for _ in range(8):
            x = (x + n / x) / 2
        total += x
    return total


def levenshtein():
    row = list(range(21))
    for x in TEXT[:20]:
        above, row = row, [row[0] + 1]
        for j, y in enumerate(TEXT[200:220]):
            row.append(min(above[j + 1] + 1, row[j] + 1, above[j] + (x != y)))
    return row[-1]


def sort():
    return sorted(NUMBERS, key=str)


# MOVE


def word_count():
    return collections.Counter(TEXT.split()).most_common(5)


def fibonacci(n=14):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def sieve():
    composite = [False] * 1000
    for i in range(2, 1000):
        if not composite[i]:
            for j in range(2 * i, 1000, i):
                composite[j] = True
    return composite.count(False)


def round_trip():
    return json.loads(json.dumps(NUMBERS))


# MOVE


def heap():
    queue = []
    for n in NUMBERS:
        heapq.heappush(queue, n)
    return [heapq.heappop(queue) for _ in NUMBERS]


def formatting():
    return ",".join(f"{n:>12,}" for n in NUMBERS)


def search():
    return re.findall(r"\b\d*[05]\b", TEXT)


def divisors():
    return sum(map(math.gcd, NUMBERS, NUMBERS[1:]))


WORKLOADS = [checksum, newton, levenshtein, sort, word_count, fibonacci, sieve, round_trip, heap, formatting, search, divisors]
