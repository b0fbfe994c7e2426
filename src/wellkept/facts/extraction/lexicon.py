"""The English words that the grammar has to know by name."""

import re

_LETTERS = re.compile(r"\w+")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SPEAKER = _words("i we")
THIRD_PERSON = _words("he she it they")
FIRST_PERSON = _words("i me my mine myself we us our ours im ive")
POSSESSIVES = _words("my our")
ARTICLES = _words("the a an")
DETERMINERS = ARTICLES | POSSESSIVES | _words("this that these those his her their its your every each all some any no")
VAGUE_SUBJECTS = THIRD_PERSON | _words("you this that these those there here everything nothing everyone nobody")
QUESTION_WORDS = _words("what which who whose when where why how")
PREPOSITIONS = _words(
    "in at on to for with from of by as about into under over after before until through via near during since without"
)
CONJUNCTIONS = _words("and but or so because if unless although though while than")

BE = _words("am is are was were be been being 's")
HAVE = _words("have has had")
DO = _words("do does did")
MODALS = _words("will would can could must should shall may might")
AUXILIARIES = BE | HAVE | DO | MODALS
NEGATIONS = _words("not never longer")
CONTRACTIONS = {
    **{f"{verb}n{mark}t": (verb, "not") for verb in AUXILIARIES for mark in ("'", "")},
    **{
        f"{pronoun}'{short}": (pronoun, verb)
        for pronoun in SPEAKER | THIRD_PERSON | {"you", "that", "there"}
        for short, verb in (("m", "am"), ("re", "are"), ("ve", "have"), ("ll", "will"), ("d", "would"), ("s", "'s"))
    },
    **dict.fromkeys(("can't", "cant", "cannot"), ("can", "not")),
    "won't": ("will", "not"),
    "name's": ("name", "is"),
    "im": ("i", "am"),
    "ive": ("i", "have"),
}
ADVERBS = _words(
    "now just also still really actually currently recently finally already always usually often only officially "
    "absolutely definitely totally mostly normally generally quite very even both all truly mainly sometimes myself"
)
OPENERS = _words(
    "and but so since because oh well ok okay yes yeah yep also actually now anyway btw fyi please lately then plus "
    "today yesterday tomorrow tonight honestly sorry hey hi hello remember note just always currently finally"
)

CALENDAR = _words(
    "monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays thursdays fridays saturdays "
    "sundays january february march april may june july august september october november december jan feb mar apr "
    "jun jul aug sep sept oct nov dec"
)

NO_ALIASES = (CALENDAR - _words("april may june jan")) | _words(
    "metro subway tube underground bus train tram taxi uber lyft eurostar amtrak ferry bike car "
    "ceo cfo coo cto vp president chair chairman director manager head lead captain partner employee mvp"
)
"""Words that may have a capital after "go by", "was named" or "call me", and are nobody's name."""

# The commonest words of the other languages in Latin script, less those that are also English.
FOREIGN = _words(
    "ich ist nicht mein meine und der das ein eine wir habe bin mit auf für wohne wohnt sind "
    "je suis est une les et mon mes nous pas avec dans pour il elle du au à ai le "
    "el los las una es mi mis soy tengo estoy que por para con en del y vivo gusta la "
    "sono ho mio mia di che è della sou tenho meu minha uma não em eu "
    "ik mijn het een heb niet zijn ben jag jeg är och og ikke inte har min "
    "jestem mam jest się nie mój moja na jsem ve bir benim saya yang tôi là"
)

FAMILY_NAMES = _words("mum mom dad grandma grandpa granny gran")
"""What people call their own relatives, as if by name."""
PEOPLE = FAMILY_NAMES | _words(
    "mother father parents brother sister son daughter child kid kids children wife husband partner "
    "spouse boyfriend girlfriend fiance fiancé fiancee fiancée grandmother grandfather grandson "
    "granddaughter aunt uncle cousin niece nephew mother-in-law father-in-law sister-in-law brother-in-law friend "
    "neighbour neighbor colleague coworker boss manager assistant roommate flatmate landlord doctor dentist "
    "therapist teacher client dog cat puppy kitten"
)

_REGULAR_VERBS = _words(
    "accept add address adopt adore agree allow apply approve arrive ask attend avoid bank belong bill book call "
    "cancel change charge check clean click close coach collect commute complete contact contain cook copy cover "
    "create cycle decide delete deliver depend deploy dislike drain drop email employ end enjoy enter expire fill "
    "finish fix follow freeze graduate handle hate head hire hit host include install invoice join launch learn like "
    "listen live lock log look love maintain manage marry mentor merge migrate mix move need open order organise "
    "organize own pick plan play pour practice practise prefer press provide publish pull push raise receive relocate "
    "remind remove rename renew rent replace report require rerun reset reside restart retire return review rinse "
    "sail save scan schedule select serve ship sign smoke start stay stop store study submit supervise supply support "
    "switch tag talk test text train travel try turn unplug update upgrade upload use verify visit volunteer wait "
    "walk want wash watch work"
)
_IRREGULAR_VERBS = (
    "become became, begin began begun, break broke broken, bring brought, build built, buy bought, "
    "choose chose chosen, come came, cost, cut, do did done, drink drank, drive drove driven, eat ate eaten, "
    "find found, fly flew flown, get got gotten, give gave given, go went gone, grow grew grown, have had, hold held, "
    "keep kept, know knew known, lead led, leave left, lose lost, make made, meet met, pay paid, put, quit quit, "
    "read, ride rode, run ran, say said, see saw seen, sell sold, send sent, set, sing sang, sit sat, speak spoke, "
    "spend spent, swim swam, take took taken, teach taught, tell told, think thought, wear wore, win won, "
    "write wrote written"
)


def third_person(verb: str) -> str:
    """Return the form of `verb` that follows "she"."""
    if verb == "have":
        return "has"
    if verb.endswith(("s", "sh", "ch", "x", "o")):
        return verb + "es"
    return verb[:-1] + "ies" if verb.endswith("y") and verb[-2:-1] not in "aeiou" else verb + "s"


def _suffixed(verb: str, suffix: str) -> set[str]:
    """Every spelling that the suffix might take. The wrong ones are no words, so they never match."""
    stem = verb.removesuffix("e")
    return {stem + suffix, verb + suffix, verb + verb[-1] + suffix, verb.removesuffix("y") + "i" + suffix}


_IRREGULAR = [forms.split() for forms in _IRREGULAR_VERBS.split(",")]
BASE_VERBS = _REGULAR_VERBS | {base for base, *_ in _IRREGULAR}
PRESENT_VERBS = {third_person(base): base for base in BASE_VERBS}
ONGOING_VERBS = {form: base for base in sorted(BASE_VERBS) for form in _suffixed(base, "ing")}
PAST_VERBS = {form: base for base in sorted(_REGULAR_VERBS) for form in _suffixed(base, "ed")} | {
    form: base for base, *forms in _IRREGULAR for form in forms
}


def is_personal(text: str) -> bool:
    """Whether the speaker comes into `text`."""
    return not FIRST_PERSON.isdisjoint(_LETTERS.findall(text.lower()))


def is_past(word: str) -> bool:
    """Whether `word` looks like a past tense or a past participle."""
    return word in PAST_VERBS or (len(word) > 4 and word.endswith("ed") and not word.endswith("eed"))
