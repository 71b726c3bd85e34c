from typing import Any

from django.views.i18n import JavaScriptCatalog


class Scripts(JavaScriptCatalog):
    """The strings of the editors alone. The address names the language, so that browsers can keep the answer."""

    packages = ["hakam"]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        language = self.request.GET.get("language", "en")
        if language != "en":
            from hakam.locale import catalogues  # English needs no Babel

            if language in catalogues.PLURALS:
                self.translation.merge(catalogues.compiled(language)[1])
        return super().get_context_data(**kwargs)
