"""Simulated parses, tags, runs and answers, for the tests and the benchmark."""

PHRASES = ["NP", "NP", "NP", "VP", "VP", "PP", "S", "SBAR", "ADJP", "ADVP", "PRT", "QP"]
TAGS = ["NN", "NN", "NNS", "NNP", "DT", "IN", "JJ", "VBD", "VBZ", "RB", "CC", ",", "."]
TYPES = ["PER", "ORG", "LOC", "MISC"]


def parse_pair(random):
    """An output and its gold in the Penn style, of about 23 words; a parser's errors are local."""
    length = max(2, min(int(random.gammavariate(4, 5.9)), 70))
    words = [(random.choice(TAGS), f"w{random.randrange(20_000)}") for _ in range(length)]
    words[0] = ("NN", words[0][1])
    gold = ("S", _children(random, words))
    return _written(("TOP", [_misparsed(random, gold)])), _written(("TOP", [gold]))


def _children(random, words):
    count = min(len(words) - 1, random.choice([1, 1, 2, 2, 3]))
    cuts = sorted({1 + int((len(words) - 1) * random.random() ** 2) for _ in range(count)})
    parts = [words[a:b] for a, b in zip([0, *cuts], [*cuts, len(words)], strict=True)]
    return [_phrase(random, part) for part in parts]


def _phrase(random, words):
    node = (random.choice(PHRASES), _children(random, words)) if len(words) > 1 else words[0]
    return (random.choice(PHRASES), [node]) if random.random() < 0.15 else node


def _words(node):
    return [node] if isinstance(node[1], str) else [w for child in node[1] for w in _words(child)]


def _misparsed(random, node):
    label, children = node
    if isinstance(children, str):
        return node
    if random.random() < 0.05:
        label = random.choice(PHRASES)
    if random.random() < 0.07 and len(words := _words(node)) > 1:
        return label, _children(random, words)
    return label, [_misparsed(random, child) for child in children]


def _written(node):
    label, inside = node
    return f"({label} {inside if isinstance(inside, str) else ' '.join(map(_written, inside))})"


def tag_pair(random, places="BI", errors=0.05):
    """An output and its gold, of about 14 tokens. Many sequences are ill-formed on purpose."""

    def tag():
        return "O" if random.random() < 0.7 else f"{random.choice(places)}-{random.choice(TYPES)}"

    gold = []
    for _ in range(random.randint(1, 27)):
        goes_on = gold and gold[-1] != "O" and random.random() < 0.4
        gold.append(f"{random.choice(places[1:])}{gold[-1][1:]}" if goes_on else tag())
    return [tag() if random.random() < errors else each for each in gold], gold


def trec_files(random, queries, depth):
    """A run and its judgments, with ties, near ties, and queries that either of them lacks."""
    run, judgments = [], []
    for query in range(queries):
        documents = [f"d{n}" for n in range(2 * depth)]
        for document in random.sample(documents, depth // 2) * (query % 11 != 1):
            grade = random.choice([0, 0, 0, 1, 2]) * (query % 7 != 2)
            judgments.append(f"{query} 0 {document} {grade}\n")
        found = random.sample(documents, random.randint(depth // 4, depth)) * (query % 13 != 3)
        for rank, document in enumerate(found):
            score = random.randrange(depth // 2) + random.choice([0, 1e-9, 0.5])
            run.append(f"{query} Q0 {document} {rank} {score} simulated\n")
    return "".join(run), "".join(judgments)


def answer(random):
    pieces = ["the", "A", "an", "Theatre", "1,000", "U.S.", "rock-and-roll", "café", "“it”", "x"]
    words = [*random.choices(pieces, k=random.randint(0, 3)), random.choice(pieces[3:])]
    return random.choice([" ", "  ", ", "]).join(random.sample(words, len(words)))
