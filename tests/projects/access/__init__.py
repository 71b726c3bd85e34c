"""Who may reach a URL. Each module here has the `RULES` of some apps, and a `furnish` for their URLs' values."""

PEOPLE = ("lead", "adjudicator", "annotator", "neighbour", "stranger")
IN, DENIED, HIDDEN, SIGN_IN = "in", 403, 404, "sign in"

ANYONE = (IN, IN, IN, IN, IN)
SIGNED_IN = (IN, IN, IN, IN, SIGN_IN)
CREATORS = (IN, DENIED, DENIED, DENIED, SIGN_IN)
MEMBERS = (IN, IN, IN, HIDDEN, SIGN_IN)
LEADS = (IN, DENIED, DENIED, HIDDEN, SIGN_IN)
ADJUDICATORS = (IN, IN, DENIED, HIDDEN, SIGN_IN)
ANNOTATORS = (DENIED, DENIED, IN, HIDDEN, SIGN_IN)
OWNER = (HIDDEN, HIDDEN, IN, HIDDEN, SIGN_IN)  # the annotator owns the token
LEADS_AND_OWNER = (IN, HIDDEN, IN, HIDDEN, SIGN_IN)
