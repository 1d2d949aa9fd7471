cdef enum:
    N_WORDS = 5
    N_NAME_WORDS = 4
    N_DESCRIBERS = 3
    N_KINDS = 3
    N_GENDERS = 4
    N_PERSONS = 4  # counted from 1

# The codes that the kernels need of those in `mentions/codes.py` and `english/lexicon.py`.
cdef enum Kind:
    NAME
    NOMINAL
    PRONOUN

cdef enum:
    SUBJECT = 1
    OBJECT = 2
    EXPLETIVE = 11

cdef enum:
    DEFINITE = 1
    INDEFINITE = 2

cdef enum:
    MASCULINE
    FEMININE
    NEUTER
    PLURAL

cdef enum:  # the lemmas of pronouns
    HE = 4
    SHE

cdef enum:
    FIRST_PERSON = 1
    SECOND_PERSON
    THIRD_PERSON

cdef enum:
    NO_HINT
    SPEAKER
    ADDRESSEE
    NARRATOR
    ALIAS
    NEXT_TURN


# What the user has said of a mention or a cluster: strings, or -1.
cdef struct Known:
    int entity
    int type
    int link
    int found_type  # no string, but a span finder's class where the corpus had no chains


# One mention. Positions count words, strings are numbered within the document, and -1 is none.
cdef struct Profile:
    int start
    int end
    int head
    int sentence
    int paragraph
    int speaker
    int quote
    int kind
    int pronoun  # its lemma, or 0
    int person
    int gender  # as the words show it
    int plural
    int possessive
    int reflexive
    int coordinated
    int clausal  # no noun phrase
    int determiner
    int role
    int depth  # mentions around it
    int governor
    int subject  # the head that it is predicated of
    int apposed  # the head that it is in apposition to
    int category  # semantic class: its likeliest type
    int head_string
    int string
    int acronym
    int numeral
    int code  # that it ends with: "Mark 2", "Annex B", "TPS7301"
    int qualifier  # the name that narrows it: "Maine" in "Portland, Maine"
    int is_other  # "another", "a second"
    int is_narrowed  # by words before its name: "eastern Texas"
    int label  # the name tagger's
    int sure_label  # the same, unless the tagger is in doubt
    int name
    int is_tagged  # its name is one that the encoder has tagged, or the knowledge base has
    int core  # its name's own words run together, without a legal form
    int initials  # of those
    int n_core_words
    int whole  # the mention with a longer name, of which its own is a piece
    int is_plain_name  # it stands for just the thing, other than a person, that it names
    int is_firm  # its name has a legal form
    int is_bracketed
    int n_uses  # of its name by itself, in the document
    int n_bearers  # different names there that have its rarest word
    int traits  # bits: what its name says of its bearer
    int excludes  # the traits of the clusters that it cannot join
    int stated_gender  # by a title
    int keeps_title  # its surname is not used without its title
    int names_speaker  # the speaker whom it names
    int is_personal_name
    int given_name  # the first of its name words, or the name that this is a nickname for
    int is_feminine_name  # its given name is a woman's
    int is_masculine_name
    int voice  # of a speaker's label and unquoted "I": a string that stands for the speaker
    int hint  # the mention, earlier or later, that a rule of English would join it to
    int hint_kind
    int said_by  # of "you", "he" or "she": a mention of who says it, whom it is unlikely to mean
    int link  # a string that stands for its likeliest entry
    float link_share
    int link_class  # of that entry
    int sure_link  # another string, if the entry is likely and is just what the mention names
    int is_skipped  # the corpus wants no such mention, so it takes no part in the search
    Known known
    int words[N_WORDS]
    int name_words[N_NAME_WORDS]
    int describers[N_DESCRIBERS]  # heads of the document that are in its entry's description


