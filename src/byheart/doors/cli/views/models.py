"""Models in a terminal."""

from collections.abc import Iterator

from byheart.doors.cli.rendering import Reply, Style, counted, view


@view("model_list")
def _models(reply: Reply, style: Style) -> Iterator[str]:
    width = max(len(model["name"]) for model in reply["models"])
    yield style.dim(f"    {'name':<{width}}  {'languages':<12}  download")
    for model in reply["models"]:
        state = "in use" if model["current"] else "downloaded" if model["downloaded"] else ""
        line = "{number:>2}  {name:<{width}}  {languages:<12}  {size_mb:>5} MB".format(width=width, **model)
        yield f"{style.bold(line) if model['current'] else line}  {state}".rstrip()


@view("model_current", "model_pull", "model_switch")
def _current(reply: Reply, style: Style) -> Iterator[str]:
    beside = f", with {reply['beside']} for English" if "beside" in reply else ""
    yield f"{style.bold(reply['model'])} is {'ready' if reply['model_ready'] else 'not ready'}{beside}."
    if "switching_to" in reply:
        yield f"Switching to {reply['switching_to']} in the background; see `byheart model current`."
    if reply["pending"]:
        yield f"{counted(reply['pending'], 'note')} still to embed."
