"""PDFs for tests, drawn with reportlab on letter pages of 612 by 792 points."""

import io
import textwrap

from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.pagesizes import letter
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

LINES_A_PAGE = 46


def draw_pdf(*pages, **options):
    """Each page is a function that draws on a reportlab canvas."""
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=letter, **options)
    for draw in pages:
        canvas.setFont("Helvetica", 10)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def draw_lines(canvas, lines, x=72, y=700, step=13):
    for index, line in enumerate(lines):
        canvas.drawString(x, y - step * index, line)


def make_pdf(text, **options):
    """A plain PDF of `text`, wrapped, on as many pages as it needs."""
    lines = [line for row in text.split("\n") for line in textwrap.wrap(row, 90) or [""]]
    pages = [lines[start : start + LINES_A_PAGE] for start in range(0, len(lines), LINES_A_PAGE)]
    return draw_pdf(
        *(lambda canvas, page=page: draw_lines(canvas, page) for page in pages), **options
    )


def scan(text, layer=False):
    """A picture of `text`, with or without the invisible layer that scanners add."""
    picture = Image.new("L", (1275, 1650), 240)
    font = ImageFont.load_default(30)
    ImageDraw.Draw(picture).text((150, 300), text, font=font, fill=20, anchor="ls")
    file = io.BytesIO()
    picture.save(file, "JPEG")

    def draw(canvas):
        canvas.drawImage(ImageReader(file), 0, 0, 612, 792)
        if layer:
            canvas.setFont("Helvetica", 14.4)
            canvas.drawString(72, 648, text, mode=3)

    return draw


def read_pdf(rbi, pdf, **options):
    """What `rbi ingest` makes of the bytes `pdf`."""
    return rbi.json("ingest", "--pdf", rbi.write("paper.pdf", pdf), **options)


def warning_kinds(result):
    return [warning["kind"] for warning in result["warnings"]]
