"""The features of an action but for the encoder's, and the cluster summaries that they read."""

from libc.math cimport log2f
from libc.stdlib cimport abs
from libc.string cimport memset

from ._types cimport (
    ADDRESSEE,
    ALIAS,
    FEMININE,
    FIRST_PERSON,
    HE,
    MASCULINE,
    N_DESCRIBERS,
    N_GENDERS,
    N_NAME_WORDS,
    N_WORDS,
    NAME,
    NARRATOR,
    NEXT_TURN,
    NOMINAL,
    PRONOUN,
    SECOND_PERSON,
    SHE,
    SPEAKER,
    SUBJECT,
)

import numpy as np

# Counts are capped where a novel goes beyond anything in the training documents.
cdef enum:
    MAX_POSITION = 30  # in sentences
    MAX_FIRST_POSITION = 5
    MAX_LENGTH = 12  # in words
    MAX_NAME_DISTANCE = 500  # in words
    MAX_SIZE = 60  # in mentions

cdef enum:  # faded
    FRESH = 24  # words for which any phrase keeps its entity in mind
    REMEMBERED = 64  # and for which a telling one does
    MAX_FADED = 6  # doublings of that

# A feature with more than two values is 0 where it does not apply, and else one of these.
cdef enum:  # is_predicate; a mention may be both
    OF_A_SUBJECT = 1
    IN_APPOSITION = 2

cdef enum:  # same_clause and bound_reflexive
    WITH_ANOTHER_ROLE = 1
    WITH_THE_SUBJECT = 2

cdef enum:  # likeness
    UNLIKE = 1
    SOME_WORDS
    SAME_FIRST_WORD
    ITS_PART
    ITS_OPENING
    ITS_INITIALS
    SAME_CORE

cdef enum:  # turned_pronoun
    BY_ONE_VOICE = 1
    BY_TWO_VOICES = 2

# NumPy's view of the two structs, so that Python and C cannot disagree on their fields.
cdef Profile _profile
cdef Features _features
PROFILE = np.asarray(<Profile[:1]>&_profile).dtype
FEATURES = np.asarray(<Features[:1]>&_features).dtype.names


cdef inline float scaled(int count) noexcept nogil:
    return log2f(1 + max(count, 0))


cdef inline bint same(int one, int two) noexcept nogil:
    return one == two and one >= 0


cdef inline bint differ(int one, int two) noexcept nogil:
    return one != two and one >= 0 and two >= 0


cdef inline int n_filled(const int* strings, int n) noexcept nogil:
    """A list of strings is padded with -1."""
    cdef int i = 0
    while i < n and strings[i] >= 0:
        i += 1
    return i


cdef inline bint holds(const int* strings, int n, int string) noexcept nogil:
    cdef int i
    for i in range(n):
        if strings[i] == string:
            return True
    return False


cdef inline int n_shared(const int* ours, int n_ours, const int* theirs, int n) noexcept nogil:
    cdef int i, total = 0
    for i in range(n_ours):
        total += holds(theirs, n, ours[i])
    return total


cdef inline void pool(float* feature, float value) noexcept nogil:
    """A MERGE's pair feature is the highest over the cluster's members."""
    feature[0] = max(feature[0], value)


cdef inline bint is_party(const Profile* mention) noexcept nogil:
    """Is it the one who speaks, or the one spoken to?"""
    return mention.person == FIRST_PERSON or mention.person == SECOND_PERSON


cdef inline bint is_narrators(const Profile* mention) noexcept nogil:
    """An "I" or "you" outside quotation marks needs no name to keep it in mind."""
    return is_party(mention) and mention.quote < 0


cdef inline bint is_he_or_she(const Profile* mention) noexcept nogil:
    return mention.pronoun == HE or mention.pronoun == SHE


cdef inline bint is_told_of(const Profile* one, const Profile* two) noexcept nogil:
    """The first is an "I", and the second a "he" or a "she"."""
    return one.person == FIRST_PERSON and not one.plural and is_he_or_she(two)


cdef inline int ungendered(int pronoun) noexcept nogil:
    """So that no tree learns a corpus's habits with one gender."""
    return HE if pronoun == SHE else pronoun


