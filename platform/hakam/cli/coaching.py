"""Pilots, rules, and the team's quality."""

import json
from collections import Counter
from typing import Any

import click

from hakam.cli import database, lookups, options
from hakam.cli.output import BadInput, echo_row, note

task_option = click.option("--task", metavar="NAME", help="Needed where the project has several.")


def _figure(figure: dict[str, Any] | None) -> str:
    if not figure or figure["value"] is None:
        return "-"
    interval = "" if figure["low"] is None else "{low:.2f} to {high:.2f}, ".format_map(figure)
    return f"{figure['value']:.2f} ({interval}n={figure['count']})"


@click.command()
@click.argument("slug")
@click.option("--start", type=click.IntRange(2, 2000), metavar="SIZE", help="Start a round with so many items.")
@click.option("--threshold", type=click.FloatRange(0, 1), default=0.8, show_default=True)
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, show_default=True)
@click.option("--open-main", is_flag=True, help="End the pilot.")
@task_option
@options.as_json
def pilot(
    slug: str, start: int | None, threshold: float, seed: int, open_main: bool, task: str | None, as_json: bool
) -> None:
    """Report the pilot rounds, start one, or open the main phase."""
    if start and open_main:
        raise BadInput("Use only one of --start and --open-main.")
    with database.opened():
        from hakam_projects.coaching import pilots
        from hakam_projects.quality import agreement
        from hakam_projects.quality.selection import Selection

        found = lookups.task(database.find_project(slug), task)
        if start:
            pilots.start(found, start, threshold, seed)
        if open_main:
            pilots.open_main(found)
        for each in found.rounds.order_by("-number")[: pilots.MOST_ROUNDS]:
            agreement.measure(found.project, Selection(round=each.number))
        reports = pilots.reports(found)
        note(f"Round {found.pilot} is open." if found.pilot else "The main phase is open.")
    if as_json:
        click.echo(json.dumps(reports, default=str))
        return
    for report in reports:
        for layer in report["layers"]:
            pairs = "; ".join(" / ".join(label or "nothing" for label in each["labels"]) for each in layer["pairs"])
            figure = _figure(layer["figure"])
            echo_row(report["number"], layer["name"], figure, report["threshold"], layer["verdict"], pairs)


@click.command()
@click.argument("slug")
@options.as_json
def team(slug: str, as_json: bool) -> None:
    """Rank the annotators, and list the alerts."""
    with database.opened():
        from hakam_projects.quality import agreement, alerts, profiles, progress

        project = database.find_project(slug)
        progress.refresh(project)
        agreement.watch(project)
        rows = profiles.rows(project, for_lead=True)
        raised = [alerts.described(each, project) for each in alerts.open_alerts(project)]
    if as_json:
        click.echo(json.dumps({"people": rows, "alerts": raised}, default=str))
        return
    click.echo("task\tname\tstanding\tsubmitted\tchecks\taudits\tagreement")
    for row in rows:
        figures = [_figure(row[name]) for name in ("checks", "audits", "agreement")]
        echo_row(row["task"], row["name"], row["gate"] or "working", row["submitted"], *figures)
    note(*(each["text"] for each in raised))


@click.command()
@click.argument("slug")
@click.argument("name")
@click.argument("action", type=click.Choice(["retrain", "admit", "quota"]))
@click.argument("quota", type=click.IntRange(0, 2**31 - 1), required=False)
@task_option
def standing(slug: str, name: str, action: str, quota: int | None, task: str | None) -> None:
    """Order someone's retraining, let them in, or set their quota. Without a number, the task's quota holds."""
    with database.opened():
        from hakam_projects.coaching import people

        found = lookups.task(database.find_project(slug), task)
        people.act(None, lookups.member(found.project, name), found, action, quota)


@click.command()
@click.argument("slug")
@task_option
@click.pass_context
def screen(context: click.Context, slug: str, task: str | None) -> None:
    """Run a task's rules over its gold and imported answers."""
    with database.opened():
        from hakam_projects.coaching import screening

        counted = Counter[str]()
        for each in screening.findings(lookups.task(database.find_project(slug), task), counted):
            counted["found"] += 1
            echo_row(each["name"] or each["item"], each["annotator"] or "gold", each["words"], each["rule"])
    note(f"Golds and answers checked: {counted['checked']}. Findings: {counted['found']}.")
    context.exit(1 if counted["found"] else 0)


@click.command()
@click.argument("slug")
@click.argument("layer")
@click.argument("labels", metavar="LABEL...", nargs=-1, required=True)
@click.option("--comment", default="", help="What the annotators should look at.")
def resend(slug: str, layer: str, labels: tuple[str, ...], comment: str) -> None:
    """Send the items with these labels back to their annotators."""
    with database.opened():
        from hakam_projects.coaching import resending
        from hakam_projects.quality import progress

        project = database.find_project(slug)
        found = lookups.layer(project, layer)
        resending.carry_out(done := resending.request(found, None, labels, comment))
        progress.refresh(project)
        note(f"Items sent back: {done.items}. With nobody to send them to: {done.unanswerable}.")
