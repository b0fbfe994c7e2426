"""Finding keys, passwords and card numbers, and putting a marker in their place.

Every pattern is bounded or consumes what it has read, so the time taken grows in step with any text.
"""

from wellkept.language.secrets.finding import Secret, find_secrets, secret_in_name
from wellkept.language.secrets.metadata import withhold_metadata
from wellkept.language.secrets.withholding import Redaction, marked_in, opening, withhold

__all__ = [
    "Redaction",
    "Secret",
    "find_secrets",
    "marked_in",
    "opening",
    "secret_in_name",
    "withhold",
    "withhold_metadata",
]