cdef void describe_mention(const Profile* mention, Features* out) noexcept nogil:
    memset(out, 0, sizeof(Features))
    out.kind = mention.kind
    out.pronoun = ungendered(mention.pronoun)
    out.determiner = mention.determiner
    out.role = mention.role
    out.length = scaled(mention.end - mention.start)
    out.plural = mention.plural
    out.category = mention.category
    out.quoted = mention.quote >= 0
    out.depth = mention.depth
    out.coordinated = mention.coordinated
    out.has_speaker = mention.speaker >= 0
    out.is_other = mention.is_other
    out.label = mention.sure_label
    out.link_share = mention.link_share
    out.position = scaled(min(mention.sentence, <int>MAX_POSITION))
    out.is_piece, out.n_core_words = mention.whole >= 0, mention.n_core_words
    out.is_plain_name = mention.is_plain_name
    out.is_firm, out.is_bracketed = mention.is_firm, mention.is_bracketed
    out.n_uses, out.n_bearers = mention.n_uses, mention.n_bearers
    if mention.subject >= 0:
        out.is_predicate += OF_A_SUBJECT
    if mention.apposed >= 0:
        out.is_predicate += IN_APPOSITION


cdef void pool_pair(const Profile* mention, const Profile* other, Features* out) noexcept nogil:
    """Raise each pair feature to its value for this member."""
    if mention.kind != PRONOUN and other.kind != PRONOUN:
        pool_strings(mention, other, out)
    if mention.core >= 0 and other.core >= 0:
        pool_forms(mention, other, out)
    if is_party(mention) or is_party(other):
        pool_speakers(mention, other, out)
    pool(&out.pronoun_match, mention.pronoun > 0 and mention.pronoun == other.pronoun)
    pool(&out.category_match, mention.category == other.category)
    if mention.sentence == other.sentence:
        pool_syntax(mention, other, out)


cdef void pool_syntax(const Profile* mention, const Profile* other, Features* out) noexcept nogil:
    pool(&out.apposition, mention.apposed == other.head)
    pool(&out.predication, mention.subject == other.head or other.subject == mention.head)
    pool(&out.nested, other.start <= mention.start and mention.end <= other.end)
    if mention.governor == other.governor:
        pool(
            &out.bound_reflexive if mention.reflexive else &out.same_clause,
            WITH_THE_SUBJECT if other.role == SUBJECT else WITH_ANOTHER_ROLE,
        )


cdef void pool_strings(const Profile* mention, const Profile* other, Features* out) noexcept nogil:
    cdef int n_ours = n_filled(mention.words, N_WORDS), n_theirs = n_filled(other.words, N_WORDS)
    cdef int n_both = n_shared(mention.words, n_ours, other.words, n_theirs)
    pool(&out.acronym_match, same(mention.acronym, other.acronym) and n_ours != n_theirs)
    if n_both == 0:
        return
    pool(&out.string_match, mention.string == other.string)
    pool(&out.name_match, same(mention.name, other.name))
    pool(&out.overlap, <float>n_both / n_ours)
    pool(&out.other_overlap, <float>n_both / n_theirs)
    pool(&out.head_in_other, holds(other.words, n_theirs, mention.head_string))
    pool(&out.other_head_in, holds(mention.words, n_ours, other.head_string))
    if mention.head_string == other.head_string:
        if not out.head_match:  # members come nearest first
            out.match_distance = scaled(mention.sentence - other.sentence)
            out.new_modifiers = n_ours - n_both
        out.head_match = 1
        out.new_modifiers = min(out.new_modifiers, <float>(n_ours - n_both))
        pool(&out.modifier_clash, n_both < min(n_ours, n_theirs))  # each has a word of its own
        pool(&out.numeral_clash, mention.numeral >= 0 and mention.numeral != other.numeral)
        pool(&out.stated_other, mention.is_other and not other.is_other)
    overlap = name_overlap(mention.name_words, other.name_words, 0)
    pool(&out.name_overlap, overlap)
    pool(&out.names_diverge, 0 < overlap < 1)  # "North Holt" and "South Holt"


cdef void pool_forms(const Profile* mention, const Profile* other, Features* out) noexcept nogil:
    """These features are all of one member: the nearest whose name is most like the mention's."""
    cdef int likeness = likeness_of(mention, other)
    if likeness <= out.likeness:
        return
    out.likeness, out.same_core = likeness, likeness == SAME_CORE
    out.extra_words = other.n_core_words - mention.n_core_words
    out.is_its_whole = mention.whole >= 0 and other.start <= mention.start < other.end
    out.like_is_piece, out.like_is_firm = other.whole >= 0, other.is_firm
    out.like_n_uses, out.like_n_bearers = other.n_uses, other.n_bearers
    out.like_distance = scaled(min(abs(mention.start - other.end), <int>MAX_NAME_DISTANCE))


