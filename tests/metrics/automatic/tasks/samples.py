"""The lines of small files of each kind."""

PARSES = [
    "id,text,references",
    "s1,[S [NP two tax revision bills] were passed],"
    "[S [N1 two [N1 tax revision] bills] were passed]",
    "s2,[S [NP the old] [VP man the boats]],[S [NP the old man] [NP the boats]]",
    "s3,[S [NP she] [VP saw [NP the man [PP with a telescope]]]],"
    "[S [NP she] [VP saw [NP the man] [PP with a telescope]]]",
]
ENTITIES = [
    "id,text,references,difficulty",
    "e1,B-PER I-PER O B-LOC,B-PER I-PER O B-LOC,easy",
    "e2,B-ORG O O,B-LOC|ORG O O,hard",
    "e3,O B-ORG O O B-PER,O B-ORG I-ORG O B-LOC,hard",
]
RUN = [
    "q1 Q0 d3 1 9.5 bm25",
    "q1 Q0 d1 2 7.25 bm25",
    "q1 Q0 d4 3 3.0 bm25",
    "q2 Q0 d2 1 8.0 bm25",
    "q2 Q0 d5 2 6.5 bm25",
]
JUDGMENTS = ["q1 0 d1 1", "q1 0 d3 0", "q1 0 d4 2", "q2 0 d2 1", "q2 0 d7 1"]
CONLL = [
    "Ana B-PER B-PER",
    "Lima I-PER I-PER",
    "visitó O O",
    "São B-LOC B-LOC",
    "Paulo I-LOC O",
    "",
    "Brazil B-ORG B-LOC",
    "won O O",
]
