"""Pictures for the guidelines. Each is decoded and written anew, so that nothing but its pixels is kept."""

import io

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from hakam_projects.guidelines import showing
from hakam_projects.projects.models import Project

LARGEST = 10  # megabytes
MOST_PIXELS = 50_000_000
WIDEST = 2000  # pixels; a larger picture is scaled down
MOST_IMAGES = 500


def add(project: Project, file: UploadedFile) -> str:
    """The Markdown that shows the picture."""
    from PIL import Image, ImageOps

    if project.images.count() >= MOST_IMAGES:
        raise ValidationError({"image": _("A project holds at most %(most)d images.") % {"most": MOST_IMAGES}})
    too_large = _("An image may have at most %(size)d MB and %(pixels)d million pixels.")
    too_large %= {"size": LARGEST, "pixels": MOST_PIXELS // 10**6}
    out = io.BytesIO()
    try:
        with Image.open(file, formats=["PNG", "JPEG", "GIF", "WEBP"]) as picture:
            if (file.size or 0) > LARGEST * 2**20 or picture.width * picture.height > MOST_PIXELS:
                raise ValidationError({"image": too_large})
            kind, mode = ("jpeg", "RGB") if picture.format in ("JPEG", "MPO") else ("png", "RGBA")
            picture.thumbnail((WIDEST, 4 * WIDEST))
            upright = ImageOps.exif_transpose(picture).convert(mode)
            upright.info.clear()
            upright.save(out, kind, quality=90)
    except Image.DecompressionBombError:
        raise ValidationError({"image": too_large}) from None
    except (OSError, ValueError, SyntaxError):
        raise ValidationError({"image": _("This is not a PNG, JPEG, GIF or WebP image, or it is damaged.")}) from None
    image = project.images.create(kind=kind, content=out.getvalue())
    return f"![{showing.plain((file.name or '').rpartition('.')[0])}]({showing.IMAGE}{image.pk})"
