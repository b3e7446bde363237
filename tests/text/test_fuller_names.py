"""Names of several words that count as repeats of a longer name."""


def test_initials_and_a_name_in_front_make_a_fuller_name(index_lines):
    same = {"Lyndon Johnson": "Lyndon B. Johnson", "Red Sox": "Boston Red Sox"}
    others = ["Boston", "the modified", "Rankin Scale", "Modified Rankin Scale"]
    corpus = index_lines(
        f"It is true that {name} was here in {1000 + row}. On day {row}, {name} was not."
        for row, name in enumerate([*same, *same.values(), *others] * 20)
    )
    terms = corpus.index.terms
    shorts = [*same, "Rankin Scale"]
    ids = corpus.finder.ids(shorts)
    assert terms.texts.gather(ids).to_list() == shorts
    assert list(terms.full_names[ids]) == [*corpus.finder.ids(list(same.values())), -1]
