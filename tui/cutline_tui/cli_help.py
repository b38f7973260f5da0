"""How --help lays out the options. It is imported only to print them."""

from cyclopts.help import DefaultFormatter, HelpEntry, HelpPanel
from rich.console import Console, ConsoleOptions

from cutline.base.options import Topic, topics


def print_by_topic(console: Console, layout: ConsoleOptions, panel: HelpPanel) -> None:
    """A box for each topic. A command's own options follow the everyday ones, under the panel's title."""
    topic_of = {f"--{name.replace('_', '-')}": topic for name, topic in topics().items()}
    topic_of["--follow"] = Topic.TIME  # Only the app has it, so it is not among the shared options.
    everyday, *others = Topic
    groups: dict[Topic | None, list[HelpEntry]] = {topic: [] for topic in (everyday, None, *others)}
    for entry in panel.entries:
        groups[topic_of.get(entry.names[0])].append(entry)

    print_box = DefaultFormatter(show_metavar=False)
    for topic, entries in groups.items():
        if entries:
            print_box(console, layout, panel.copy(title=topic.value if topic else panel.title, entries=entries))
