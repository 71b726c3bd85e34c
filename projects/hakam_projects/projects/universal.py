"""The inventories of Universal Dependencies version 2 (universaldependencies.org/u/)."""

from django.utils.translation import gettext_noop as _

TAGS = [  # name, key, description
    ("NOUN", "n", _("Noun")),
    ("PROPN", "p", _("Proper noun")),
    ("VERB", "v", _("Verb")),
    ("AUX", "u", _("Auxiliary")),
    ("ADJ", "j", _("Adjective")),
    ("ADV", "r", _("Adverb")),
    ("PRON", "o", _("Pronoun")),
    ("DET", "d", _("Determiner")),
    ("NUM", "m", _("Numeral")),
    ("ADP", "a", _("Adposition")),
    ("CCONJ", "c", _("Coordinating conjunction")),
    ("SCONJ", "s", _("Subordinating conjunction")),
    ("PART", "t", _("Particle")),
    ("INTJ", "i", _("Interjection")),
    ("SYM", "y", _("Symbol")),
    ("X", "x", _("Other")),
    ("PUNCT", ".", _("Punctuation")),
]

_RELATIONS = """root nsubj obj iobj obl nmod amod advmod nummod case mark det punct conj cc compound acl advcl ccomp
xcomp csubj aux cop appos flat fixed parataxis discourse vocative expl dislocated clf list orphan goeswith reparandum
dep"""
RELATIONS = _RELATIONS.split()

_FEATURES = {
    "Case": "Nom Acc Gen Dat Loc Abl Ins Voc Abs Erg Par Dis Ess Tra Com Abe Cau Ben Cns Cmp Equ Lat Ter Ine Ill Ela "
    "Add Ade All Sup Spl Del Sub Sbl Sbe Per Tem",
    "Number": "Sing Plur Dual Tri Pauc Grpa Grpl Inv Count Ptan Coll",
    "Person": "1 2 3 0 4",
    "Tense": "Past Pres Fut Imp Pqp",
    "Mood": "Ind Imp Cnd Pot Sub Jus Prp Qot Opt Des Nec Int Irr Adm",
    "VerbForm": "Fin Inf Part Conv Vnoun Ger Gdv Sup",
    "Voice": "Act Pass Cau Rcp Mid Antip Dir Inv Bfoc Lfoc",
    "Aspect": "Imp Perf Prog Hab Iter Prosp",
    "Gender": "Masc Fem Neut Com",
    "Animacy": "Anim Inan Hum Nhum",
    "Definite": "Def Ind Spec Cons Com",
    "Degree": "Pos Cmp Sup Abs Equ Dim Aug",
    "PronType": "Prs Dem Int Rel Ind Neg Tot Rcp Art Emp Exc",
    "NumType": "Card Ord Mult Frac Sets Dist Range",
    "Polarity": "Pos Neg",
    "Polite": "Infm Form Elev Humb",
    "Evident": "Fh Nfh",
    "Clusivity": "In Ex",
    **dict.fromkeys(("Poss", "Reflex", "Abbr", "Typo", "Foreign"), "Yes"),
}
FEATURES = [f"{name}={value}" for name, values in _FEATURES.items() for value in values.split()]
