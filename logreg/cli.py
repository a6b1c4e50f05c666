"""The `logreg` command."""

import argparse
import os
import sys
import threading
from importlib import import_module
from pathlib import Path

from logreg.errors import InputError

PACKAGE = Path(__file__).parent


def entry_point() -> Path:
    """app.py, which a wheel carries inside the package and a checkout keeps beside it."""
    packaged = PACKAGE / "app" / "app.py"
    return packaged if packaged.exists() else PACKAGE.parent / "app.py"


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError("must be a whole number from 1 to 65535")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="logreg", description="Start the logreg playground.")
    parser.add_argument("--port", type=_port, help="default: 8501, or the next that is free")
    parser.add_argument(
        "--host", default="localhost", help="default: localhost; 0.0.0.0 serves your network"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--lessons", type=Path, metavar="DIR", help="a folder of extra lessons")
    return parser


def main() -> None:
    parser = _parser()
    arguments = parser.parse_args()

    from logreg.limits import FILE_MB
    from logreg.ui.internals import network_address, run_server

    try:
        options: dict[str, object] = {"server.maxUploadSize": FILE_MB.value}
    except InputError as error:
        parser.error(str(error))
    if arguments.lessons:
        if not arguments.lessons.is_dir():
            parser.error(f"--lessons: {arguments.lessons} is not a folder")
        from logreg.lessons.files import FOLDER_VARIABLE, all_lessons, author_warnings

        os.environ[FOLDER_VARIABLE] = str(arguments.lessons.resolve())
        lessons, faults = all_lessons()
        if faults:
            parser.error("\n".join(faults))
        for lesson in lessons.values():
            for warning in author_warnings(lesson):
                print(f"logreg: warning: {warning}", file=sys.stderr)
    everywhere = arguments.host in ("0.0.0.0", "::")
    options["server.address"] = arguments.host
    options["browser.serverAddress"] = network_address() if everywhere else arguments.host
    if arguments.port:
        options["server.port"] = arguments.port
    if arguments.no_browser:
        options["server.headless"] = "true"
    # While the server starts and the browser loads, get the first page's libraries ready.
    threading.Thread(target=import_module, args=("logreg.experiment",), daemon=True).start()
    flags = [f"--{name}={value}" for name, value in options.items()]
    sys.exit(run_server(entry_point(), flags))
