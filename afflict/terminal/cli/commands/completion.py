import click
from click.shell_completion import get_completion_class

from afflict.terminal.cli import options


@options.subcommand("completion")
@click.argument("shell", type=click.Choice(["bash", "fish", "zsh"]))
def command(shell: str) -> None:
    """Print the script that gives a shell tab completion.

    \b
    Examples:
      eval "$(afflict completion bash)"
      afflict completion fish > ~/.config/fish/completions/afflict.fish
    """
    completion = get_completion_class(shell)
    assert completion is not None
    root = click.get_current_context().find_root().command
    click.echo(completion(root, {}, "afflict", "_AFFLICT_COMPLETE").source())
