"""The `hakam` command. Each command imports what it needs when it runs, so that the others start quickly."""

from typing import Any

import click

from hakam import collector
from hakam.cli import (
    adjudicating,
    backups,
    bws,
    coaching,
    exchange,
    files,
    measuring,
    mending,
    projects,
    releasing,
    serving,
    settings,
    splitting,
    users,
)
from hakam.cli.output import BadInput, note
from hakam_corpus.errors import InputError, LossError


class _Hakam(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            hint = " Use --text-column." if error.choices else ""
            raise BadInput(f"{error}{hint}") from None
        except LossError as error:
            note(*error.losses, f"{error} To go on regardless, use --allow-loss.")
            ctx.exit(1)


@click.group(cls=_Hakam, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="hakam")
def main() -> None:
    """Blind annotation, agreement and adjudication, from a raw corpus to gold in CoNLL.

    HAKAM_HOME is the data folder. DATABASE_URL and REDIS_URL switch to PostgreSQL and Redis.
    """
    collector.for_commands()


for command in (
    settings.set_,
    users.invite_class,
    coaching.pilot,
    coaching.team,
    coaching.standing,
    coaching.screen,
    coaching.resend,
    releasing.check,
    releasing.release,
):
    projects.project.add_command(command)
for command in (
    serving.serve,
    serving.worker,
    serving.upgrade,
    backups.backup,
    backups.restore,
    backups.upgrade_archive,
    projects.demo,
    users.user,
    projects.project,
    exchange.import_,
    exchange.export,
    mending.mend,
    adjudicating.disputes,
    adjudicating.decisions,
    adjudicating.search,
    adjudicating.consistency,
    files.convert,
    measuring.agree,
    measuring.consensus,
    measuring.evaluate,
    bws.bws,
    *splitting.COMMANDS,
):
    main.add_command(command)
