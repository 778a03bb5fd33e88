"""What is wrong with Redis, in words that may be shown to anyone.

Redis's own messages can quote the user's name, a key, or the arguments of a command, which for AUTH are the password.
"""

import re

from redis import RedisError
from redis.exceptions import AuthenticationError, AuthenticationWrongNumberOfArgsError

# Each of these completes "Redis is …".
NOT_ANSWERING = "not answering"
OUT_OF_MEMORY = "out of memory"
WRONG_PASSWORD = "refusing the user name or password"
NO_PERMISSION = "denying this user permission"
READ_ONLY = "a read-only replica"

# An error inside a script or a transaction has no class of its own, so these go by the text.
_BY_TEXT = {
    r"unknown command .AUTH": WRONG_PASSWORD,
    r"NOPERM|no permissions? to|ACL failure|user executing the script": NO_PERMISSION,
    r"READONLY|read only replica|MASTERDOWN": READ_ONLY,
    r"\bOOM\b": OUT_OF_MEMORY,
    r"MISCONF": "refusing writes, because it cannot save to its disk",
    r"CERTIFICATE_VERIFY_FAILED": "showing a TLS certificate that is not trusted",
    r"max number of clients": "at its limit of clients",
    r"unknown command": "lacking a command that dealproof needs",
}


def name_fault(error: RedisError | OSError) -> str:
    """Words that complete "Redis is …"."""
    if isinstance(error, AuthenticationError | AuthenticationWrongNumberOfArgsError):
        return WRONG_PASSWORD
    text = f"{getattr(error, 'status_code', '')} {error}"
    fault = next((fault for pattern, fault in _BY_TEXT.items() if re.search(pattern, text)), NOT_ANSWERING)
    if command := re.search(r"(?:to run the|unknown command) ['`]([\w|]+)['`]", text):
        return fault if fault == WRONG_PASSWORD else f"{fault} ({command[1].upper()})"
    return f"{fault} (to a key)" if fault == NO_PERMISSION and re.search(r"access .*\bkeys?\b", text) else fault


def explain(error: RedisError | OSError) -> str:
    """For the log or the operator's terminal: the fault, then Redis's words without any arguments that they quote."""
    words = str(error).partition(", with args")[0] or "timed out"
    return f"Redis is {name_fault(error)}: {words}"
