"""The closed classes of words. What open-class words mean for a change is learned, not listed."""

from wellkept.language.words import stems


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


FIRST_PERSON = _set("i i'm i've i'd i'll im ive me my mine myself")
NEGATIONS = _set(
    """no not never none nothing nobody neither nor without cannot can't cant don't dont doesn't doesnt didn't didnt
    isn't isnt aren't wasn't weren't won't wont haven't hasn't shouldn't mustn't couldn't wouldn't"""
)
AUXILIARIES = _set(
    """am is are was were be been being has have had do does did will would shall should can could may might must
    i'm i've i'd i'll im ive we're we've we'll we'd they're they've they'll you're isn't aren't wasn't weren't don't
    doesn't didn't won't can't haven't hasn't"""
)
PREPOSITIONS = _set(
    """about above across after against along around as at before behind below between by down during for from in
    into of off on onto out over per since through till to under until up upon via with within"""
)
FUNCTION_WORDS = (
    FIRST_PERSON
    | NEGATIONS
    | AUXILIARIES
    | PREPOSITIONS
    | _set(
        """a an the this that these those we us our ours you your he him his she her it its they them their there here
        and or but so if because than then when while where which who what how also too just only very really quite
        actually still now again ever anymore any some all each every both more most much please ok okay yes well oh
        get got gets getting going gone been already currently lately recently finally instead longer"""
    )
)

MONTHS = _set(
    """january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec"""
)
WEEKDAYS = frozenset(stems(["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]))
TIMES = frozenset(
    stems(
        """today tonight tomorrow yesterday morning afternoon evening night noon midnight weekend weekday minute hour
        day week fortnight month quarter year hourly daily nightly weekly fortnightly monthly quarterly annually
        yearly spring summer autumn winter""".split()  # noqa: SIM905
    )
)
# Without a final "s", so that each stands for its plural too.
UNITS = _set(
    """lb pound kg kilo kilogram g gram mg mcg oz ounce stone ton tonne ml l litre liter gallon cup mm cm m km metre
    meter kilometre kilometer mile yard ft foot feet inch inche sq square acre mph kph bpm degree calorie kcal kwh watt
    volt kb mb gb tb mbp gbp ms sec second min minute hr hour day night week fortnight month quarter year yr time
    percent cent dollar buck euro quid usd eur chf yen rupee franc krona kronor grand k hundred thousand million
    billion am pm people person head user seat unit piece step page word point"""
)
NUMERALS = {
    word: str(number)
    for number, word in enumerate(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
        seventeen eighteen nineteen twenty""".split()  # noqa: SIM905
    )
} | {"thirty": "30", "forty": "40", "fifty": "50", "sixty": "60", "seventy": "70", "eighty": "80", "ninety": "90"}

# The commonest words of other languages in the Latin script, less those that are English words too.
FOREIGN_WORDS = _set(
    """der das und ist ich mein meine nicht ein eine wir mit im auf ist sind habe hat jetzt le la les est je mon ma mes
    une et pas nous dans du des au sont j'ai el los las es mi mis una y en que por para con del ahora tengo il di che
    non mio mia sono della un uma um meu minha nao em eu het een ik mijn niet zijn jag och ar att det har jeg og er
    jest nie sie w na moj moja bir ve benim saya dan yang"""
)