cdef int likeness_of(const Profile* one, const Profile* two) noexcept nogil:
    if one.core == two.core:
        return SAME_CORE
    if one.core == two.initials or two.core == one.initials:
        return ITS_INITIALS
    cdef float overlap = name_overlap(one.name_words, two.name_words, 0)
    cdef bint is_lone = min(one.n_core_words, two.n_core_words) == 1
    if one.given_name == two.given_name:
        return ITS_OPENING if overlap == 1 or is_lone else SAME_FIRST_WORD
    return ITS_PART if overlap == 1 else SOME_WORDS if overlap else UNLIKE


cdef float name_overlap(const int* ours, const int* theirs, float if_empty) noexcept nogil:
    """The share of the shorter name's words that the other name has."""
    cdef int n_ours = n_filled(ours, N_NAME_WORDS), n_theirs = n_filled(theirs, N_NAME_WORDS)
    if n_ours == 0 or n_theirs == 0:
        return if_empty
    return <float>n_shared(ours, n_ours, theirs, n_theirs) / min(n_ours, n_theirs)


cdef void pool_speakers(const Profile* mention, const Profile* other, Features* out) noexcept nogil:
    cdef bint one_voice = mention.speaker == other.speaker and (
        mention.quote == other.quote
        or (mention.quote >= 0 and other.quote >= 0 and mention.paragraph == other.paragraph)
    )
    if mention.pronoun == other.pronoun:
        pool(&out.same_speaker_pronoun if one_voice else &out.other_speaker_pronoun, 1)
    elif is_party(mention) and is_party(other) and mention.person != other.person:
        pool(&out.turned_pronoun, BY_ONE_VOICE if one_voice else BY_TWO_VOICES)
    elif mention.speaker == other.speaker and mention.quote == other.quote:
        pool(&out.person_clash, is_told_of(mention, other) or is_told_of(other, mention))
    if mention.person == FIRST_PERSON and same(mention.speaker, other.names_speaker):
        out.speaker_named = 1
    if other.person == FIRST_PERSON and same(other.speaker, mention.names_speaker):
        out.speaker_named = 1


cdef void describe_cluster(
    const Profile* mention, const Cluster* cluster, const Profile* profiles, Features* out
) noexcept nogil:
    cdef const Profile* last = profiles + cluster.last
    cdef const Profile* first = profiles + cluster.first
    cdef int i, label, n_gendered = 0
    cdef float size = cluster.size
    out.word_distance = scaled(mention.start - last.end + 1)
    out.mention_distance = scaled(<int>(mention - last))
    out.sentence_distance = scaled(mention.sentence - last.sentence)
    out.paragraph_distance = scaled(mention.paragraph - last.paragraph)
    out.last_kind = last.kind
    out.last_pronoun = ungendered(last.pronoun)
    out.last_role = last.role
    out.last_depth = last.depth
    out.last_length = min(last.end - last.start, <int>MAX_LENGTH)
    out.last_quoted = last.quote >= 0
    out.last_coordinated = last.coordinated
    out.same_quote = same(mention.quote, last.quote)
    out.same_speaker = mention.speaker == last.speaker
    out.same_role = mention.role == last.role
    out.size = scaled(min(cluster.size, <int>MAX_SIZE))
    out.pronoun_share = cluster.n_of_kind[<int>PRONOUN] / size
    out.has_name = cluster.n_of_kind[<int>NAME] > 0
    out.first_determiner = first.determiner
    out.first_position = min(first.sentence, <int>MAX_FIRST_POSITION)
    out.cluster_category = profiles[max(cluster.last_phrase, cluster.first)].category
    for i in range(N_GENDERS):
        n_gendered += cluster.n_of_gender[i]
    if mention.gender >= 0 and n_gendered:
        out.gender_match = <float>cluster.n_of_gender[mention.gender] / n_gendered
        out.gender_clash = 1 - out.gender_match
    out.number_match = (cluster.n_plural if mention.plural else size - cluster.n_plural) / size
    out.person_match = cluster.n_of_person[mention.person] / size
    out.name_clash = mention.kind == NAME and out.has_name > 0 and out.name_overlap < 1
    out.code_clash = differ(mention.code, cluster.code)
    out.qualifier_clash = differ(mention.qualifier, cluster.qualifier)
    out.cluster_label = label = cluster.sure_label
    out.label_match = same(mention.sure_label, label) - differ(mention.sure_label, label)
    if mention.kind == PRONOUN and not is_narrators(mention):
        out.faded = faded(mention, cluster, profiles)


