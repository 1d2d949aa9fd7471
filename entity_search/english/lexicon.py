"""Closed classes of English words."""

from typing import NamedTuple

GENDERS = ("masculine", "feminine", "neuter", "plural")
MASCULINE, FEMININE, NEUTER, PLURAL = range(4)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


class Pronoun(NamedTuple):
    lemma: int  # from 1; the forms of one pronoun share it
    person: int
    gender: int  # an index into GENDERS, or -1


PRONOUNS = {
    word: Pronoun(lemma, person, gender)
    for lemma, (words, person, gender) in enumerate(
        [
            ("i me my mine myself", 1, -1),
            ("we us our ours ourselves", 1, -1),
            ("you your yours yourself yourselves ya thou thee thy thine", 2, -1),
            ("he him his himself", 3, MASCULINE),
            ("she her hers herself", 3, FEMININE),
            ("it its itself", 3, NEUTER),
            ("they them their theirs themselves themself 'em", 3, PLURAL),
            ("this that", 0, -1),
            ("these those", 0, -1),
        ],
        1,
    )
    for word in words.split()
}

FORMS_OF_I = frozenset(word for word, pronoun in PRONOUNS.items() if pronoun == PRONOUNS["i"])
ARTICLES = word_set("the a an")
DEMONSTRATIVES = word_set("this that these those")
DETERMINERS = ARTICLES | DEMONSTRATIVES
DEFINITE_DETERMINERS = DEMONSTRATIVES | word_set("the such all both")  # these can refer back
CONJUNCTIONS = word_set("and or &")
GENITIVES = word_set("'s ' \u2019s \u2019")
FUNCTION_WORDS = DETERMINERS | word_set(
    "of in on at to for with by from as and or but not 's is are was were be been has have had "
    "who which whom whose some any all no my your his her its our their s"
)

# Titles that tell two bearers of one surname apart.
TITLE_GENDERS = {
    **dict.fromkeys(
        word_set("mr mister sir lord master monsieur herr king prince uncle"), MASCULINE
    ),
    **dict.fromkeys(
        word_set("mrs ms miss mistress lady madam madame dame mme frau queen princess aunt"),
        FEMININE,
    ),
}
TITLES_OF_WOMEN = word_set("mrs ms miss")  # which stand before a surname
TITLES_OF_GIVEN_NAMES = word_set("sir dame king queen prince princess pope")
EVERYDAY_TITLES = word_set("mr mrs ms miss dr")
TITLES = frozenset(TITLE_GENDERS) | word_set(
    "dr doctor prof professor rev reverend president senator sen governor gov mayor judge justice "
    "general gen colonel col captain capt major lieutenant lt sergeant sgt admiral chancellor "
    "prime minister secretary pope emperor empress father sister brother representative rep "
    "chief vice former"
)

# The words in lower case that stand inside a person's name, and inside any other.
PARTICLES = word_set(
    "de del della der den di da das do dos du la le van von ten ter zu af bin ibn al el y"
)
JOINTS = word_set("of the for and")

# What follows a name, without its last full stop.
SUFFIXES = word_set("jr jnr junior sr snr senior ii iii iv")
DEGREES = word_set("M.D Ph.D PhD J.D LL.M M.B.A MBA MPH MSc BSc CPA RN Esq OBE MBE CBE")
LEGAL_FORMS = word_set(
    "Inc Incorporated Ltd Limited LLC LLP plc Plc PLC Corp Co GmbH AG S.A N.V S.p.A L.P N.A"
)
LOWER_LEGAL_FORMS = frozenset(map(str.lower, LEGAL_FORMS))

NOUN_GENDERS = {
    **dict.fromkeys(
        word_set(
            "man boy father dad son brother husband uncle nephew king prince lord gentleman "
            "grandfather grandpa grandson boyfriend guy papa widower emperor duke chairman fellow"
        ),
        MASCULINE,
    ),
    **dict.fromkeys(
        word_set(
            "woman girl mother mom mum daughter sister wife aunt niece queen princess lady "
            "grandmother grandma granddaughter girlfriend mamma widow empress duchess actress"
        ),
        FEMININE,
    ),
}
# What a family says in the place of a name.
KIN_TERMS = word_set(
    "mother father mom mum dad mummy mommy daddy mama mamma papa grandmother grandfather grandma "
    "grandpa granny aunt auntie uncle sister brother"
)
BETWEEN_PARTIES = word_set("v v.")  # of a lawsuit or a match
POSSESSIVE_DETERMINERS = word_set("my our your thy his her its their whose")
SPEECH_VERBS = word_set(
    "say says said ask asks asked reply replies replied answer answers answered cry cries cried "
    "add adds added tell tells told shout shouts shouted whisper whispers whispered exclaimed "
    "continue continues continued explain explains explained write writes wrote remarked observed "
    "murmured muttered repeated returned rejoined called declared insisted stated noted began "
    "demanded inquired enquired interrupted protested snapped sighed laughed yelled recalled "
    "recalls admitted agreed suggested warned announced commented responded retorted resumed"
)
POSSESSIVE_PRONOUNS = word_set("mine ours yours thine hers theirs")
PLURAL_PRONOUNS = word_set(
    "we us our ours ourselves yourselves they them their theirs themselves 'em these those"
)


def is_legal_form(word: str) -> bool:
    return word.rstrip(".") in LEGAL_FORMS
