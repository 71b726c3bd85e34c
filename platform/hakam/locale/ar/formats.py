"""Django's Arabic has a decimal comma, and no format for a date with a time. With Western digits, a point is usual."""

DATE_FORMAT = "j F Y"
DATETIME_FORMAT = "j F Y، G:i"
TIME_FORMAT = "G:i"
DECIMAL_SEPARATOR = "."
THOUSAND_SEPARATOR = ","
NUMBER_GROUPING = 3
