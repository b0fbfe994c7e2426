import pytest

from wellkept.language.kinds import kinds
from wellkept.language.words import STOP_WORDS, fold, has_spelling, is_literal, stems, words


@pytest.mark.parametrize(
    ("typed", "stored"),
    [("GARTENSTRASSE", "Gartenstraße"), ("Zoe\u0308", "Zoë"), ("ＡＢＣ１", "abc1"), ("don’t", "don't"), ("КОТ", "кот")],
)
def test_case_accents_and_width_make_no_difference(typed, stored):
    assert fold(typed) == fold(stored)


def test_an_identifier_gives_itself_and_its_pieces():
    assert words("See ERR-5521.") == ["see", "err-5521", "err", "5521"]


def test_the_names_of_languages_keep_their_signs():
    assert words("C, C++ and C#") == ["c", "c++", "and", "c#"]


def test_a_possessive_is_the_word_itself():
    assert words("Noor's") == ["noor"]


def test_a_script_without_spaces_gives_characters_and_pairs():
    assert words("去成都") == ["去", "成", "都", "去成", "成都"]


def test_vowel_signs_do_not_split_a_word():
    assert words("हिन्दी भाषा") == ["हिन्दी", "भाषा"]


def test_punctuation_alone_has_no_words():
    assert words('* ( " -- ?') == []


def test_forms_of_a_word_share_a_stem():
    assert len(set(stems(["paint", "painted", "painting", "paints"]))) == 1


def test_every_stop_word_is_spelt_as_words_returns_it():
    assert all(words(word) == [word] for word in STOP_WORDS)


@pytest.mark.parametrize(
    "word", ["err-5521", "c++", "max_retries", "ana@example.test", "v2", "4.12.1", "883412", "成都"]
)
def test_identifiers_are_literal(word):
    assert is_literal(word)
    assert not has_spelling(word)


@pytest.mark.parametrize("word", ["parser", "follow-up", "2024", "3rd", "10:30", "and/or", "成"])
def test_ordinary_words_and_numbers_are_not_literal(word):
    assert not is_literal(word)


def test_a_noun_has_broader_words():
    (beagle,) = stems(["beagles"])
    assert {"dog", "animal"} <= set(kinds(beagle))
    assert kinds("zxqv") == []
