"""What an import or export did, in sentences. Pages and commands say the same."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hakam_corpus import rules
from hakam_projects.exchange import exporting
from hakam_projects.exchange.options import Mode, Report


def of_import(report: Report, mode: str, *, preview: bool = False) -> list[str]:
    lines = [_("Sentences: %(sentences)d, with %(words)d words.") % vars(report)]
    matched = report.sentences - report.added
    if matched and not report.added:
        lines.append(_("All of them are already in the project, so there is no second copy."))
    elif matched:
        lines.append(
            _("New: %(added)d. Already in the project: %(matched)d.") % {"added": report.added, "matched": matched}
        )
    if mode == Mode.TEXT:
        if report.annotators:
            lines.append(
                _("The work of %(names)s was not read. Import the file as annotators' work to keep it.")
                % {"names": ", ".join(report.annotators)}
            )
        if report.found and report.added:
            lines.append(_("Kept, but hidden from annotators: %(names)s.") % {"names": ", ".join(report.found)})
    else:
        columns = ", ".join(layer if layer == name else f"{layer} ← {name}" for layer, name in report.columns.items())
        lines.append(_("Annotated items: %(count)d (%(layers)s).") % {"count": report.annotated, "layers": columns})
        if len(report.annotators) > 1:
            lines.append(
                _("Each of these people's work is kept apart: %(names)s.") % {"names": ", ".join(report.annotators)}
            )
        if report.unread:
            lines.append(
                _("These belong to no layer, and are only carried through: %(names)s.")
                % {"names": ", ".join(report.unread)}
            )
        for what, (count, *places) in report.irregular.items():
            lines.append(
                _("Irregular, and kept as it is: %(what)s, in %(count)d (%(places)s).")
                % {"what": rules.shown(what), "count": count, "places": ", ".join(places)}
            )
        if not preview:
            lines.append(
                _("Stored: %(stored)d, of which %(replaced)d replace an earlier value. Unchanged: %(unchanged)d.")
                % vars(report)
            )
    for layer, names in report.new_labels.items():
        lines.append(_("New labels for %(layer)s: %(names)s.") % {"layer": layer, "names": ", ".join(names)})
    if report.respelled:
        pairs = ", ".join(f"{given} → {label}" for given, label in report.respelled.items())
        lines.append(_("Read as labels that differ only in letter case or spacing: %(names)s.") % {"names": pairs})
    for layer, options in report.new_options.items():
        lines.append(
            _("Turned on for %(layer)s, since the file needs it: %(names)s.")
            % {"layer": layer, "names": "; ".join(options)}
        )
    return lines + report.notes


def of_export(report: exporting.Report) -> list[str]:
    if report.judgments is not None:
        wrote = ngettext(
            "Wrote %(count)d judgment of %(layers)s.", "Wrote %(count)d judgments of %(layers)s.", report.judgments
        )
        return [wrote % {"count": report.judgments, "layers": ", ".join(report.layers)}]
    wrote = ngettext(
        "Wrote %(count)d sentence with %(layers)s.", "Wrote %(count)d sentences with %(layers)s.", report.sentences
    )
    lines = [wrote % {"count": report.sentences, "layers": ", ".join(report.layers)}]
    if report.left_out:
        left = ngettext(
            "Left out %(count)d sentence that is not finished.",
            "Left out %(count)d sentences that are not finished.",
            report.left_out,
        )
        lines.append(left % {"count": report.left_out})
    if report.aside:
        lines.append(_("Sentences that are set aside: %(count)d.") % {"count": report.aside})
    if report.carried:
        lines.append(
            _("Only carried through from the imported files: %(names)s.") % {"names": ", ".join(report.carried)}
        )
    if report.unwritten:
        lines.append(
            _("This format has no place for these layers: %(names)s.") % {"names": ", ".join(report.unwritten)}
        )
    return lines
