"""The fields of a profile that come from a mention's words and its place in the sentence."""

cimport cython
from libcpp.vector cimport vector

from ..coref._types cimport NAME, NOMINAL, PRONOUN, SUBJECT, THIRD_PERSON, Profile

from ..english import lexicon
from .codes import BARE, DETERMINER_OF_WORD, OTHER_ROLE, ROLE_OF_LABEL
from .roles import may_be_a_role

cdef enum:
    NONE = -1
    REACH = 30  # words of a long mention that are searched for a conjunct or a numeral
    MAX_DEPTH = 4

cdef frozenset PRONOUN_TAGS = frozenset({"PRP", "PRP$", "WP", "WP$", "WDT"})
cdef frozenset NOUN_TAGS = frozenset({"NN", "NNS", "NNP", "NNPS", "CD", "DT", "FW"})
cdef frozenset CLAUSE_TAGS = frozenset({"VB", "VBD", "VBP", "VBZ", "MD", "TO", "PRP", "WRB", "WP"})


def fill_grammar(
    Profile[::1] profiles, tokens, grammar, const int[:] anchors, const int[:, :] names, strings
):
    """`profiles` have their bounds and heads already. `strings` numbers any string.

    `names` has the span of each mention's tagged name, or NONE.
    """
    cdef Parse parse = Parse(tokens, grammar)
    cdef vector[int] around  # the ends of the mentions that lie around this one
    cdef Profile* mention
    cdef Py_ssize_t i
    for i in range(profiles.shape[0]):
        mention = &profiles[i]
        parse.fill_kind(mention, anchors[i], names[i, 1])
        parse.fill_agreement(mention)
        parse.fill_place(mention)
        numeral = parse.numeral(mention)
        mention.numeral = strings[numeral] if numeral else NONE
        while not around.empty() and around.back() < mention.end:
            around.pop_back()
        mention.depth = min(<int>around.size(), MAX_DEPTH)
        around.push_back(mention.end)


@cython.final
@cython.auto_pickle(False)
cdef class Parse:
    cdef list words, lower, tags, deps
    cdef const int[:] governors, sentences
    cdef dict subjects  # by the word that they are the subject of
    cdef set has_copula

    def __init__(self, tokens, grammar):
        self.words, self.lower = tokens.words, tokens.lower
        self.tags, self.deps = grammar.tags, grammar.deps
        self.governors, self.sentences = grammar.governors, grammar.sentences
        self.subjects, self.has_copula = {}, set()
        cdef int i
        for i, dep in enumerate(self.deps):
            if ROLE_OF_LABEL.get(dep) == SUBJECT:
                self.subjects[self.governors[i]] = i
            elif dep == "cop":
                self.has_copula.add(self.governors[i])

    cdef fill_kind(self, Profile* mention, int anchor, int name_end):
        mention.coordinated = self.is_coordinated(mention, anchor, name_end)
        if mention.coordinated:
            mention.kind = NOMINAL
        else:
            mention.kind = NAME if name_end != NONE else self.kind(mention.head, mention.end)
        mention.clausal = mention.kind == NOMINAL and self.is_clausal(mention.start, mention.head)
        mention.possessive = self.is_possessive(mention)
        mention.determiner = BARE
        if mention.start < mention.head:
            mention.determiner = DETERMINER_OF_WORD.get(self.lower[mention.start], BARE)

    cdef fill_agreement(self, Profile* mention):
        cdef str word = self.lower[mention.head]
        pronoun = lexicon.PRONOUNS.get(word) if mention.kind == PRONOUN else None
        mention.reflexive = mention.kind == PRONOUN and word.endswith(("self", "selves"))
        if pronoun is None:
            mention.person, mention.gender = THIRD_PERSON, lexicon.NOUN_GENDERS.get(word, NONE)
            mention.plural = mention.coordinated or self.tags[mention.head] in ("NNS", "NNPS")
        else:
            mention.person, mention.gender = pronoun.person or THIRD_PERSON, pronoun.gender
            mention.pronoun, mention.plural = pronoun.lemma, word in lexicon.PLURAL_PRONOUNS

    cdef fill_place(self, Profile* mention):
        """spaCy hangs a predicate on its copula."""
        dep = self.deps[mention.head]
        mention.role = ROLE_OF_LABEL.get(dep, OTHER_ROLE)
        mention.governor = self.governors[mention.head]
        mention.apposed = mention.governor if dep == "appos" else NONE
        if mention.head in self.has_copula:
            mention.subject = self.subjects.get(mention.head, NONE)
        else:
            mention.subject = self.subjects.get(mention.governor, NONE) if dep == "attr" else NONE

    cdef bint is_coordinated(self, Profile* mention, int anchor, int name_end):
        """What is joined inside one name, as in "Marks and Spencer", is one thing."""
        cdef int head = mention.head, i
        if anchor != head and self.tags[anchor] == "CC" and anchor >= name_end:
            return True
        for i in range(max(head + 1, name_end), min(mention.end, head + REACH)):
            if self.governors[i] == head and self.deps[i] == "conj":
                return True
        return False

    cdef int kind(self, int head, int end):
        cdef str tag = self.tags[head], word = self.words[head]
        cdef bint opens_sentence = head == 0 or self.sentences[head] != self.sentences[head - 1]
        cdef bint is_pronoun = self.lower[head] in lexicon.PRONOUNS
        # It may owe its capital to its place, as "Yours" does at the end of a letter.
        if tag in ("NNP", "NNPS"):
            if not (is_pronoun and opens_sentence and end == head + 1 and word.istitle()):
                return NAME
        if head + 1 < end and self.tags[head + 1] == "NNP":
            if may_be_a_role(self.tags, self.governors, head, head + 2):
                return NAME
        if word in ("IT", "US") and not "".join(self.words[head : head + 3]).isupper():
            return NAME
        if is_pronoun or tag in PRONOUN_TAGS:
            return PRONOUN
        return NAME if tag in ("NN", "NNS") and not opens_sentence and word.istitle() else NOMINAL

    cdef bint is_clausal(self, int start, int head):
        """Its head is no noun, or a subject or a finite verb stands before that."""
        tag = self.tags[head]
        is_noun = tag in NOUN_TAGS or (tag == "VBG" and self.lower[start] == "the")
        before = self.tags[max(start, head - REACH) : head + 1]
        return not is_noun or not CLAUSE_TAGS.isdisjoint(before)

    cdef bint is_possessive(self, Profile* mention):
        word = self.lower[mention.head]
        if mention.kind != PRONOUN:
            return self.tags[mention.end - 1] == "POS"
        if word == "her":
            return self.tags[mention.head] == "PRP$"
        return word in lexicon.POSSESSIVE_DETERMINERS or word in lexicon.POSSESSIVE_PRONOUNS

    cdef str numeral(self, Profile* mention):
        cdef int i
        for i in range(mention.start, min(mention.end, mention.start + REACH)):
            if self.tags[i] == "CD":
                return self.lower[i]
        return ""
