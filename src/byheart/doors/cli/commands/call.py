"""Run any operation, given its arguments as JSON on standard input. For plugins and scripts."""

import json
import sys

from byheart.doors.cli.local import parser_of
from byheart.doors.cli.terminal import inert_json
from byheart.errors import InvalidInput
from byheart.paths import data_folder
from byheart.wire.channel import TOO_DEEP, read_input
from byheart.wire.connect import describe_caller
from byheart.wire.session import Session


def main(argv: list[str]) -> int:
    parser = parser_of(__name__, __doc__, json=True)
    parser.add_argument("operation", help="Its name, such as recall")
    parser.add_argument("--client", default="cli", metavar="NAME", help="The application that is calling")
    parser.add_argument("--conversation", metavar="ID", help="The conversation that it is calling for")
    parser.add_argument(
        "--no-project", action="store_true", help="Take no project from the working directory"
    )
    options = parser.parse_args(argv)
    arguments = {} if sys.stdin is None or sys.stdin.isatty() else _arguments(read_input())
    caller = describe_caller(application=options.client, conversation=options.conversation)
    session = Session(data_folder(), caller | ({"folder": None} if options.no_project else {}))
    reply = session.ask({"operation": options.operation, "arguments": arguments})
    print(inert_json(json.dumps(reply, ensure_ascii=False)))
    return 0


def _arguments(given: bytes) -> dict[str, object]:
    try:
        arguments = json.loads(given) if given.strip() else {}
    except RecursionError:
        raise InvalidInput(TOO_DEEP) from None
    except ValueError as error:
        raise InvalidInput(
            f"Standard input is not JSON ({error}). Give the arguments as one object."
        ) from None
    if not isinstance(arguments, dict):
        raise InvalidInput('Give the arguments as one JSON object, such as {"query": "ports"}.')
    return arguments