cdef struct Cluster:
    int size
    int first
    int last
    int last_phrase  # the last member that is no pronoun
    int last_personal_name
    int last_telling  # the last member that says by itself which entity this is
    int best_linked  # the member with the likeliest entry
    int n_of_kind[N_KINDS]
    int n_of_gender[N_GENDERS]
    int n_of_person[N_PERSONS]
    int n_plural
    int traits  # these three are those of its personal names
    int stated_gender
    int keeps_title
    int has_feminine_name
    int began_with_masculine_name  # a later "Thomas" may be a surname
    int voice
    Known known
    int name_words[N_NAME_WORDS]  # of its personal names
    int given_name  # of the first of those
    int code  # these four are the latest that it has
    int qualifier
    int sure_label
    int sure_link
    float confidence  # summed


# One action. A MERGE's pair features are pooled over the cluster; those of NEW are 0.
cdef struct Features:
    float is_new
    # The mention
    float kind
    float pronoun
    float determiner
    float role
    float length
    float plural
    float category
    float quoted
    float depth
    float coordinated
    float has_speaker
    float position
    float head_seen
    float string_seen
    float is_predicate
    float is_other
    # Pairs
    float string_match
    float head_match
    float name_match
    float name_overlap
    float acronym_match
    float overlap
    float other_overlap
    float head_in_other
    float other_head_in
    float new_modifiers
    float numeral_clash
    float modifier_clash
    float names_diverge
    float stated_other
    float person_clash
    float match_distance
    float pronoun_match
    float apposition
    float predication
    float nested
    float same_clause
    float bound_reflexive
    float same_speaker_pronoun
    float other_speaker_pronoun
    float turned_pronoun
    float speaker_named
    float category_match
    # The cluster's last member
    float word_distance
    float mention_distance
    float sentence_distance
    float paragraph_distance
    float last_kind
    float last_pronoun
    float last_role
    float last_depth
    float last_length
    float last_quoted
    float last_coordinated
    float same_quote
    float same_speaker
    float same_role
    # The cluster
    float size
    float recency
    float agreeing_recency
    float pronoun_share
    float has_name
    float first_determiner
    float first_position
    float cluster_category
    float gender_match
    float gender_clash
    float number_match
    float person_match
    float name_clash
    float code_clash
    float qualifier_clash
    # From here on, what the papers did not have. First the encoder's evidence:
    float encoder_name
    float encoder_nominal
    float encoder_pronoun
    float encoder_best
    float encoder_mean
    float encoder_least
    float encoder_count  # members that it proposes
    float encoder_new  # its score of NEW, whatever the action
    float encoder_rival  # and of the best other MERGE
    float encoder_phrase  # the best logit of a member that is no pronoun
    float encoder_pieces  # its share for the lone "Holt" in the cluster's "Holt Kilns"
    float later_weight  # how many later mentions point at this one
    float later_best  # and how surely one of them points at the cluster too
    float later_share
    float label
    float cluster_label
    float label_match
    float type_agreement
    float gender_agreement
    float pronoun_gender_agreement
    float confidence
    float cluster_confidence
    float new_name
    float new_pronoun
    float new_indefinite
    # Of a name
    float is_plain_name
    float encoder_plain_name  # `encoder_name` again
    float is_piece
    float is_firm
    float is_bracketed
    float n_core_words
    float n_uses
    float n_bearers
    # and of the cluster's name that is most like it
    float likeness
    float same_core
    float extra_words
    float is_its_whole
    float like_is_piece
    float like_is_firm
    float like_n_uses
    float like_n_bearers
    float like_distance
    # The knowledge base's
    float link_share
    float link_match
    float same_entry  # these two are of sure links
    float other_entry
    float link_class_fit
    float link_clash
    float described
    # Rules of English
    float hinted_speaker
    float hinted_turn
    float hinted_addressee
    float hinted_narrator
    float hinted_alias
    float opposed  # the cluster is of who says it
    float short_name
    float other_name
    float nickname
    float other_gender
    float faded