cdef float faded(
    const Profile* pronoun, const Cluster* cluster, const Profile* profiles
) noexcept nogil:
    """How long ago the text last told who this is. Pronouns point at pronouns, so in a book a
    cluster that has caught a few by mistake would otherwise go on collecting them."""
    cdef float doublings = scaled(pronoun.start - profiles[cluster.last_telling].start)
    if cluster.last_phrase >= 0 and pronoun.start - profiles[cluster.last_phrase].start <= FRESH:
        return 0
    return min(max(doublings - scaled(REMEMBERED), 0), <float>MAX_FADED)


cdef void describe_links(
    const Profile* mention, const Cluster* cluster, const Profile* profiles, Features* out
) noexcept nogil:
    """An unsure link says nothing of a person, since a family shares its surname's entry."""
    cdef const Profile* linked = profiles + cluster.best_linked
    cdef float share = mention.link_share * linked.link_share
    if differ(mention.link, linked.link):
        out.link_clash = share
    elif not mention.is_personal_name:
        out.link_match = share
    if not (out.code_clash or out.qualifier_clash):  # the linker may have overlooked these
        out.same_entry = same(mention.sure_link, cluster.sure_link)
    out.other_entry = differ(mention.sure_link, cluster.sure_link)
    if mention.kind == NOMINAL and holds(linked.describers, N_DESCRIBERS, mention.head_string):
        out.described = linked.link_share


cdef void describe_names(
    const Profile* mention, const Cluster* cluster, const Profile* profiles, Features* out
) noexcept nogil:
    if is_he_or_she(mention):
        out.other_gender = is_other_gender(mention.gender, cluster)
    if not mention.is_personal_name or cluster.last_personal_name < 0:
        return
    out.other_name = is_other_name(mention, cluster)
    if out.other_name:
        if not is_other_sex(mention, cluster):
            out.nickname = is_nickname(mention, profiles + cluster.last_personal_name, cluster)
    else:
        out.short_name = is_short_name(mention, cluster)


cdef void describe_hint(const Profile* mention, Features* out) noexcept nogil:
    """For the MERGE with the cluster that holds the mention's hint."""
    out.hinted_speaker = mention.hint_kind == SPEAKER
    out.hinted_turn = mention.hint_kind == NEXT_TURN
    out.hinted_addressee = mention.hint_kind == ADDRESSEE
    out.hinted_narrator = mention.hint_kind == NARRATOR
    out.hinted_alias = mention.hint_kind == ALIAS
    if out.hinted_alias:  # the text says that the names differ
        out.other_name = out.nickname = 0


cdef bint identities_clash(const Profile* mention, const Cluster* cluster) noexcept nogil:
    """Two speakers are two people, and so are the bearers of names that exclude each other."""
    if differ(mention.voice, cluster.voice):
        return True
    return mention.is_personal_name and (mention.excludes & cluster.traits) != 0


cdef bint is_other_name(const Profile* mention, const Cluster* cluster) noexcept nogil:
    """Are both personal names, of which neither holds the other, or a man's and a woman's?"""
    if not mention.is_personal_name:
        return False
    overlap = name_overlap(mention.name_words, cluster.name_words, 1)
    return overlap < 1 or is_other_sex(mention, cluster)


cdef bint is_other_sex(const Profile* mention, const Cluster* cluster) noexcept nogil:
    if mention.stated_gender == MASCULINE:
        return cluster.has_feminine_name
    return mention.is_feminine_name and cluster.stated_gender == MASCULINE


cdef bint is_other_gender(int gender, const Cluster* cluster) noexcept nogil:
    """By a title, or else by a common given name that the text has not yet belied."""
    if cluster.stated_gender >= 0:
        return cluster.stated_gender != gender
    if cluster.n_of_gender[gender]:
        return False
    return cluster.has_feminine_name if gender == MASCULINE else cluster.began_with_masculine_name


cdef bint is_nickname(
    const Profile* mention, const Profile* other, const Cluster* cluster
) noexcept nogil:
    """The given names are forms of one, and no surname speaks against it."""
    cdef int surname = mention.name_words[1]
    if not (
        same(mention.given_name, other.given_name)
        or holds(cluster.name_words, N_NAME_WORDS, mention.given_name)
    ):
        return False
    if surname < 0 or cluster.name_words[1] < 0:
        return True
    return holds(cluster.name_words, N_NAME_WORDS, surname)


