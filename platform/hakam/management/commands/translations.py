from typing import Any

from django.core.management import BaseCommand, CommandError

from hakam.locale import catalogues, checking, extracting


class Command(BaseCommand):
    help = "Bring the .po files up to date with the Python, the templates and the JavaScript."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        if not (extracting.ROOT / "templates").is_dir():
            raise CommandError("This works only in a checkout of Hakam.")
        sources = extracting.marked()
        for language in catalogues.PLURALS:
            catalogue, file = extracting.updated(language, sources), catalogues.path(language)
            file.write_text(extracting.as_text(language, catalogue), "utf-8", newline="\n")
            left = sum(bool(checking.fault(each, catalogue)) for each in catalogue if each.id)
            self.stdout.write(f"{file.relative_to(extracting.ROOT)}: {len(catalogue)} strings, {left} to translate")
