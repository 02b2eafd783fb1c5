"""List the commands, or explain one."""

from byheart.doors.cli.local import all_commands
from byheart.doors.cli.main import run_command

FIRST = {
    "Set up": ["install", "doctor", "uninstall"],
    "Every day": ["remember", "recall", "update", "forget", "restore", "import", "audit", "web"],
}
OTHERS = {
    "Notes": "memories history overview profile tag project merge change compress archive undo",
    "Assistants": "briefing hooks pause resume trigger waiting skills",
    "Work": "work issue task graph entities readme",
    "Data": "export backup pack sync team database",
    "Program": "status start stop model service token desktop completion version",
    "Scripts": "mcp hook call review auto-save",
}


def main(argv: list[str]) -> int:
    if argv and argv[0] not in ("all", "-h", "--help"):
        return run_command([*argv, "--help"])
    print("byheart: one private, local memory for all of your AI coding assistants")
    summaries = all_commands()
    for heading, names in ({"Commands": list(summaries)} if argv == ["all"] else FIRST).items():
        print(f"\n{heading}:")
        for name in names:
            print(f"  {name:<17}{summaries[name]}")
    if argv != ["all"]:
        print("\nMore:")
        for heading, words in OTHERS.items():
            print(f"  {heading:<17}{words.replace(' ', ', ')}")
    print("\n`byheart help COMMAND` explains one, and `byheart help all` gives a line on each.")
    print("Those that print data take --json.")
    return 0