cdef bint contradicts_user(const Profile* mention, const Cluster* cluster) noexcept nogil:
    return (
        differ(mention.known.entity, cluster.known.entity)
        or differ(mention.known.type, cluster.known.type)
        or differ(mention.known.link, cluster.known.link)
        or differ(mention.known.found_type, cluster.known.found_type)
    )


cdef bint is_short_name(const Profile* mention, const Cluster* cluster) noexcept nogil:
    """Given that one holds the other: is it a usual form of it?"""
    if mention.traits == cluster.traits:
        return True
    if mention.stated_gender == MASCULINE:
        return cluster.n_of_gender[<int>MASCULINE] > cluster.n_of_gender[<int>FEMININE]
    if mention.traits:
        return False
    if cluster.keeps_title:  # so a bare name must be the given one
        return cluster.name_words[1] >= 0 and mention.name_words[0] == cluster.name_words[0]
    return True


cdef void add_member(Cluster* cluster, const Profile* profiles, int index) noexcept nogil:
    """A new cluster comes in as zeros."""
    cdef const Profile* mention = profiles + index
    cdef int i
    if cluster.size == 0:
        cluster.first = cluster.best_linked = cluster.last_telling = index
        cluster.last_phrase = cluster.last_personal_name = cluster.voice = -1
        cluster.code = cluster.qualifier = cluster.sure_label = cluster.sure_link = -1
        cluster.stated_gender = -1
        cluster.known = mention.known
        for i in range(N_NAME_WORDS):
            cluster.name_words[i] = -1
    cluster.size += 1
    cluster.last = index
    cluster.voice = max(cluster.voice, mention.voice)
    cluster.known.entity = max(cluster.known.entity, mention.known.entity)
    cluster.known.type = max(cluster.known.type, mention.known.type)
    cluster.known.link = max(cluster.known.link, mention.known.link)
    cluster.known.found_type = max(cluster.known.found_type, mention.known.found_type)
    cluster.n_of_kind[mention.kind] += 1
    cluster.n_of_person[mention.person] += 1
    cluster.n_plural += mention.plural
    if mention.gender >= 0:
        cluster.n_of_gender[mention.gender] += 1
    if mention.code >= 0:
        cluster.code = mention.code
    if mention.qualifier >= 0:
        cluster.qualifier = mention.qualifier
    if mention.sure_label >= 0:
        cluster.sure_label = mention.sure_label
    if mention.sure_link >= 0:
        cluster.sure_link = mention.sure_link
    if mention.link_share > profiles[cluster.best_linked].link_share:
        cluster.best_linked = index
    if is_telling(mention, cluster, profiles):
        cluster.last_telling = index
    if mention.kind != PRONOUN:
        cluster.last_phrase = index
    if mention.is_personal_name:
        add_name(cluster, mention)
        cluster.last_personal_name = index


cdef bint is_telling(
    const Profile* mention, const Cluster* cluster, const Profile* profiles
) noexcept nogil:
    """A name, the narrator, or the noun that the entity last went by."""
    if mention.kind != NOMINAL:
        return mention.kind == NAME or is_narrators(mention)
    if cluster.last_phrase < 0:
        return False
    return mention.head_string == profiles[cluster.last_phrase].head_string


cdef void add_name(Cluster* cluster, const Profile* mention) noexcept nogil:
    """Two forms of a given name count as the formal one, or the second would pass for a surname."""
    cdef int i, n, first = 0
    cluster.has_feminine_name |= mention.is_feminine_name
    cluster.traits |= mention.traits
    cluster.keeps_title |= mention.keeps_title
    cluster.stated_gender = max(cluster.stated_gender, mention.stated_gender)
    if cluster.last_personal_name < 0:
        cluster.given_name = mention.given_name
        cluster.began_with_masculine_name = mention.is_masculine_name
    elif mention.given_name == cluster.given_name:
        if mention.name_words[0] != cluster.name_words[0]:
            cluster.name_words[0], first = mention.given_name, 1
    for i in range(first, n_filled(mention.name_words, N_NAME_WORDS)):
        n = n_filled(cluster.name_words, N_NAME_WORDS)
        if n < N_NAME_WORDS and not holds(cluster.name_words, n, mention.name_words[i]):
            cluster.name_words[n] = mention.name_words[i]
